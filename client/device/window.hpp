#pragma once

#include <vulkan/vulkan.h>

#include <backstep/math.hpp>

#include <memory>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "device/gamepad.hpp"

struct GLFWwindow;

namespace backstep::client {

inline constexpr const char* kNoDriverMessage =
    "no Vulkan driver can draw here; install the one for your graphics card, or mesa-vulkan-drivers";

/// The program's one window, with its keyboard, mouse and gamepads. Keys and buttons go by GLFW's numbers.
class Window {
public:
    /// Throws a one-line reason if there is no display.
    Window(const std::string& title, const std::string& class_name, int width, int height);
    /// In SDL's format.
    static void add_gamepad_mappings(const std::string& mappings);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] GLFWwindow* get() const { return window_.get(); }
    /// Throws if there is no Vulkan driver.
    [[nodiscard]] std::vector<const char*> vulkan_extensions() const;
    [[nodiscard]] VkResult create_surface(VkInstance instance, VkSurfaceKHR& surface) const;
    /// It starts hidden, so that nothing flashes up when the renderer cannot start.
    void show();
    /// On the monitor that it is on, without changing that monitor's mode.
    void set_fullscreen(bool fullscreen);
    /// As if the user had asked.
    void close();

    [[nodiscard]] VkExtent2D size_in_pixels() const;
    /// In its own coordinates.
    [[nodiscard]] Vec2 size() const;
    /// How much larger than on an ordinary screen text should be, in the window's own coordinates.
    [[nodiscard]] float text_scale() const;
    [[nodiscard]] bool minimized() const;
    /// There, nothing tells us that the window is hidden, and waiting for the display then never ends.
    [[nodiscard]] bool on_wayland() const { return on_wayland_; }
    /// Of the fastest monitor, in Hz.
    [[nodiscard]] static int refresh_rate();
    [[nodiscard]] bool close_requested() const;

    /// Takes the events since the last call; if there are none, it waits up to `patience` for one.
    void poll(Micros patience = 0);
    /// How often a key or mouse button went down during those events.
    [[nodiscard]] int presses(int key_or_button) const;
    [[nodiscard]] std::optional<int> first_press() const {
        return pressed_.empty() ? std::nullopt : std::optional(pressed_.front());
    }
    /// Whether it is down, or was for a moment during those events.
    [[nodiscard]] bool held(int key_or_button) const;
    [[nodiscard]] Vec2 mouse_motion() const { return motion_; }
    [[nodiscard]] float wheel_steps() const { return wheel_steps_; }
    /// They are at rest while another window has the keyboard.
    [[nodiscard]] const Gamepads& gamepads() const { return gamepads_; }
    [[nodiscard]] const Gamepad& gamepad() const { return gamepads_.latest(); }
    /// Whether that was used more recently than a key or mouse button.
    [[nodiscard]] bool gamepad_in_use() const { return gamepad_in_use_; }

    /// The name of a pad that is plugged in and has no mapping; or empty.
    [[nodiscard]] const std::string& unmapped_gamepad() const { return unmapped_gamepad_; }

    /// A captured mouse has no pointer, and moves without limit and without the desktop's acceleration.
    void capture_mouse(bool captured);
    /// Likewise, for as long as a drag lasts.
    void set_dragging(bool dragging);
    [[nodiscard]] bool mouse_captured() const { return captured_; }

private:
    struct Library {
        Library();
        ~Library();
        Library(const Library&) = delete;
        Library& operator=(const Library&) = delete;
    };

    static Window& of(GLFWwindow* window);
    [[nodiscard]] Vec2 pointer() const;
    void poll_gamepads();
    void fit_pointer();

    Library library_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
    std::vector<int> pressed_;
    Vec2 pointer_{};
    Vec2 motion_{};
    float wheel_steps_ = 0;
    bool captured_ = false;
    bool dragging_ = false;
    bool on_wayland_ = false;
    Gamepads gamepads_;
    bool gamepad_in_use_ = false;
    std::string unmapped_gamepad_;
    glm::ivec4 windowed_{};  ///< Its place and size before it filled the screen.
};

}  // namespace backstep::client
