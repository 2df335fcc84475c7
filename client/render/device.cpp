#include "render/device.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "device/window.hpp"

namespace backstep::client {
namespace {

constexpr const char* kSwapchainExtension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;

bool contains(std::string_view name, std::string_view part) {
    const auto alike = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
    return part.empty() ||
           std::search(name.begin(), name.end(), part.begin(), part.end(), alike) != name.end();
}

int preference(const VkPhysicalDeviceProperties& device, std::string_view wanted) {
    const int bonus = contains(device.deviceName, wanted) ? 10 : 0;
    switch (device.deviceType) {
        case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return bonus + 4;
        case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return bonus + 3;
        case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return bonus + 2;
        default: return bonus + 1;
    }
}

bool has_swapchain(vk::PhysicalDevice device) {
    const auto all = device.enumerateDeviceExtensionProperties();
    return std::any_of(all.begin(), all.end(), [](const VkExtensionProperties& extension) {
        return std::string_view(extension.extensionName) == kSwapchainExtension;
    });
}

std::optional<std::uint32_t> find_queue_family(vk::PhysicalDevice device, VkSurfaceKHR surface) {
    if (surface != VK_NULL_HANDLE && !has_swapchain(device)) return {};
    const auto families = device.getQueueFamilyProperties();
    for (std::uint32_t family = 0; family < families.size(); ++family) {
        VkBool32 presents = surface == VK_NULL_HANDLE ? VK_TRUE : VK_FALSE;
        if (presents == VK_FALSE) vkGetPhysicalDeviceSurfaceSupportKHR(device, family, surface, &presents);
        if (presents == VK_TRUE && (families[family].queueFlags & vk::QueueFlagBits::eGraphics))
            return family;
    }
    return {};
}

}  // namespace

std::vector<UsableDevice> usable_devices(vk::Instance instance, VkSurfaceKHR surface,
                                         std::string_view wanted) {
    std::vector<UsableDevice> devices;
    for (VkPhysicalDevice physical : instance.enumeratePhysicalDevices()) {
        const std::optional<std::uint32_t> family = find_queue_family(physical, surface);
        if (family)
            vkGetPhysicalDeviceProperties(physical,
                                          &devices.emplace_back(UsableDevice{physical, *family}).properties);
    }
    if (devices.empty()) throw std::runtime_error(kNoDriverMessage);
    std::ranges::stable_sort(devices, std::greater(), [&](const UsableDevice& device) {
        return preference(device.properties, wanted);
    });
    return devices;
}

Device::Device(VkInstance instance, VkSurfaceKHR surface, std::string_view wanted) {
    const UsableDevice best = usable_devices(instance, surface, wanted).front();
    physical_ = best.physical;
    properties_ = best.properties;
    queue_family_ = best.queue_family;

    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = queue_family_,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue,
                                  .enabledExtensionCount = surface != VK_NULL_HANDLE ? 1U : 0U,
                                  .ppEnabledExtensionNames = &kSwapchainExtension};
    device_ = physical_.createDeviceUnique(info);
    queue_ = device_->getQueue(queue_family_, 0);

    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                       .queueFamilyIndex = queue_family_};
    pool_ = device_->createCommandPoolUnique(pool);
}

bool Device::is_called(std::string_view part) const {
    return contains(properties_.deviceName, part);
}

VkFormat Device::depth_format() const {
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(physical_, VK_FORMAT_D32_SFLOAT, &properties);
    // Vulkan promises at least one of these two.
    return (properties.optimalTilingFeatures & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT) != 0
               ? VK_FORMAT_D32_SFLOAT
               : VK_FORMAT_X8_D24_UNORM_PACK32;
}

vk::UniqueDeviceMemory Device::allocate(const VkMemoryRequirements& needs,
                                        VkMemoryPropertyFlags properties) const {
    VkPhysicalDeviceMemoryProperties available;
    vkGetPhysicalDeviceMemoryProperties(physical_, &available);
    for (std::uint32_t type = 0; type < available.memoryTypeCount; ++type) {
        if ((needs.memoryTypeBits >> type & 1U) == 0) continue;
        if ((available.memoryTypes[type].propertyFlags & properties) != properties) continue;
        const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = needs.size,
                                        .memoryTypeIndex = type};
        return get().allocateMemoryUnique(info);
    }
    throw std::runtime_error("the graphics device has no suitable memory");
}

vk::UniqueSemaphore Device::make_semaphore() const {
    return get().createSemaphoreUnique({});
}

VkCommandBuffer Device::make_commands() const {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_.get(),
                                           .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                           .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(get(), &info, &commands), "allocate a command buffer");
    return commands;
}

void Device::run_now(const std::function<void(VkCommandBuffer)>& record) const {
    VkCommandBuffer commands = make_commands();
    begin_commands(commands);
    record(commands);
    check(vkEndCommandBuffer(commands), "record commands");
    const VkSubmitInfo submit{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue_, 1, &submit, VK_NULL_HANDLE), "submit commands");
    check(vkQueueWaitIdle(queue_), "finish commands");
    vkFreeCommandBuffers(get(), pool_.get(), 1, &commands);
}

void begin_commands(VkCommandBuffer commands) {
    const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check(vkBeginCommandBuffer(commands, &info), "record commands");
}

}  // namespace backstep::client
