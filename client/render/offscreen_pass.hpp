#pragma once

#include "render/resources.hpp"

namespace backstep::client {

/// An image for shaders to read, and the render pass that fills it and leaves it ready for that.
class OffscreenPass {
public:
    enum class Use : std::uint8_t {
        shadow,     ///< The sun's depth.
        depth,      ///< The camera's.
        occlusion,  ///< As shaders/occlusion.frag writes it.
    };

    OffscreenPass(const Device& device, Use use, VkExtent2D extent);

    [[nodiscard]] VkRenderPass get() const { return pass_.get(); }
    [[nodiscard]] VkDescriptorImageInfo descriptor() const;
    void begin(VkCommandBuffer commands) const;

private:
    Use use_;
    VkExtent2D extent_;
    Image map_;
    vk::UniqueSampler sampler_;
    vk::UniqueRenderPass pass_;
    vk::UniqueFramebuffer framebuffer_;
};

}  // namespace backstep::client
