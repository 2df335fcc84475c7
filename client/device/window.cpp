#include "device/window.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"

namespace backstep::client {
namespace {

static_assert(GLFW_MOUSE_BUTTON_LAST < GLFW_KEY_SPACE, "buttons and keys share one range of numbers");

std::string glfw_reason() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

/// The one under this point of the desktop, or else the first. Null if there is none.
GLFWmonitor* monitor_at(glm::ivec2 point) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; ++i) {
        glm::ivec2 low{};
        glm::ivec2 size{};
        glfwGetMonitorWorkarea(monitors[i], &low.x, &low.y, &size.x, &size.y);
        if (glm::clamp(point, low, low + size) == point) return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

/// Some keyboards, mice and motion sensors pose as joysticks too.
bool looks_like_gamepad(int stick) {
    int axes = 0;
    int buttons = 0;
    int hats = 0;
    glfwGetJoystickAxes(stick, &axes);
    glfwGetJoystickButtons(stick, &buttons);
    glfwGetJoystickHats(stick, &hats);
    return axes >= 2 && buttons - 4 * hats >= 8;
}

}  // namespace

Window::Library::Library() {
    if (glfwInit() == GLFW_FALSE) {
        throw std::runtime_error("cannot open a display (" + glfw_reason() +
                                 "); the command 'bot' plays without one");
    }
}

Window::Library::~Library() {
    glfwTerminate();
}

Window::Window(const std::string& title, const std::string& class_name, int width, int height)
    : window_(nullptr, glfwDestroyWindow) {
    glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, class_name.c_str());
    window_.reset(glfwCreateWindow(width, height, title.c_str(), nullptr, nullptr));
    if (!window_) throw std::runtime_error("cannot open a window (" + glfw_reason() + ")");

    if (glfwRawMouseMotionSupported() == GLFW_TRUE) glfwSetInputMode(get(), GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);
    on_wayland_ = std::ranges::count(vulkan_extensions(), std::string_view("VK_KHR_wayland_surface")) > 0;

    glfwSetWindowUserPointer(get(), this);
    glfwSetKeyCallback(get(),
                       [](GLFWwindow* window, int key, int /*scancode*/, int action, int /*modifiers*/) {
                           if (action == GLFW_PRESS) of(window).pressed_.push_back(key);
                       });
    glfwSetMouseButtonCallback(get(), [](GLFWwindow* window, int button, int action, int /*modifiers*/) {
        if (action == GLFW_PRESS) of(window).pressed_.push_back(button);
    });
    glfwSetScrollCallback(get(), [](GLFWwindow* window, double /*across*/, double steps) {
        of(window).wheel_steps_ += static_cast<float>(steps);
    });
}

void Window::add_gamepad_mappings(const std::string& mappings) {
    glfwUpdateGamepadMappings(mappings.c_str());
}

