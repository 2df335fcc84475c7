// The real client, in real windows, against the real server.
#include <backstep/math.hpp>

#include <gmock/gmock.h>
#include <stb_image.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <fstream>

#include "client/desktop.hpp"
#include "device/instance.hpp"
#include "inspect/recorded_match.hpp"
#include "overlay/palette.hpp"
#include "render/resources.hpp"

namespace backstep::testing {
namespace {

using Json = nlohmann::json;
using Strings = std::vector<std::string>;
using ::testing::HasSubstr;

constexpr int kWidth = 600;
constexpr int kHeight = 320;

struct Screenshot {
    int width = 0;
    int height = 0;
    std::vector<std::uint32_t> pixels;  ///< 0xRRGGBB.

    explicit Screenshot(const std::string& path) {
        stbi_uc* rgb = stbi_load(path.c_str(), &width, &height, nullptr, 3);
        if (rgb == nullptr) throw std::runtime_error(path + " is not a picture");
        for (int i = 0; i < 3 * width * height; i += 3) {
            pixels.push_back(static_cast<std::uint32_t>(rgb[i] << 16 | rgb[i + 1] << 8 | rgb[i + 2]));
        }
        stbi_image_free(rgb);
    }

    [[nodiscard]] std::ptrdiff_t count(std::uint32_t colour) const {
        return std::count(pixels.begin(), pixels.end(), colour);
    }
    /// How much of the lower left quarter is green. Without a scene, the backdrop there is blue and white.
    [[nodiscard]] double grass_share() const {
        int green = 0;
        for (int y = height / 2; y < height; ++y) {
            for (int x = 0; x < width / 4; ++x) {
                const std::uint32_t pixel = *(pixels.begin() + y * width + x);
                green += (pixel >> 8U & 0xFFU) > std::max(pixel >> 16U, pixel & 0xFFU) + 20 ? 1 : 0;
            }
        }
        return green / (width * height / 8.0);
    }
};

/// A validated client whose window has its top left corner at (`left`, 0).
class Player {
public:
    Player(const Desktop& desktop, const ServerProcess& server, const std::string& name, int left,
           const Strings& options = {})
        : desktop_(desktop), left_(left), process_(command(server, name, options), desktop.environment()) {
        process_.wait_for_log("joined");
        window_ = desktop.find_window("Backstep.*" + name);
        desktop.xdotool({"windowmove", window_, std::to_string(left), "0"});
    }

    [[nodiscard]] Process& process() { return process_; }
    [[nodiscard]] const std::string& window() const { return window_; }
    [[nodiscard]] Json summary() const { return Json::parse(read_file(files_.file("summary.json"))); }
    [[nodiscard]] Screenshot screenshot() const { return Screenshot(files_.file("exit.png")); }

    /// Waits until this many more ticks are confirmed.
    [[nodiscard]] bool plays_on(int ticks) const {
        const auto confirmed = [&] {
            const std::string log = read_file(files_.file("hashes"));
            return std::count(log.begin(), log.end(), '\n');
        };
        const auto target = confirmed() + ticks;
        return eventually([&] { return confirmed() >= target; });
    }
    /// Waits until the button that injects a desync is, or is not, at the top right of a window this wide.
    [[nodiscard]] bool shows_button(int width, bool shown = true) const {
        return eventually([&] {
            return (desktop_.pixel(left_ + width - kButtonFromRight, kButtonY) ==
                    client::palette::kInjectButton) == shown;
        });
    }
    void click_button(int width) const {
        desktop_.xdotool({"mousemove", std::to_string(left_ + width - kButtonFromRight),
                          std::to_string(kButtonY), "click", "1"});
    }
    /// Where the column `x` of the window first has this colour, from the top; or -1.
    [[nodiscard]] int find_in_column(int x, std::uint32_t colour) const {
        const std::vector<std::uint32_t> column = desktop_.column(left_ + x, kHeight);
        const auto found = std::find(column.begin(), column.end(), colour);
        return found == column.end() ? -1 : static_cast<int>(found - column.begin());
    }
    [[nodiscard]] bool shows(int x, std::uint32_t colour, bool shown = true) const {
        return eventually([&] { return (find_in_column(x, colour) >= 0) == shown; });
    }

private:
    static constexpr int kButtonFromRight = 60;
    static constexpr int kButtonY = 12;  // above its label

