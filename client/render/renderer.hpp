#pragma once

#include "device/instance.hpp"
#include "render/frame_content.hpp"
#include "render/gui_painter.hpp"
#include "render/picture.hpp"
#include "render/scene_painter.hpp"
#include "render/swapchain.hpp"

namespace backstep::client {

class Window;

/// Draws into a window, with two frames in flight.
class Renderer {
public:
    /// Without a `quality` it takes the low one on a software device and the high one elsewhere. `gpu` is for
    /// Device. `validation` may be null. The window and the ImGui context must outlive it. Throws a one-line
    /// reason.
    Renderer(const Window& window, const Quality* quality, std::string_view gpu, ValidationLog* validation);
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    /// The names of the devices that can draw into the window, the best first. Not while it has a renderer.
    [[nodiscard]] static std::vector<std::string> gpus(const Window& window);

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] const Quality& quality() const { return quality_; }

    /// From the next frame on.
    void set_vsync(bool vsync) { vsync_ = vsync; }

    /// Between two frames: `make` replaces those of the ImGui context.
    void change_fonts(const std::function<void()>& make);

    /// Waits until a frame can be drawn, and follows the window's size. False if the window takes none now.
    /// Reading input after this wait, not before it, keeps the picture fresh.
    [[nodiscard]] bool begin_frame();
    /// Once after each successful `begin_frame`.
    void draw(const FrameContent& content);
    /// Draws a frame into memory instead, which works for a hidden window too. Not within a frame.
    Picture capture(const FrameContent& content);

private:
    struct Frame {
        VkCommandBuffer commands = VK_NULL_HANDLE;
        vk::UniqueSemaphore image_ready;
        vk::UniqueFence done;
    };

    bool fit_window();
    void record(VkCommandBuffer commands, const FrameContent& content, const ColourPass::Target& target,
                std::size_t image);

    const Window& window_;
    Instance instance_;
    vk::UniqueSurfaceKHR surface_;
    Device device_;
    Quality quality_;
    ColourPass colour_pass_;
    ScenePainter scene_painter_;
    std::unique_ptr<GuiPainter> gui_painter_;
    std::unique_ptr<Swapchain> swapchain_;
    ColourPass::Target target_;
    VkExtent2D fitted_window_{};
    bool vsync_ = true;
    std::array<Frame, kFramesInFlight> frames_;
    std::size_t frame_ = 0;
    std::uint32_t slot_ = 0;
    std::vector<DrawList> draw_lists_;  ///< One for each pane.
};

}  // namespace backstep::client
