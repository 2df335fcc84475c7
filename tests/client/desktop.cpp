#include "client/desktop.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <array>
#include <stdexcept>

namespace backstep::testing {

struct Desktop::Connection {
    std::unique_ptr<Display, int (*)(Display*)> display{nullptr, XCloseDisplay};
};

bool Desktop::available() {
    return Process({"sh", "-c", "command -v Xvfb && command -v xdotool"}).wait() == 0;
}

// It has only an abstract socket. From another network namespace it could otherwise replace the socket file
// of the user's own display.
Desktop::Desktop()
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-nolisten",
               "unix", "-noreset"}),
      connection_(std::make_unique<Connection>()) {
    const auto ready = [&] { return server_.out().ends_with('\n'); };
    if (!eventually([&] { return ready() || !server_.running(); }) || !ready()) {
        throw std::runtime_error("Xvfb did not start: " + server_.err());
    }
    const std::string name = ':' + std::to_string(std::stoi(server_.out()));
    environment_ = {"DISPLAY=" + name, "WAYLAND_DISPLAY", "ALSOFT_DRIVERS=null"};
    connection_->display.reset(XOpenDisplay(name.c_str()));
    if (!connection_->display) throw std::runtime_error("cannot open the display " + name);
}

Desktop::~Desktop() {
    set_frozen(false);
    connection_.reset();
    server_.signal(SIGTERM);
    std::ignore = eventually([&] { return !server_.running(); });
}

void Desktop::xdotool(const std::vector<std::string>& arguments) const {
    std::vector<std::string> command{"xdotool"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    Process tool(command, environment_);
    if (tool.wait() != 0) throw std::runtime_error("xdotool " + arguments[0] + " failed: " + tool.err());
}

std::string Desktop::find_window(const std::string& title) const {
    Process search({"xdotool", "search", "--sync", "--onlyvisible", "--name", title}, environment_);
    if (search.wait() != 0) throw std::runtime_error("no window is called " + title + ": " + search.err());
    return std::to_string(std::stoul(search.out()));
}

std::uint32_t Desktop::pixel(int x, int y) const {
    return column(x, y + 1).back();
}

std::vector<std::uint32_t> Desktop::column(int x, int height) const {
    Display* display = connection_->display.get();
    XImage* image = XGetImage(display, XDefaultRootWindow(display), x, 0, 1, static_cast<unsigned>(height),
                              AllPlanes, ZPixmap);
    std::vector<std::uint32_t> colours(static_cast<std::size_t>(height));
    int y = 0;
    for (std::uint32_t& colour : colours)
        colour = static_cast<std::uint32_t>(XGetPixel(image, 0, y++) & 0xFFFFFFU);
    XDestroyImage(image);
    return colours;
}

void Desktop::ask_to_close(const std::string& window) const {
    Display* display = connection_->display.get();
    XEvent event{};
    event.xclient.type = ClientMessage;
    event.xclient.window = std::stoul(window);
    event.xclient.message_type = XInternAtom(display, "WM_PROTOCOLS", False);
    event.xclient.format = 32;
    event.xclient.data.l[0] = static_cast<long>(XInternAtom(display, "WM_DELETE_WINDOW", False));
    XSendEvent(display, event.xclient.window, False, NoEventMask, &event);
    XSync(display, False);
}

void Desktop::set_minimized(const std::string& window, bool minimized) const {
    Display* display = connection_->display.get();
    const Window id = std::stoul(window);
    const Atom property = XInternAtom(display, "WM_STATE", False);
    const std::array<long, 2> state{minimized ? IconicState : NormalState, None};
    XChangeProperty(display, id, property, property, 32, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(state.data()), 2);
    (minimized ? XUnmapWindow : XMapWindow)(display, id);
    XSync(display, False);
}

}  // namespace backstep::testing