    [[nodiscard]] Strings command(const ServerProcess& server, const std::string& name,
                                  const Strings& options) const {
        Strings all{program("backstep-client"),
                    server.address(),
                    "--name=" + name,
                    "--validate",
                    "--max-fps=10",
                    "--window=" + std::to_string(kWidth) + 'x' + std::to_string(kHeight),
                    "--report-dir=" + files_.path(),
                    "--summary=" + files_.file("summary.json"),
                    "--hash-log=" + files_.file("hashes"),
                    "--screenshot=" + files_.file("exit.png")};
        all.insert(all.end(), options.begin(), options.end());
        return all;
    }

    const Desktop& desktop_;
    int left_;
    TempDir files_;
    Process process_;
    std::string window_;
};

void expect_clean_exit(Process& client) {
    EXPECT_EQ(client.wait(), 0) << client.err();
    EXPECT_THAT(client.err(), HasSubstr("validation layers reported nothing"));
}

void expect_one_line(const Strings& options, const Strings& environment, int status,
                     const std::string& words) {
    Strings command{program("backstep-client")};
    command.insert(command.end(), options.begin(), options.end());
    Process client(command, environment);
    EXPECT_EQ(client.wait(), status);
    const std::string said = client.err();
    EXPECT_THAT(said, HasSubstr(words));
    EXPECT_EQ(std::count(said.begin(), said.end(), '\n'), 1) << said;
}

class OnADesktop : public ::testing::Test {
protected:
    void SetUp() override {
        if (!Desktop::available()) {
            ASSERT_EQ(std::getenv("CI"), nullptr) << "Xvfb and xdotool must be installed";
            GTEST_SKIP() << "Xvfb or xdotool is not installed";
        }
        desktop = std::make_unique<Desktop>();
        server = std::make_unique<ServerProcess>(Strings{"--summary", files.file("server.json")});
    }

    [[nodiscard]] Strings environment_with(const Strings& more) const {
        Strings all = desktop->environment();
        all.insert(all.end(), more.begin(), more.end());
        return all;
    }

    /// Stops the server, and gives its summary of each player by name.
    [[nodiscard]] Json players_on_server() const {
        EXPECT_EQ(server->stop(), 0);
        const Json summary = Json::parse(read_file(files.file("server.json")));
        Json players = Json::object();
        for (const Json& player : summary.at("players"))
            players[player.at("name").get<std::string>()] = player;
        return players;
    }

