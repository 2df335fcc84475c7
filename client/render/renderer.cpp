#include "render/renderer.hpp"

#include <imgui.h>

#include <algorithm>

#include "device/window.hpp"

namespace backstep::client {
namespace {

const Quality& suitable_quality(const Device& device) {
    return device.is_software() ? kLowQuality : kHighQuality;
}

/// At least one pixel, and none outside the image.
VkRect2D pixels_of(const Area& area, const ImDrawData& gui, VkExtent2D image) {
    const Vec2 scale(gui.FramebufferScale.x, gui.FramebufferScale.y);
    const Vec2 whole(image.width, image.height);
    const Vec2 low = glm::clamp(glm::round(area.corner * scale), Vec2(0), whole - 1.0F);
    const glm::uvec2 size(glm::clamp(glm::round(area.size * scale), Vec2(1), whole - low));
    return {{static_cast<std::int32_t>(low.x), static_cast<std::int32_t>(low.y)}, {size.x, size.y}};
}

/// Hands a drawn image on to whatever reads it at `stage`.
void release_image(VkCommandBuffer commands, VkImage image, VkImageLayout layout, VkPipelineStageFlags stage,
                   VkAccessFlags access) {
    const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                       .srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                                       .dstAccessMask = access,
                                       .oldLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                       .newLayout = layout,
                                       .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                       .image = image,
                                       .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, stage, 0, 0, nullptr, 0,
                         nullptr, 1, &barrier);
}

void copy_to_host(VkCommandBuffer commands, VkImage image, VkExtent2D extent, VkBuffer buffer) {
    release_image(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_TRANSFER_BIT,
                  VK_ACCESS_TRANSFER_READ_BIT);
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {extent.width, extent.height, 1}};
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1, &region);
    const VkMemoryBarrier copied{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                 .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                 .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &copied,
                         0, nullptr, 0, nullptr);
}

}  // namespace

Renderer::Renderer(const Window& window, const Quality* quality, std::string_view gpu,
                   ValidationLog* validation)
    : window_(window),
      instance_(window.vulkan_extensions(), validation),
      surface_(instance_.make_surface(window)),
      device_(instance_.get(), surface_.get(), gpu),
      quality_(quality != nullptr ? *quality : suitable_quality(device_)),
      colour_pass_(device_, choose_surface_format(device_, surface_.get()),
                   static_cast<VkSampleCountFlagBits>(quality_.samples)),
      scene_painter_(device_, colour_pass_, quality_) {
    change_fonts([] {});
    const VkFenceCreateInfo signalled{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                      .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (Frame& frame : frames_) {
        frame.commands = device_.make_commands();
        frame.image_ready = device_.make_semaphore();
        frame.done = device_.get().createFenceUnique(signalled);
    }
}

Renderer::~Renderer() {
    device_.wait_idle();
}

std::vector<std::string> Renderer::gpus(const Window& window) {
    const Instance instance(window.vulkan_extensions(), nullptr);
    const vk::UniqueSurfaceKHR surface = instance.make_surface(window);
    std::vector<std::string> names;
    for (const UsableDevice& device : usable_devices(instance.get(), surface.get()))
        names.emplace_back(device.properties.deviceName);
    return names;
}

void Renderer::change_fonts(const std::function<void()>& make) {
    device_.wait_idle();
    gui_painter_.reset();
    make();
    gui_painter_ = std::make_unique<GuiPainter>(instance_.get(), device_, colour_pass_, kFramesInFlight);
}

bool Renderer::fit_window() {
    const VkExtent2D window = window_.size_in_pixels();
    if (window_.minimized() || window.width == 0 || window.height == 0) return false;
    // Not every platform calls a swapchain out of date when its window is resized.
    const bool resized = window.width != fitted_window_.width || window.height != fitted_window_.height;
    if (swapchain_ && !swapchain_->stale() && !resized && swapchain_->vsync() == vsync_) return true;

    device_.wait_idle();
    const VkExtent2D extent = surface_extent(device_, surface_.get(), window);
    if (extent.width == 0 || extent.height == 0) return false;
    target_ = {};
    swapchain_ = std::make_unique<Swapchain>(device_, surface_.get(), colour_pass_.format(), extent, vsync_,
                                             swapchain_.get());
    std::vector<VkImageView> views;
    for (const Swapchain::Slot& slot : swapchain_->slots()) views.push_back(slot.view.get());
    target_ = colour_pass_.make_target(extent, views);
    fitted_window_ = window;
    return true;
}

bool Renderer::begin_frame() {
    if (!fit_window()) return false;
    const Frame& frame = frames_[frame_];
    check(VkResult(device_.get().waitForFences(*frame.done, VK_TRUE, UINT64_MAX)), "finish a frame");
    const std::optional<std::uint32_t> slot = swapchain_->acquire(frame.image_ready.get());
    slot_ = slot.value_or(0);
    return slot.has_value();
}

void Renderer::draw(const FrameContent& content) {
    const Frame& frame = frames_[frame_];
    const Swapchain::Slot& slot = swapchain_->slots()[slot_];
    begin_commands(frame.commands);
    record(frame.commands, content, target_, slot_);
    release_image(frame.commands, slot.image, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
                  VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0);
    check(vkEndCommandBuffer(frame.commands), "record a frame");

    const VkPipelineStageFlags needs_image = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    VkSemaphore image_ready = *frame.image_ready;
    VkSemaphore drawn = *slot.drawn;
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &image_ready,
                              .pWaitDstStageMask = &needs_image,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &frame.commands,
                              .signalSemaphoreCount = 1,
                              .pSignalSemaphores = &drawn};
    device_.get().resetFences(*frame.done);
    check(vkQueueSubmit(device_.queue(), 1, &submit, frame.done.get()), "draw a frame");
    swapchain_->present(slot_);
    frame_ = (frame_ + 1) % kFramesInFlight;
}

