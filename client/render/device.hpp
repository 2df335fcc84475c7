#pragma once

#include <functional>
#include <string>

#include "device/vulkan.hpp"

namespace backstep::client {

struct UsableDevice {
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    std::uint32_t queue_family = 0;
    VkPhysicalDeviceProperties properties{};
};

/// First those with `wanted` in their name; then discrete GPUs, integrated ones, and software renderers last.
/// With a null `surface` a device need not present. Throws if none will do.
std::vector<UsableDevice> usable_devices(vk::Instance instance, VkSurfaceKHR surface,
                                         std::string_view wanted = {});

/// The chosen graphics device, with one queue that draws and presents.
class Device {
public:
    /// Opens the first of `usable_devices`.
    Device(VkInstance instance, VkSurfaceKHR surface, std::string_view wanted = {});

    /// Whether `part` is in its name, in capitals or not.
    [[nodiscard]] bool is_called(std::string_view part) const;
    [[nodiscard]] vk::Device get() const { return device_.get(); }
    [[nodiscard]] vk::PhysicalDevice physical() const { return physical_; }
    [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
    [[nodiscard]] bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
    [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }
    /// For the camera.
    [[nodiscard]] VkFormat depth_format() const;

    [[nodiscard]] vk::UniqueDeviceMemory allocate(const VkMemoryRequirements& needs,
                                                  VkMemoryPropertyFlags properties) const;
    [[nodiscard]] vk::UniqueSemaphore make_semaphore() const;
    /// It lives as long as the device.
    [[nodiscard]] VkCommandBuffer make_commands() const;
    /// Records commands, runs them, and waits until the queue is idle.
    void run_now(const std::function<void(VkCommandBuffer)>& record) const;
    /// Never throws: a lost device is idle too.
    void wait_idle() const { vkDeviceWaitIdle(get()); }

private:
    vk::PhysicalDevice physical_;
    VkPhysicalDeviceProperties properties_{};
    std::uint32_t queue_family_ = 0;
    vk::UniqueDevice device_;
    VkQueue queue_ = VK_NULL_HANDLE;
    vk::UniqueCommandPool pool_;
};

/// Starts to record commands that are submitted once.
void begin_commands(VkCommandBuffer commands);

}  // namespace backstep::client
