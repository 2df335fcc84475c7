#include "render/colour_pass.hpp"

#include <array>

#include "render/daylight.hpp"

namespace backstep::client {

ColourPass::ColourPass(const Device& device, VkFormat format, VkSampleCountFlagBits samples)
    : device_(device), format_(format), depth_format_(device.depth_format()), samples_(samples) {
    const bool resolves = samples != VK_SAMPLE_COUNT_1_BIT;
    const VkAttachmentReference depth{0, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference colour{1, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkAttachmentReference resolved{2, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const auto attachment = [](VkFormat pixels, VkSampleCountFlagBits count, bool clear, bool keep,
                               VkImageLayout layout) {
        return VkAttachmentDescription{
            .format = pixels,
            .samples = count,
            .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .storeOp = keep ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
            .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
            .finalLayout = layout};
    };
    const std::array attachments{attachment(depth_format_, samples, true, false, depth.layout),
                                 attachment(format, samples, true, !resolves, colour.layout),
                                 attachment(format, VK_SAMPLE_COUNT_1_BIT, false, true, resolved.layout)};
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .colorAttachmentCount = 1,
                                       .pColorAttachments = &colour,
                                       .pResolveAttachments = resolves ? &resolved : nullptr,
                                       .pDepthStencilAttachment = &depth};
    // The frames in flight share the depth and multisampled images, so each waits for the one before.
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT |
                                        VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                        VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
    const VkAccessFlags writes =
        VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    const VkAccessFlags reads =
        VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;
    const VkSubpassDependency dependency{VK_SUBPASS_EXTERNAL, 0, stages, stages, writes, writes | reads};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = resolves ? 3U : 2U,
                                      .pAttachments = attachments.data(),
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = 1,
                                      .pDependencies = &dependency};
    pass_ = device.get().createRenderPassUnique(info);
}

ColourPass::Target ColourPass::make_target(VkExtent2D extent, std::span<const VkImageView> images) const {
    Target target{.extent = extent};
    target.depth =
        Image(device_, extent, depth_format_, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, samples_);
    std::vector<VkImageView> attachments{target.depth.view()};
    if (samples_ != VK_SAMPLE_COUNT_1_BIT) {
        target.multisampled = Image(device_, extent, format_, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, samples_);
        attachments.push_back(target.multisampled.view());
    }
    for (VkImageView image : images) {
        attachments.push_back(image);
        target.framebuffers.push_back(make_framebuffer(device_, get(), extent, attachments));
        attachments.pop_back();
    }
    return target;
}

void ColourPass::begin(VkCommandBuffer commands, const Target& target, std::size_t image,
                       std::uint32_t background) const {
    const Vec3 colour = unpack_colour(background);
    const std::array clear{VkClearValue{.depthStencil = {0, 0}},
                           VkClearValue{.color = {{colour.x, colour.y, colour.z, 1}}}};
    const VkRenderPassBeginInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = get(),
                                     .framebuffer = target.framebuffers[image].get(),
                                     .renderArea = {{0, 0}, target.extent},
                                     .clearValueCount = count_of(clear),
                                     .pClearValues = clear.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

}  // namespace backstep::client
