#pragma once

#include <backstep/geometry.hpp>

#include "render/draw_list.hpp"
#include "render/resources.hpp"

namespace backstep::client {

/// The models and textures in the device's memory.
class ModelStore {
public:
    explicit ModelStore(const Device& device);

    /// That of the descriptor set 1, which holds a texture.
    [[nodiscard]] VkDescriptorSetLayout set_layout() const { return *set_layout_; }
    /// Uploads what the lists draw for the first time, and frees what their views no longer have. Either
    /// waits for the device.
    void update(std::span<const DrawList> lists);
    /// Binds its vertices, indices and texture.
    void bind(VkCommandBuffer commands, VkPipelineLayout layout, const ModelPiece& piece) const;

private:
    struct Paint {
        Image image;
        vk::UniqueDescriptorPool pool;
        VkDescriptorSet set = VK_NULL_HANDLE;
    };
    struct Stored {
        AssetRef asset;
        Buffer buffer;  ///< The vertices, and then the indices.
        std::size_t vertex_bytes = 0;
    };

    void upload_new(const DrawList& list);
    [[nodiscard]] Paint upload(Texture texture) const;
    [[nodiscard]] Stored upload(const Model& model) const;

    const Device& device_;
    vk::UniqueSampler sampler_;
    vk::UniqueDescriptorSetLayout set_layout_;
    Paint white_;
    Paint grid_;
    std::map<const Asset*, Stored> models_;
    std::map<const Asset*, Paint> textures_;
};

}  // namespace backstep::client
