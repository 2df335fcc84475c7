// The real client, from its menu. The menu broadcasts and a host listens everywhere, so each test first moves
// into a network namespace that has nothing but loopback.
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
#include "preferences.hpp"
#include "runtime/descriptor.hpp"
#include "runtime/server_finder.hpp"

namespace backstep::testing {
namespace {

using namespace client::palette;
using ::testing::HasSubstr;
using Strings = std::vector<std::string>;

/// Moves this process, and so all that it starts. False, with errno set, if it may not.
bool leave_the_network() {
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

std::vector<runtime::FoundServer> servers_on(std::uint16_t port = runtime::kDefaultPort) {
    return runtime::find_servers({{runtime::Address::loopback().host, port}}, 200 * kMillisecond);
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

    void start(const Strings& options = {}) {
        Strings command{program("backstep-client"), "--validate", "--max-fps=8", "--window=520x640"};
        command.insert(command.end(), options.begin(), options.end());
        Strings environment = desktop->environment();
        environment.push_back("XDG_CONFIG_HOME=" + config.path());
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
    std::string window;
};

TEST_F(FromTheMenu, APlayerIsRefusedThenJoinsResizesLeavesAndQuits) {
    Process server({program("backstep-server"), "--password=sesame"});
    server.wait_for_log("listening on");
    start();
    type(0, "Ada");
    click(kLeftButtons, kServerRow);
    player->wait_for_log("needs a password");
    desktop->xdotool({"mousemove", "1", "1"});
    type(1, "sesame");
    click(kLeftButtons, kServerRow);
    server.wait_for_log("Ada");
    ASSERT_TRUE(shows_match());

    desktop->xdotool({"windowsize", window, "1000", "600"});
    ASSERT_TRUE(shows_match(1000));
    desktop->xdotool({"keydown", "Tab"});
    ASSERT_TRUE(shows(kScoreboard, arena::kTeamColours[0]));
    desktop->xdotool({"keyup", "Tab", "key", "F11"});
    ASSERT_TRUE(shows_match(1280));
    desktop->xdotool({"key", "F11"});
    ASSERT_TRUE(shows_match(1000));

    desktop->xdotool({"windowfocus", "--sync", window, "key", "Escape"});
    click(kMatchMenu, kButton, 1);  // Leave the match
    server.wait_for_log("Ada left");
    ASSERT_TRUE(shows(kRightButtons, kHostButton));
    click(kRightButtons, kButton);  // Quit
    expect_clean_exit();
    EXPECT_EQ(saved(), (client::Preferences{.name = "Ada", .address = "127.0.0.1:27850"})) << "and no option";
}

TEST_F(FromTheMenu, ASettingActsAtOnceAndPracticeIsPrivateAndItsCrashIsExplained) {
    client::save_preferences(config.file("backstep/settings.json"), {}, {.name = "Zoë", .bots = 1});
    start();
    click(kLeftButtons, kButton);  // Settings
    ASSERT_TRUE(shows(kRightButtons, kHostButton, false));
    click(kLastOptions, kWell, 2);
    ASSERT_TRUE(eventually([&] { return saved().graphics.quality == "high"; }));
    desktop->xdotool({"key", "Escape"});
    click(kLeftButtons, kPlayButton);
    const auto port = static_cast<std::uint16_t>(std::stoi(player->wait_for_log("listening on 127.0.0.1:")));
    player->wait_for_log("Zoë");
    ASSERT_TRUE(shows_match());
    ASSERT_TRUE(eventually([&] { return !servers_on(port).empty(); }));

    const std::string id = std::to_string(player->id());
    kill(std::stoi(read_file("/proc/" + id + "/task/" + id + "/children")), SIGKILL);
    player->wait_for_log("the server has stopped: Killed");
    ASSERT_TRUE(shows(kRightButtons, kHostButton));
    desktop->ask_to_close(window);
    expect_clean_exit();
    EXPECT_THAT(player->err(), HasSubstr("at high quality"));
}

TEST_F(FromTheMenu, AHostIsToldOfATakenPortAndItsServerDiesWithIt) {
    start({"--name=Ada", "--password=sesame"});
    {
        const runtime::UdpSocket squatter({0, runtime::kDefaultPort});
        click(kRightButtons, kHostButton);
        EXPECT_THAT(player->wait_for_log("the server did not start: "), HasSubstr("27850"));
    }
    desktop->xdotool({"mousemove", "1", "1"});
    click(kRightButtons, kHostButton);
    ASSERT_TRUE(shows_match());
    std::vector<runtime::FoundServer> found;
    ASSERT_TRUE(eventually([&] { return !(found = servers_on()).empty(); }));
    EXPECT_EQ(found[0].listing.name, "Ada's match");
    EXPECT_TRUE(found[0].listing.needs_password);

    player->signal(SIGKILL);
    EXPECT_TRUE(eventually([] { return servers_on().empty(); }));
}

}  // namespace
}  // namespace backstep::testing
