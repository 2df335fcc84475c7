// Buffers and images, each with its own memory: the renderer has a dozen, and one for each model and texture.
#pragma once

#include <span>

#include "render/device.hpp"

namespace backstep::client {

class Buffer {
public:
    /// The processor reads and writes a buffer on the host directly, and one on the device not at all.
    enum class Place : std::uint8_t { host, device };

    Buffer() = default;
    Buffer(const Device& device, std::size_t size, VkBufferUsageFlags usage, Place place = Place::host);

    [[nodiscard]] VkBuffer get() const { return buffer_.get(); }
    [[nodiscard]] std::span<const std::byte> bytes() const { return mapped_; }
    /// The data must fit, and the device must be done with the old contents.
    void write(std::span<const std::byte> data);

private:
    vk::UniqueDeviceMemory memory_;
    vk::UniqueBuffer buffer_;
    std::span<std::byte> mapped_;
};

/// A two-dimensional image in the device's memory, and its view.
class Image {
public:
    Image() = default;
    Image(const Device& device, VkExtent2D extent, VkFormat format, VkImageUsageFlags usage,
          VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT, std::uint32_t levels = 1);

    [[nodiscard]] VkImage get() const { return image_.get(); }
    [[nodiscard]] VkImageView view() const { return view_.get(); }

private:
    vk::UniqueDeviceMemory memory_;
    vk::UniqueImage image_;
    vk::UniqueImageView view_;
};

vk::UniqueImageView make_view(const Device& device, VkImage image, VkFormat format,
                              VkImageAspectFlags aspect);
vk::UniqueFramebuffer make_framebuffer(const Device& device, VkRenderPass pass, VkExtent2D extent,
                                       std::span<const VkImageView> attachments);
vk::UniqueDescriptorPool make_descriptor_pool(const Device& device, std::uint32_t sets,
                                              std::span<const VkDescriptorPoolSize> sizes);
VkDescriptorSet allocate_descriptors(const Device& device, VkDescriptorPool pool,
                                     VkDescriptorSetLayout layout);
/// Sets the viewport and the scissor to the top left `extent` of the framebuffer.
void set_viewport(VkCommandBuffer commands, VkRect2D area);

}  // namespace backstep::client
