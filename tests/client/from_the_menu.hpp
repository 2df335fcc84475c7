// The real client, from its menu. The menu broadcasts and a host listens everywhere, so each test first moves
// into a network namespace that has nothing but loopback.
#pragma once

#include <gmock/gmock.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "arena/view.hpp"
#include "client/desktop.hpp"
#include "overlay/palette.hpp"
#include "runtime/platform/descriptor.hpp"
#include "settings/preferences.hpp"

namespace backstep::testing {

using namespace client::palette;
using ::testing::HasSubstr;
using Strings = std::vector<std::string>;

/// Moves this process, and so all that it starts. False, with errno set, if it may not.
inline bool leave_the_network() {
    if (unshare(CLONE_NEWNET) != 0) {
        const std::string user = std::to_string(getuid());
        const std::string group = std::to_string(getgid());
        if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return false;
        std::ofstream("/proc/self/setgroups") << "deny";
        std::ofstream("/proc/self/uid_map") << user + ' ' + user + " 1";
        std::ofstream("/proc/self/gid_map") << group + ' ' + group + " 1";
    }
    const runtime::Descriptor control(socket(AF_INET, SOCK_DGRAM, 0));
    ifreq loopback{};
    std::memcpy(loopback.ifr_name, "lo", 3);
    loopback.ifr_flags = IFF_UP;
    return ioctl(control.number(), SIOCSIFFLAGS, &loopback) == 0;
}

class FromTheMenu : public ::testing::Test {
protected:
    static constexpr int kHeight = 640;
    // Columns of the screen that cross the menu's parts beside their words.
    static constexpr int kLeftButtons = 54;
    static constexpr int kRightButtons = 264;
    static constexpr int kBoxes = 161;
    static constexpr int kLastOptions = 448;
    // The same in a match, in a window 1000 wide.
    static constexpr int kScoreboard = 150;
    static constexpr int kMatchMenu = 100;
    static constexpr int kQuitInALowWindow = 660;
    static constexpr std::uint32_t kServerRow = kControl;

    void SetUp() override {
        const bool isolated = leave_the_network();
        const std::string reason = isolated ? "Xvfb or xdotool is not installed"
                                            : std::string("no network namespace: ") + std::strerror(errno);
        if (!isolated || !Desktop::available()) {
            ASSERT_EQ(std::getenv("CI"), nullptr) << reason;
            GTEST_SKIP() << reason;
        }
        desktop = std::make_unique<Desktop>();
    }

    void start(const Strings& options = {}, const Strings& variables = {}) {
        Strings command{program("backstep-client"), "--validate", "--max-fps=8", "--window=520x640"};
        command.insert(command.end(), options.begin(), options.end());
        environment = desktop->environment();
        environment.push_back("XDG_CONFIG_HOME=" + config.path());
        environment.insert(environment.end(), variables.begin(), variables.end());
        player = std::make_unique<Process>(command, environment);
        window = desktop->find_window("Backstep");
        desktop->xdotool(
            {"windowmove", window, "0", "0", "windowfocus", "--sync", window, "mousemove", "1", "1"});
    }

    /// The top of each patch of this colour in the column `x`.
    [[nodiscard]] std::vector<int> patches(int x, std::uint32_t colour) const {
        constexpr int kLeastHeight = 8;
        std::vector<int> tops;
        int y = 0;
        int run = 0;
        for (const std::uint32_t pixel : desktop->column(x, kHeight)) {
            run = pixel == colour ? run + 1 : 0;
            if (run == kLeastHeight) tops.push_back(y + 1 - run);
            ++y;
        }
        return tops;
    }
    [[nodiscard]] bool shows(int x, std::uint32_t colour, bool shown = true) const {
        return eventually([&] { return patches(x, colour).empty() != shown; });
    }
    /// The overlay's button, at the right of a window this wide.
    [[nodiscard]] bool shows_match(int width = 520) const { return shows(width - 16, kInjectButton); }

    /// Waits for that patch to stand still, and gives its top.
    [[nodiscard]] int find(int x, std::uint32_t colour, std::size_t index = 0) const {
        std::vector<int> tops;
        const auto settled = [&] {
            desktop->xdotool({"sleep", "0.15"});
            return std::exchange(tops, patches(x, colour)) == tops && tops.size() > index;
        };
        if (!eventually(settled)) throw std::runtime_error("not on the screen: " + player->err());
        return tops[index];
    }
    /// ImGui takes one position of the pointer a frame, so wait for the effect before the next click.
    void click(int x, std::uint32_t colour, std::size_t index = 0) const {
        const int top = find(x, colour, index);
        desktop->xdotool({"mousemove", std::to_string(x + 10), std::to_string(top + 10), "click", "1"});
    }
    /// Into the text box with this number, in place of what it holds.
    void type(std::size_t box, const std::string& text) const {
        const int middle = find(kBoxes, kTextBox, box) + 12;
        const auto letters = [&] {
            std::vector<std::uint32_t> row;
            for (int x = kBoxes + 4; x < kBoxes + 20; ++x) row.push_back(desktop->pixel(x, middle));
            return row;
        };
        const std::vector<std::uint32_t> before = letters();
        click(kBoxes, kTextBox, box);
        desktop->xdotool({"type", text});
        if (!eventually([&] { return letters() != before; }))
            throw std::runtime_error("typing shows nothing");
    }

    void expect_clean_exit() const {
        EXPECT_EQ(player->wait(), 0) << player->err();
        EXPECT_THAT(player->err(), HasSubstr("validation layers reported nothing"));
    }
    [[nodiscard]] client::Preferences saved() const {
        return client::load_preferences(config.file("backstep/settings.json"));
    }

    TempDir config;
    std::unique_ptr<Desktop> desktop;
    std::unique_ptr<Process> player;
    Strings environment;  ///< The player's.
    std::string window;
};

}  // namespace backstep::testing
