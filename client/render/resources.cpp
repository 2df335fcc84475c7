#include "render/resources.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace backstep::client {

Buffer::Buffer(const Device& device, std::size_t size, VkBufferUsageFlags usage, Place place) {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    buffer_ = device.get().createBufferUnique(info);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device.get(), get(), &needs);
    memory_ = device.allocate(needs, place == Place::host ? VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                                                VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
                                                          : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindBufferMemory(device.get(), get(), memory_.get(), 0), "give a buffer its memory");
    if (place == Place::device) return;
    void* start = nullptr;
    check(vkMapMemory(device.get(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &start), "map a buffer");
    mapped_ = {static_cast<std::byte*>(start), size};
}

void Buffer::write(std::span<const std::byte> data) {
    BACKSTEP_ASSERT(data.size() <= mapped_.size());
    std::copy(data.begin(), data.end(), mapped_.begin());
}

Image::Image(const Device& device, VkExtent2D extent, VkFormat format, VkImageUsageFlags usage,
             VkSampleCountFlagBits samples, std::uint32_t levels) {
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = format,
                                 .extent = {extent.width, extent.height, 1},
                                 .mipLevels = levels,
                                 .arrayLayers = 1,
                                 .samples = samples,
                                 .tiling = VK_IMAGE_TILING_OPTIMAL,
                                 .usage = usage};
    image_ = device.get().createImageUnique(info);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device.get(), get(), &needs);
    memory_ = device.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    check(vkBindImageMemory(device.get(), get(), memory_.get(), 0), "give an image its memory");
    const bool depth = (usage & VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0;
    view_ = make_view(device, get(), format, depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT);
}

vk::UniqueImageView make_view(const Device& device, VkImage image, VkFormat format,
                              VkImageAspectFlags aspect) {
    const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format,
                                     .subresourceRange = {aspect, 0, VK_REMAINING_MIP_LEVELS, 0, 1}};
    return device.get().createImageViewUnique(info);
}

vk::UniqueFramebuffer make_framebuffer(const Device& device, VkRenderPass pass, VkExtent2D extent,
                                       std::span<const VkImageView> attachments) {
    const VkFramebufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                       .renderPass = pass,
                                       .attachmentCount = count_of(attachments),
                                       .pAttachments = attachments.data(),
                                       .width = extent.width,
                                       .height = extent.height,
                                       .layers = 1};
    return device.get().createFramebufferUnique(info);
}

vk::UniqueDescriptorPool make_descriptor_pool(const Device& device, std::uint32_t sets,
                                              std::span<const VkDescriptorPoolSize> sizes) {
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = sets,
                                          .poolSizeCount = count_of(sizes),
                                          .pPoolSizes = sizes.data()};
    return device.get().createDescriptorPoolUnique(info);
}

VkDescriptorSet allocate_descriptors(const Device& device, VkDescriptorPool pool,
                                     VkDescriptorSetLayout layout) {
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pool,
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(device.get(), &info, &set), "allocate descriptors");
    return set;
}

void set_viewport(VkCommandBuffer commands, VkRect2D area) {
    const VkViewport viewport{static_cast<float>(area.offset.x),
                              static_cast<float>(area.offset.y),
                              static_cast<float>(area.extent.width),
                              static_cast<float>(area.extent.height),
                              0,
                              1};
    vkCmdSetViewport(commands, 0, 1, &viewport);
    vkCmdSetScissor(commands, 0, 1, &area);
}

}  // namespace backstep::client
