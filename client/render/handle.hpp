// Ownership and error checking for Vulkan's C API.
#pragma once

#include <vulkan/vulkan.h>

#include <cstdint>
#include <utility>
#include <vector>

namespace backstep::client {

/// Throws "Vulkan cannot `action`: reason" for an error. Codes that are not errors pass.
void check(VkResult result, const char* action);

/// Owns an object that `Destroy(parent, object, allocator)` ends. The parent must outlive it.
template <class T, auto Destroy, class Parent = VkDevice>
class Handle {
public:
    Handle() = default;
    Handle(Handle&& other) noexcept : parent_(other.parent_), object_(std::exchange(other.object_, T{})) {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(parent_, other.parent_);
        std::swap(object_, other.object_);
        return *this;
    }
    ~Handle() { reset(); }

    /// Where a vkCreate function should write the new object.
    T* put(Parent parent) {
        reset();
        parent_ = parent;
        return &object_;
    }
    [[nodiscard]] T get() const { return object_; }
    /// For the functions that take an array.
    [[nodiscard]] const T* address() const { return &object_; }

private:
    void reset() {
        if (object_ != T{}) Destroy(parent_, std::exchange(object_, T{}), nullptr);
    }

    Parent parent_{};
    T object_{};
};

using CommandPool = Handle<VkCommandPool, vkDestroyCommandPool>;
using DescriptorPool = Handle<VkDescriptorPool, vkDestroyDescriptorPool>;
using DescriptorSetLayout = Handle<VkDescriptorSetLayout, vkDestroyDescriptorSetLayout>;
using Fence = Handle<VkFence, vkDestroyFence>;
using Framebuffer = Handle<VkFramebuffer, vkDestroyFramebuffer>;
using ImageView = Handle<VkImageView, vkDestroyImageView>;
using Memory = Handle<VkDeviceMemory, vkFreeMemory>;
using Pipeline = Handle<VkPipeline, vkDestroyPipeline>;
using PipelineLayout = Handle<VkPipelineLayout, vkDestroyPipelineLayout>;
using RenderPass = Handle<VkRenderPass, vkDestroyRenderPass>;
using Sampler = Handle<VkSampler, vkDestroySampler>;
using Semaphore = Handle<VkSemaphore, vkDestroySemaphore>;
using Surface = Handle<VkSurfaceKHR, vkDestroySurfaceKHR, VkInstance>;

/// Calls `function(arguments..., &count, items)` twice, as Vulkan's lists require. Empty if that fails.
template <class T, class Function, class... Arguments>
std::vector<T> enumerate(Function function, Arguments... arguments) {
    std::uint32_t count = 0;
    function(arguments..., &count, nullptr);
    std::vector<T> items(count);
    if (count > 0) function(arguments..., &count, items.data());
    items.resize(count);
    return items;
}

template <class Container>
std::uint32_t count_of(const Container& items) {
    return static_cast<std::uint32_t>(items.size());
}

}  // namespace backstep::client
