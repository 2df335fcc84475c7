#pragma once

#include <atomic>
#include <memory>

#include "render/handle.hpp"

namespace backstep::client {

/// Counts the warnings and errors of the validation layers, which are also logged. It outlives the Instance,
/// because leaks are reported while that is destroyed.
struct ValidationLog {
    std::atomic<int> messages{0};
};

inline constexpr const char* kNoDriverMessage =
    "no Vulkan driver can draw here; install the one for your graphics card, or mesa-vulkan-drivers";

class Instance {
public:
    /// With a `validation` log it turns on the validation layers and their synchronization checks. Throws if
    /// they, or a driver, are missing.
    Instance(std::vector<const char*> extensions, ValidationLog* validation);

    [[nodiscard]] VkInstance get() const { return instance_.get(); }

private:
    struct Destroy {
        void operator()(VkInstance instance) const { vkDestroyInstance(instance, nullptr); }
    };
    static void destroy_messenger(VkInstance instance, VkDebugUtilsMessengerEXT messenger,
                                  const VkAllocationCallbacks* allocator);

    std::unique_ptr<VkInstance_T, Destroy> instance_;
    Handle<VkDebugUtilsMessengerEXT, destroy_messenger, VkInstance> messenger_;
};

}  // namespace backstep::client