    TempDir files;
    std::unique_ptr<Desktop> desktop;
    std::unique_ptr<ServerProcess> server;
};

Vec2 ground_position(const Json& position) {
    return {position.at(0).get<float>(), position.at(2).get<float>()};
}

TEST_F(OnADesktop, AKeyMovesItsPlayerOnTheServerAndTheButtonDesyncsItsClient) {
    Player ada(*desktop, *server, "ada", 0);
    Player bob(*desktop, *server, "bob%s%n##x", kWidth + 20);
    ASSERT_TRUE(ada.shows_button(kWidth));
    ASSERT_TRUE(bob.shows_button(kWidth));
    ASSERT_TRUE(ada.plays_on(30));

    // Events arrive in order, so once the click has acted the key is known to be down.
    desktop->xdotool({"windowfocus", "--sync", ada.window(), "keydown", "s"});
    ada.click_button(kWidth);
    ada.process().wait_for_log("repaired in");
    ASSERT_TRUE(ada.plays_on(90));
    desktop->xdotool({"keyup", "s"});

    desktop->ask_to_close(ada.window());
    expect_clean_exit(ada.process());
    bob.process().signal(SIGTERM);
    expect_clean_exit(bob.process());

    const Json players = players_on_server();
    const Vec2 ada_start = ground_position(players.at("ada").at("start_position"));
    const Vec2 ada_end = ground_position(players.at("ada").at("position"));
    EXPECT_GT(glm::dot(ada_end - ada_start, glm::normalize(ada_start)), 2)
        << "backwards is away from the centre";
    const Json& other = players.at("bob%s%n##x");
    EXPECT_LT(
        glm::distance(ground_position(other.at("position")), ground_position(other.at("start_position"))),
        0.05F);

    const Json summary = ada.summary();
    ASSERT_EQ(summary.at("injected").size(), 1U);
    ASSERT_EQ(summary.at("desyncs").size(), 1U);
    EXPECT_EQ(summary.at("desyncs").at(0).at("tick"), summary.at("injected").at(0).at("tick"));
    EXPECT_EQ(bob.summary().at("desyncs").size(), 0U);

    // Both have the colour in their legend, and only one in the graph.
    EXPECT_GT(ada.screenshot().count(client::palette::kDesync),
              bob.screenshot().count(client::palette::kDesync) + 150);
    EXPECT_GT(bob.screenshot().grass_share(), 0.3);
}

TEST_F(OnADesktop, TwoOnACouchGetReadyChatVoteAndPlayTheNextMatch) {
    using namespace client::palette;
    constexpr int kBesideTheCard = 40;
    constexpr int kVoteRows = 350;
    server = std::make_unique<ServerProcess>(Strings{"--scene=arena", "--scene=pyramids", "--scene=tabletop",
                                                     "--wait-for-players=2", "--match-seconds=1",
                                                     "--result-seconds=4", "--ready-seconds=600"});
    Player ada(*desktop, *server, "ada", 0, {"--players=2"});
    ASSERT_TRUE(ada.shows_button(kWidth));
    desktop->xdotool({"windowfocus", "--sync", ada.window(), "key", "F1"});
    ASSERT_TRUE(ada.shows_button(kWidth, false));

    desktop->xdotool({"key", "Return"});
    ASSERT_TRUE(ada.shows(kBesideTheCard, kTextBox));
    ASSERT_TRUE(ada.plays_on(30));
    desktop->xdotool({"type", "raw%s"});
    desktop->xdotool({"key", "Return"});
    ASSERT_TRUE(ada.shows(kBesideTheCard, kTextBox, false));

    desktop->xdotool({"key", "r"});
    ASSERT_TRUE(ada.shows(kVoteRows, kControl));
    desktop->xdotool({"key", "3"});
    ASSERT_TRUE(ada.shows(kVoteRows, kChosen));
    ASSERT_TRUE(ada.shows(kVoteRows, kChosen, false));
    ASSERT_TRUE(ada.plays_on(30));
    desktop->ask_to_close(ada.window());
    expect_clean_exit(ada.process());
    EXPECT_THAT(server->err(), HasSubstr("ada 2"));
    EXPECT_THAT(server->err(), HasSubstr("match 2 in tabletop"));
    EXPECT_EQ(ada.summary().at("matches"), 2);
    EXPECT_EQ(ada.summary().at("chat").at(0).at("text"), "raw%s");
}

TEST_F(OnADesktop, ClickingADesyncInTheListInspectsItAndMarksItsBody) {
    using namespace client::palette;
    constexpr int kLegend = 26;     // its dots, over the scene
    constexpr int kListEdge = 253;  // the stripe of each entry
    constexpr int kGraphs = 555;
    Player ada(*desktop, *server, "ada", 0, {"--inject-desync=30"});
    ada.process().wait_for_log("repaired in");
    ASSERT_TRUE(ada.shows(kGraphs, kMatch));
    ASSERT_TRUE(ada.shows(kLegend, kDesync, false)) << "a new desync is marked for a few seconds only";

    desktop->xdotool({"mousemove", "325", "45", "click", "1"});  // the list's tab
    ASSERT_TRUE(ada.shows(kListEdge, kDesync));
    const std::string entry = std::to_string(ada.find_in_column(kListEdge, kDesync) + 10);
    desktop->xdotool({"mousemove", "400", entry, "click", "1"});
    ASSERT_TRUE(ada.shows(kListEdge, kDesync, false));
    ASSERT_TRUE(eventually([&] { return desktop->pixel(270, 61) == kControl; }))
        << "the inspector's way back";
    EXPECT_TRUE(ada.shows(kLegend, kDesync));
    EXPECT_TRUE(ada.shows(kGraphs, kMatch, false));

    desktop->xdotool(
        {"mousemove", "270", "68", "click", "1", "windowfocus", "--sync", ada.window(), "key", "g"});
    EXPECT_TRUE(ada.shows(kGraphs, kMatch));
    EXPECT_TRUE(ada.shows(kLegend, kGhost));
    ada.process().signal(SIGTERM);
    expect_clean_exit(ada.process());
}

TEST_F(OnADesktop, TheWindowResizesHidesItsOverlayAndPlaysOnWhileMinimized) {
    Player ada(*desktop, *server, "ada", 0, {"--quality=high"});
    ASSERT_TRUE(ada.shows_button(kWidth));
    for (const int width : {800, 480}) {
        desktop->xdotool({"windowsize", ada.window(), std::to_string(width), "360"});
        ASSERT_TRUE(ada.shows_button(width)) << width;
    }
    desktop->xdotool({"windowfocus", "--sync", ada.window(), "key", "F1"});
    ASSERT_TRUE(ada.shows_button(480, false));
    desktop->xdotool({"key", "F1", "mousemove", "1000", "600"});
    ASSERT_TRUE(ada.shows_button(480));

    desktop->set_minimized(ada.window(), true);
    ASSERT_TRUE(ada.plays_on(60));
    desktop->xdotool({"windowsize", ada.window(), "700", "300"});
    desktop->set_minimized(ada.window(), false);
    ASSERT_TRUE(ada.shows_button(700));

    desktop->set_minimized(ada.window(), true);
    ada.process().signal(SIGINT);
    expect_clean_exit(ada.process());
    const Screenshot picture = ada.screenshot();
    EXPECT_EQ(std::pair(picture.width, picture.height), std::pair(700, 300));
    EXPECT_GT(picture.grass_share(), 0.3);
}

TEST_F(OnADesktop, AWindowThatIsBlockedForTenSecondsStaysConnectedAndInSync) {
    Player ada(*desktop, *server, "ada", 0, {"--autoplay", "--view=latest", "--no-vsync"});
    ASSERT_TRUE(ada.shows_button(kWidth));
    desktop->set_frozen(true);
    ASSERT_TRUE(ada.plays_on(10 * 60));
    // Only the window's thread acts on a signal, so this shows that it is blocked.
    ada.process().signal(SIGTERM);
    ASSERT_TRUE(ada.plays_on(60));
    desktop->set_frozen(false);
    expect_clean_exit(ada.process());

    EXPECT_EQ(ada.summary().at("snapshots_received"), 1) << "no repair and no rejoin";
    const Json on_server = players_on_server().at("ada");
    EXPECT_EQ(on_server.at("desyncs"), 0);
    EXPECT_GE(on_server.at("inputs"), 600);
    EXPECT_GT(on_server.at("hashes_checked"), 300);
}

TEST_F(OnADesktop, WithoutASoundCardItPlaysAndSaysNothingOfIt) {
    const std::string no_cards = files.file("alsa.conf");
    std::ofstream(no_cards) << '\n';
    const auto log_with = [&](const std::string& log_level) {
        Process client({program("backstep-client"), server->address(), "--autoplay", "--window=320x200",
                        "--max-fps=10", "--duration=0.3", "--report-dir=" + files.path()},
                       environment_with({"ALSOFT_DRIVERS=alsa", "ALSA_CONFIG_PATH=" + no_cards, log_level}));
        EXPECT_EQ(client.wait(), 0) << client.err();
        return client.err();
    };
    const auto complains = ::testing::ContainsRegex("ALSA|AL lib|ALSOFT");
    EXPECT_THAT(log_with("ALSOFT_LOGLEVEL"), ::testing::Not(complains));
    EXPECT_THAT(log_with("ALSOFT_LOGLEVEL=1"), complains) << "unless asked to";
}

TEST_F(OnADesktop, AReplayIsSteppedThroughExactlyOrElseFromItsPoseTrack) {
    for (const auto& [revision, source] :
         {std::pair(arena::kSimulationRevision, "simulated again, exact"),
          std::pair(arena::kSimulationRevision + 1, "from the pose track")}) {
        const std::string path = files.file("match.replay");
        std::ofstream(path, std::ios::binary)
            << inspect::RecordedMatch({.ticks = 90, .revision = revision}).text();
        Process viewer({program("backstep-client"), "--replay", path, "--validate", "--max-fps=10",
                        "--window=480x320", "--screenshot=" + files.file("exit.png")},
                       desktop->environment());
        const std::string window = desktop->find_window("Backstep.*match.replay");
        // Keys that arrive within one frame have no order, so each waits until the knob has moved.
        const auto knob_is_at = [&](int x) {
            return eventually([&] { return desktop->pixel(x, 270) == client::palette::kText; });
        };
        desktop->xdotool({"windowmove", window, "0", "0", "windowfocus", "--sync", window, "key", "End"});
        ASSERT_TRUE(knob_is_at(472));
        desktop->xdotool({"key", "--repeat", "10", "comma"});
        ASSERT_TRUE(knob_is_at(412));
        viewer.signal(SIGTERM);
        expect_clean_exit(viewer);
        EXPECT_THAT(viewer.err(), HasSubstr(std::string("left the replay at tick 80, ") + source));
        EXPECT_GT(Screenshot(files.file("exit.png")).grass_share(), 0.1);
    }
}

TEST_F(OnADesktop, AValidationMessageFailsTheRun) {
    // The layer's advice on best practices objects to any small program, for its small allocations.
    Process client({program("backstep-client"), server->address(), "--validate", "--window=320x200",
                    "--duration=0.1", "--report-dir=" + files.path()},
                   environment_with({"VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_BEST_PRACTICES_EXT"}));
    EXPECT_EQ(client.wait(), 1);
    EXPECT_THAT(client.err(), HasSubstr("validation: "));
    EXPECT_THAT(client.err(), ::testing::ContainsRegex("validation layers reported [0-9]+ message"));
}

TEST_F(OnADesktop, WhatIsMissingIsSaidInOneLineBeforeConnecting) {
    const std::string address = server->address();
    const std::string nothing = files.file("nothing");
    expect_one_line({address}, {"DISPLAY", "WAYLAND_DISPLAY"}, 1, "cannot open a display");
    expect_one_line({address},
                    environment_with({"VK_ICD_FILENAMES=" + nothing, "VK_DRIVER_FILES=" + nothing}), 1,
                    "no Vulkan driver");
    expect_one_line({address, "--validate"}, environment_with({"VK_LAYER_PATH=" + nothing}), 1,
                    "install vulkan-validationlayers");
    expect_one_line({address, "--gpu=abacus"}, desktop->environment(), 2,
                    "no graphics device is called 'abacus', only: ");
    expect_one_line({address, "--screenshot", nothing + "/exit.png"}, desktop->environment(), 2,
                    "cannot write");
    EXPECT_EQ(players_on_server().size(), 0U);
}

TEST_F(OnADesktop, ValidationCatchesAMissingBarrier) {
    client::ValidationLog log;
    const client::Instance instance({}, &log);
    const client::Device device(instance.get(), VK_NULL_HANDLE);
    const client::Buffer buffer(device, 64, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    const auto fill = [&](int times) {
        device.run_now([&](VkCommandBuffer commands) {
            for (int i = 0; i < times; ++i) vkCmdFillBuffer(commands, buffer.get(), 0, 64, 0);
        });
    };
    fill(1);
    EXPECT_EQ(log.messages, 0);
    fill(2);
    EXPECT_GT(log.messages, 0);
}

TEST(ClientOptions, AMistypedSettingsFileIsNamedWithItsLine) {
    const TempDir config;
    std::filesystem::create_directory(config.file("backstep"));
    const std::string path = config.write("backstep/settings.json", "{\n\"bots\": 3,\n}");
    Process client({program("backstep-client"), "127.0.0.1"},
                   {"DISPLAY", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME=" + config.path()});
    EXPECT_EQ(client.wait(), 1);
    EXPECT_THAT(client.err(), ::testing::AllOf(HasSubstr(path), HasSubstr("line 3")));
}

TEST(ClientOptions, AWrongValueIsOneLineAndStatusTwo) {
    const Strings no_display{"DISPLAY", "WAYLAND_DISPLAY"};
    for (const char* size : {"1280", "0x0", "640x", "640x480x2", "-640x480", "99999x480"}) {
        expect_one_line({std::string("--window=") + size}, no_display, 2, "--window takes a size");
    }
    expect_one_line({"--view=next"}, no_display, 2, "--view takes");
    expect_one_line({"--volume=101"}, no_display, 2, "--volume");
    expect_one_line({"--quality=best"}, no_display, 2, "--quality takes");
    expect_one_line({"--players=5"}, no_display, 2, "--players");
    expect_one_line({"--players=2", "--spectate"}, no_display, 2, "does not go with --spectate");
    expect_one_line({"--borderless"}, no_display, 2, "--borderless");
    const std::string no_recording = program("backstep-client");
    expect_one_line({"--replay", no_recording}, no_display, 2, no_recording);
    expect_one_line({"--replay", no_recording, "--autoplay"}, no_display, 2, "does not go with --autoplay");
    expect_one_line({"--replay", no_recording, "--screenshot", no_recording}, no_display, 2,
                    "is the same file as --replay");
}

}  // namespace
}  // namespace backstep::testing
