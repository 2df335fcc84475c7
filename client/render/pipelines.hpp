#pragma once

#include "device/vulkan.hpp"
#include "render/draw_list.hpp"

namespace backstep::client {

struct PipelineSetup {
    vk::Device device;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkRenderPass pass = VK_NULL_HANDLE;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    bool rich = false;  ///< As in Quality.
};

/// The pipeline takes Vertex from binding 0 and DrawInstance from binding 1; its viewport is dynamic.
vk::UniquePipeline make_pipeline(Material material, const PipelineSetup& setup);

}  // namespace backstep::client