Window& Window::of(GLFWwindow* window) {
    return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

std::vector<const char*> Window::vulkan_extensions() const {
    std::uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    if (names == nullptr) throw std::runtime_error(kNoDriverMessage);
    return {names, names + count};
}

VkResult Window::create_surface(VkInstance instance, VkSurfaceKHR& surface) const {
    return glfwCreateWindowSurface(instance, get(), nullptr, &surface);
}

void Window::show() {
    glfwShowWindow(get());
}

void Window::set_fullscreen(bool fullscreen) {
    if (fullscreen == (glfwGetWindowMonitor(get()) != nullptr)) return;
    if (!fullscreen) {
        glfwSetWindowMonitor(get(), nullptr, windowed_.x, windowed_.y, windowed_.z, windowed_.w,
                             GLFW_DONT_CARE);
        return;
    }
    glfwGetWindowPos(get(), &windowed_.x, &windowed_.y);
    glfwGetWindowSize(get(), &windowed_.z, &windowed_.w);
    GLFWmonitor* monitor = monitor_at({windowed_.x + windowed_.z / 2, windowed_.y + windowed_.w / 2});
    if (const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr)
        glfwSetWindowMonitor(get(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void Window::close() {
    glfwSetWindowShouldClose(get(), GLFW_TRUE);
}

VkExtent2D Window::size_in_pixels() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(get(), &width, &height);
    return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

Vec2 Window::size() const {
    glm::ivec2 size{};
    glfwGetWindowSize(get(), &size.x, &size.y);
    return size;
}

float Window::text_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(get(), &scale, nullptr);
    // Wayland scales the window's coordinates itself, and X11 does not.
    scale *= size().x / static_cast<float>(std::max(size_in_pixels().width, 1U));
    return std::clamp(scale, 1.0F, 3.0F);
}

bool Window::minimized() const {
    return glfwGetWindowAttrib(get(), GLFW_ICONIFIED) == GLFW_TRUE;
}

int Window::refresh_rate() {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    int fastest = 0;
    for (int i = 0; i < count; ++i) {
        if (const GLFWvidmode* mode = glfwGetVideoMode(monitors[i]))
            fastest = std::max(fastest, mode->refreshRate);
    }
    return fastest > 0 ? fastest : 60;
}

bool Window::close_requested() const {
    return glfwWindowShouldClose(get()) == GLFW_TRUE;
}

void Window::poll(Micros patience) {
    pressed_.clear();
    wheel_steps_ = 0;
    if (patience > 0) {
        glfwWaitEventsTimeout(static_cast<double>(patience) / kSecond);
    } else {
        glfwPollEvents();
    }
    const Vec2 before = std::exchange(pointer_, pointer());
    motion_ = pointer_ - before;
    poll_gamepads();
}

void Window::poll_gamepads() {
    std::array<GLFWgamepadstate, GLFW_JOYSTICK_LAST + 1> states{};
    std::array<const GLFWgamepadstate*, GLFW_JOYSTICK_LAST + 1> found{};
    unmapped_gamepad_.clear();
    for (int stick = GLFW_JOYSTICK_1; stick <= GLFW_JOYSTICK_LAST; ++stick) {
        if (glfwJoystickIsGamepad(stick) == GLFW_TRUE) {
            const auto index = static_cast<std::size_t>(stick);
            if (glfwGetGamepadState(stick, &states[index]) == GLFW_TRUE) found[index] = &states[index];
        } else if (const char* name = looks_like_gamepad(stick) ? glfwGetJoystickName(stick) : nullptr) {
            unmapped_gamepad_ = clean_text(name);
        }
    }
    gamepads_.update(found, glfwGetWindowAttrib(get(), GLFW_FOCUSED) == GLFW_TRUE);
    gamepad_in_use_ = gamepad().touched() || (gamepad_in_use_ && pressed_.empty());
}

int Window::presses(int key_or_button) const {
    return static_cast<int>(std::count(pressed_.begin(), pressed_.end(), key_or_button));
}

bool Window::held(int key_or_button) const {
    const int state = key_or_button <= GLFW_MOUSE_BUTTON_LAST ? glfwGetMouseButton(get(), key_or_button)
                                                              : glfwGetKey(get(), key_or_button);
    return state == GLFW_PRESS || presses(key_or_button) > 0;
}

void Window::capture_mouse(bool captured) {
    captured_ = captured;
    fit_pointer();
}

void Window::set_dragging(bool dragging) {
    dragging_ = dragging;
    fit_pointer();
}

void Window::fit_pointer() {
    const int mode = captured_ || dragging_ ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL;
    if (glfwGetInputMode(get(), GLFW_CURSOR) == mode) return;
    glfwSetInputMode(get(), GLFW_CURSOR, mode);
    pointer_ = pointer();  // It jumps, which is not the player turning.
}

Vec2 Window::pointer() const {
    double x = 0;
    double y = 0;
    glfwGetCursorPos(get(), &x, &y);
    return {x, y};
}

}  // namespace backstep::client
