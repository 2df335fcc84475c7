#pragma once

#include <functional>
#include <memory>
#include <string>

#include "render/handle.hpp"

namespace backstep::client {

/// The chosen graphics device, with one queue that draws and presents.
class Device {
public:
    /// Prefers one with `wanted` in its name, then a discrete GPU, then an integrated one, and takes a
    /// software renderer last. With a null `surface` the device need not present. Throws if none will do.
    Device(VkInstance instance, VkSurfaceKHR surface, std::string_view wanted = {});

    /// Whether `part` is in its name, in capitals or not.
    [[nodiscard]] bool is_called(std::string_view part) const;
    /// The names of all that would have done, its own included.
    [[nodiscard]] const std::vector<std::string>& choices() const { return choices_; }
    [[nodiscard]] VkDevice get() const { return device_.get(); }
    [[nodiscard]] VkPhysicalDevice physical() const { return physical_; }
    [[nodiscard]] const VkPhysicalDeviceProperties& properties() const { return properties_; }
    [[nodiscard]] bool is_software() const { return properties_.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
    [[nodiscard]] std::uint32_t queue_family() const { return queue_family_; }
    [[nodiscard]] VkQueue queue() const { return queue_; }
    [[nodiscard]] bool supports(VkFormat format, VkFormatFeatureFlags features) const;

    [[nodiscard]] Memory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) const;
    [[nodiscard]] Semaphore make_semaphore() const;
    /// It lives as long as the device.
    [[nodiscard]] VkCommandBuffer make_commands() const;
    /// Records commands, runs them, and waits until the queue is idle.
    void run_now(const std::function<void(VkCommandBuffer)>& record) const;
    /// Never throws: a lost device is idle too.
    void wait_idle() const { vkDeviceWaitIdle(get()); }

private:
    struct Destroy {
        void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
    };

    std::vector<std::string> choices_;
    VkPhysicalDevice physical_ = VK_NULL_HANDLE;
    VkPhysicalDeviceProperties properties_{};
    std::uint32_t queue_family_ = 0;
    std::unique_ptr<VkDevice_T, Destroy> device_;
    VkQueue queue_ = VK_NULL_HANDLE;
    CommandPool pool_;
};

/// Starts to record commands that are submitted once.
void begin_commands(VkCommandBuffer commands);

}  // namespace backstep::client
