#include "render/offscreen_pass.hpp"

#include <array>

namespace backstep::client {
namespace {

using Use = OffscreenPass::Use;

VkFormat format_for(Use use, const Device& device) {
    if (use == Use::shadow) return VK_FORMAT_D16_UNORM;
    return use == Use::depth ? device.depth_format() : VK_FORMAT_R16G16_SFLOAT;
}

VkImageLayout sampled_layout(Use use) {
    return use == Use::occlusion ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
                                 : VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
}

vk::UniqueRenderPass make_pass(const Device& device, Use use) {
    const bool colour = use == Use::occlusion;
    const VkAttachmentDescription attachment{.format = format_for(use, device),
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .finalLayout = sampled_layout(use)};
    const VkAttachmentReference target{0, colour ? VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL
                                                 : VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .colorAttachmentCount = colour ? 1U : 0U,
                                       .pColorAttachments = &target,
                                       .pDepthStencilAttachment = colour ? nullptr : &target};
    // Drawing waits until the frame before has sampled the map, and this frame's sampling waits for it.
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                         VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                         VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkPipelineStageFlags sampling = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    const VkAccessFlags write =
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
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
    return device.get().createRenderPassUnique(info);
}

}  // namespace

OffscreenPass::OffscreenPass(const Device& device, Use use, VkExtent2D extent)
    : use_(use),
      extent_(extent),
      map_(
          device, extent, format_for(use, device),
          VK_IMAGE_USAGE_SAMPLED_BIT | (use == Use::occlusion ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                              : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)),
      pass_(make_pass(device, use)),
      framebuffer_(make_framebuffer(device, get(), extent, std::array{map_.view()})) {
    // A sampler that compares may be linear even where the format itself cannot be filtered.
    const VkFilter filter = use == Use::shadow ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    const VkSamplerCreateInfo sampler{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = filter,
                                      .minFilter = filter,
                                      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      .compareEnable = use == Use::shadow ? VK_TRUE : VK_FALSE,
                                      .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL};
    sampler_ = device.get().createSamplerUnique(sampler);
    // So that it can be bound even if nothing is ever drawn into it.
    device.run_now([this](VkCommandBuffer commands) {
        begin(commands);
        vkCmdEndRenderPass(commands);
    });
}

VkDescriptorImageInfo OffscreenPass::descriptor() const {
    return {sampler_.get(), map_.view(), sampled_layout(use_)};
}

void OffscreenPass::begin(VkCommandBuffer commands) const {
    // The camera's depth is reversed.
    const VkClearValue clear = use_ == Use::shadow ? VkClearValue{.depthStencil = {1, 0}} : VkClearValue{};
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
