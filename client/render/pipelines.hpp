#pragma once

#include "render/draw_list.hpp"
#include "render/handle.hpp"

namespace backstep::client {

struct PipelineSetup {
    VkDevice device = VK_NULL_HANDLE;
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkRenderPass pass = VK_NULL_HANDLE;
    VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;
    bool soft_shadows = false;
};

/// The pipeline takes Vertex from binding 0 and DrawInstance from binding 1; its viewport is dynamic.
Pipeline make_pipeline(Material material, const PipelineSetup& setup);

}  // namespace backstep::client
