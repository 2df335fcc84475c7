#pragma once

#include <cstdint>
#include <memory>

#include "support/process.hpp"

namespace backstep::testing {

/// A private X server without a window manager, and what a user or a window manager would do on it.
class Desktop {
public:
    /// Whether Xvfb and xdotool are installed.
    static bool available();

    Desktop();
    ~Desktop();
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;

    /// For a Process that should use it. It also keeps that from making a sound.
    [[nodiscard]] const std::vector<std::string>& environment() const { return environment_; }
    /// Runs xdotool to its end, and throws if it fails.
    void xdotool(const std::vector<std::string>& arguments) const;
    /// Waits for a visible window whose title matches, and returns its id as xdotool writes it.
    [[nodiscard]] std::string find_window(const std::string& title) const;

    /// What the screen shows there, as 0xRRGGBB.
    [[nodiscard]] std::uint32_t pixel(int x, int y) const;
    /// The same for the first `height` rows.
    [[nodiscard]] std::vector<std::uint32_t> column(int x, int height) const;
    /// A frozen X server answers nothing, which blocks the thread that draws in every client.
    void set_frozen(bool frozen) { server_.signal(frozen ? SIGSTOP : SIGCONT); }
    void ask_to_close(const std::string& window) const;
    void set_minimized(const std::string& window, bool minimized) const;

private:
    struct Connection;  // Keeps Xlib's macros away from GoogleTest.

    Process server_;
    std::vector<std::string> environment_;
    std::unique_ptr<Connection> connection_;
};

}  // namespace backstep::testing
