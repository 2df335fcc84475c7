#include "render/shadow_pass.hpp"

#include <array>

namespace backstep::client {
namespace {

constexpr VkFormat kFormat = VK_FORMAT_D16_UNORM;
constexpr VkImageLayout kSampledLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;

}  // namespace

ShadowPass::ShadowPass(const Device& device, std::uint32_t size)
    : extent_{size, size},
      map_(device, extent_, kFormat,
           VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT) {
    // A sampler that compares may be linear even where the format itself cannot be filtered.
    const VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR,
                                      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .compareEnable = VK_TRUE,
                                      .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    sampler_ = device.get().createSamplerUnique(sampler);

    const VkAttachmentDescription attachment{.format = kFormat,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .finalLayout = kSampledLayout};
    const VkAttachmentReference depth{0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .pDepthStencilAttachment = &depth};
    // Drawing waits until the frame before has sampled the map, and this frame's sampling waits for it.
    const VkPipelineStageFlags drawing =
        VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
    const VkPipelineStageFlags sampling = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    const VkAccessFlags write = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const std::array<VkSubpassDependency, 2> dependencies{
        {{VK_SUBPASS_EXTERNAL, 0, sampling, drawing, 0, write | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT},
         {0, VK_SUBPASS_EXTERNAL, drawing, sampling, write, VK_ACCESS_SHADER_READ_BIT}}};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &attachment,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = count_of(dependencies),
                                      .pDependencies = dependencies.data()};
    pass_ = device.get().createRenderPassUnique(info);
    framebuffer_ = make_framebuffer(device, get(), extent_, std::array{map_.view()});
}

VkDescriptorImageInfo ShadowPass::descriptor() const {
    return {sampler_.get(), map_.view(), kSampledLayout};
}

void ShadowPass::begin(VkCommandBuffer commands) const {
    const VkClearValue clear{.depthStencil = {1, 0}};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = get(),
                                     .framebuffer = framebuffer_.get(),
                                     .renderArea = {{0, 0}, extent_},
                                     .clearValueCount = 1,
                                     .pClearValues = &clear};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    set_viewport(commands, info.renderArea);
}

}  // namespace backstep::client
