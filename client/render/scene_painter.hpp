#pragma once

#include <deque>

#include "render/colour_pass.hpp"
#include "render/model_store.hpp"
#include "render/offscreen_pass.hpp"

namespace backstep::client {

inline constexpr std::size_t kFramesInFlight = 2;

/// Turns the DrawList of each pane into commands. `frame` says whose buffers to use; the device must be done
/// with them.
class ScenePainter {
public:
    ScenePainter(const Device& device, const ColourPass& colour_pass, const Quality& quality);

    /// Uploads the lists and fills their shadow and occlusion maps. It comes before the colour pass.
    void prepare(VkCommandBuffer commands, std::size_t frame, std::span<const DrawList> lists);
    /// Inside the colour pass, with the same lists, and an area for each.
    void paint(VkCommandBuffer commands, std::size_t frame, std::span<const DrawList> lists,
               std::span<const VkRect2D> areas) const;

private:
    struct FrameData {
        Buffer uniforms;
        Buffer instances;  ///< Replaced by a larger one when a frame does not fit.
        VkDescriptorSet descriptors = VK_NULL_HANDLE;
    };

    struct PaneData {
        PaneData(const Device& device, const Quality& quality);

        OffscreenPass shadow;
        OffscreenPass depth;
        OffscreenPass occlusion;
        vk::UniqueDescriptorPool pool;
        std::array<FrameData, kFramesInFlight> frames;
    };

    void add_pane();
    void bind(VkCommandBuffer commands, const FrameData& data) const;
    /// Null: the built-in meshes.
    void bind(VkCommandBuffer commands, const ModelPiece* piece) const;
    /// `material_for` gives what a batch of some material is drawn with; or Material::count to leave it out.
    void draw_batches(VkCommandBuffer commands, const DrawList& list,
                      Material (*material_for)(Material)) const;

    const Device& device_;
    Quality quality_;
    ModelStore models_;
    Buffer vertices_;
    Buffer indices_;
    decltype(MeshSet::ranges) mesh_ranges_;
    vk::UniqueDescriptorSetLayout set_layout_;
    vk::UniquePipelineLayout layout_;
    std::array<vk::UniquePipeline, static_cast<std::size_t>(Material::count)> pipelines_;
    std::deque<PaneData> panes_;  ///< As many as a frame has ever had.
};

}  // namespace backstep::client
