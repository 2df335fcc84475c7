#pragma once

#include "render/colour_pass.hpp"
#include "render/model_store.hpp"
#include "render/shadow_pass.hpp"

namespace backstep::client {

inline constexpr std::size_t kFramesInFlight = 2;

/// Turns a DrawList into commands. `frame` says whose buffers to use; the device must be done with them.
class ScenePainter {
public:
    ScenePainter(const Device& device, const ColourPass& colour_pass, const Quality& quality);

    /// Uploads the list and fills the shadow map. It comes before the colour pass.
    void prepare(VkCommandBuffer commands, std::size_t frame, const DrawList& list);
    /// Inside the colour pass, with the same list.
    void paint(VkCommandBuffer commands, const DrawList& list, VkExtent2D extent) const;

private:
    struct FrameData {
        Buffer uniforms;
        Buffer instances;  ///< Replaced by a larger one when a frame does not fit.
        VkDescriptorSet descriptors = VK_NULL_HANDLE;
    };

    void create_descriptors();
    /// Null: the built-in meshes.
    void bind(VkCommandBuffer commands, const ModelPiece* piece) const;
    void draw_batches(VkCommandBuffer commands, const DrawList& list, bool shadows) const;

    const Device& device_;
    ShadowPass shadow_pass_;
    ModelStore models_;
    Buffer vertices_;
    Buffer indices_;
    decltype(MeshSet::ranges) mesh_ranges_;
    vk::UniqueDescriptorSetLayout set_layout_;
    vk::UniqueDescriptorPool pool_;
    vk::UniquePipelineLayout layout_;
    std::array<vk::UniquePipeline, static_cast<std::size_t>(Material::count)> pipelines_;
    std::array<FrameData, kFramesInFlight> frames_;
};

}  // namespace backstep::client