void Renderer::record(VkCommandBuffer commands, const FrameContent& content, const ColourPass::Target& target,
                      std::size_t image) {
    // In the middle of a resize the GUI was laid out for another size than the image has.
    content.gui.FramebufferScale = {static_cast<float>(target.extent.width) / content.gui.DisplaySize.x,
                                    static_cast<float>(target.extent.height) / content.gui.DisplaySize.y};
    draw_lists_.resize(content.panes.size());
    std::vector<VkRect2D> areas;
    for (const Pane& pane : content.panes) {
        DrawList& list = draw_lists_[areas.size()];
        const VkExtent2D extent = areas.emplace_back(pixels_of(pane.area, content.gui, target.extent)).extent;
        list.build(pane.view, pane.camera,
                   static_cast<float>(extent.width) / static_cast<float>(extent.height), quality_,
                   {pane.ghosts, pane.streaks, pane.ground_marks, pane.surroundings});
    }
    scene_painter_.prepare(commands, frame_, draw_lists_);
    colour_pass_.begin(commands, target, image, content.background);
    scene_painter_.paint(commands, frame_, draw_lists_, areas);
    gui_painter_->paint(commands, content.gui);
    vkCmdEndRenderPass(commands);
}

Picture Renderer::capture(const FrameContent& content) {
    device_.wait_idle();
    const VkExtent2D window = window_.size_in_pixels();
    const VkExtent2D extent{std::max(window.width, 1U), std::max(window.height, 1U)};
    const std::size_t pixel_count = std::size_t{extent.width} * extent.height;
    const Image image(device_, extent, colour_pass_.format(),
                      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
    const ColourPass::Target target = colour_pass_.make_target(extent, std::array{image.view()});
    const Buffer pixels(device_, 4 * pixel_count, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    device_.run_now([&](VkCommandBuffer commands) {
        record(commands, content, target, 0);
        copy_to_host(commands, image.get(), extent, pixels.get());
    });

    // Reading a device's memory byte by byte is slow, so it is copied first.
    const std::vector<std::byte> bytes(pixels.bytes().begin(), pixels.bytes().end());
    const std::size_t red = colour_pass_.format() == VK_FORMAT_B8G8R8A8_UNORM ? 2 : 0;
    Picture picture{static_cast<int>(extent.width), static_cast<int>(extent.height), {}};
    picture.rgb.reserve(3 * pixel_count);
    for (std::size_t i = 0; i < bytes.size(); i += 4) {
        for (const std::size_t channel : {red, std::size_t{1}, 2 - red}) {
            picture.rgb.push_back(static_cast<std::uint8_t>(bytes[i + channel]));
        }
    }
    return picture;
}

}  // namespace backstep::client
