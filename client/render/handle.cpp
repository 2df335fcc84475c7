#include "render/handle.hpp"

#include <stdexcept>
#include <string>

namespace backstep::client {
namespace {

std::string reason(VkResult error) {
    switch (error) {
        case VK_ERROR_OUT_OF_HOST_MEMORY: return "out of memory";
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "out of graphics memory";
        case VK_ERROR_INITIALIZATION_FAILED: return "the driver did not start";
        case VK_ERROR_DEVICE_LOST: return "the graphics device was lost";
        case VK_ERROR_SURFACE_LOST_KHR: return "the window is gone";
        case VK_ERROR_LAYER_NOT_PRESENT: return "a layer did not load";
        case VK_ERROR_EXTENSION_NOT_PRESENT: return "the driver lacks an extension";
        default: return "error " + std::to_string(error);
    }
}

}  // namespace

void check(VkResult result, const char* action) {
    if (result < 0) throw std::runtime_error(std::string("Vulkan cannot ") + action + ": " + reason(result));
}

}  // namespace backstep::client
