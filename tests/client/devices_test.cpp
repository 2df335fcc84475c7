// The real client with graphics devices that fail, and a gamepad that is new. See fake_devices.cpp.
#include <nlohmann/json.hpp>

#include "client/from_the_menu.hpp"

namespace backstep::testing {
namespace {

using ::testing::Not;

class WithFakeDevices : public FromTheMenu {
protected:
    void start_with(const std::string& device, const Strings& options = {}, Strings variables = {}) {
        std::ignore = devices.write(device, "");
        variables.insert(
            variables.end(),
            {"LD_PRELOAD=" FAKE_DEVICES_LIBRARY, "LD_LIBRARY_PATH=" FAKE_DEVICES_FOLDER,
             "FAKE_DEVICES=" + devices.path(), "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"});
        start(options, variables);
    }

    TempDir devices;
};

TEST_F(WithFakeDevices, ABrokenGpuGivesWayToTheNextUnlessItWasAskedFor) {
    start_with("broken-gpu");
    EXPECT_THAT(player->wait_for_log("the driver did not start. Drawing at"), Not(HasSubstr("Broken")));
    EXPECT_TRUE(shows(kRightButtons, kHostButton));
    desktop->ask_to_close(window);
    expect_clean_exit();

    const std::string picture = devices.write("good.png", "an earlier picture");
    Process insistent({program("backstep-client"), "--gpu=broken", "--screenshot", picture}, environment);
    EXPECT_EQ(insistent.wait(), 1);
    EXPECT_THAT(insistent.err(), HasSubstr("the driver did not start"));
    EXPECT_EQ(read_file(picture), "an earlier picture");
}

TEST_F(WithFakeDevices, AChoiceThatFailsIsUndoneAndNotSaved) {
    start_with("no-msaa");
    click(kLeftButtons, kButton);  // Settings
    ASSERT_TRUE(shows(kRightButtons, kHostButton, false));
    click(kLastOptions, kWell, 2);
    player->wait_for_log("does not work, and is undone");
    desktop->xdotool({"key", "Escape"});
    EXPECT_TRUE(shows(kRightButtons, kHostButton));
    desktop->ask_to_close(window);
    expect_clean_exit();
    EXPECT_EQ(saved().graphics.quality, "auto");
}

TEST_F(WithFakeDevices, ASavedChoiceThatNowFailsStillLeadsToTheMenu) {
    client::save_preferences(config.file("backstep/settings.json"), {}, {.graphics = {.quality = "high"}});
    start_with("no-msaa");
    player->wait_for_log("Drawing at low quality");
    EXPECT_TRUE(shows(kRightButtons, kHostButton));
}

TEST_F(WithFakeDevices, AHostsMatchOutlastsALostDevice) {
    start_with("nothing");
    click(kRightButtons, kHostButton);
    ASSERT_TRUE(shows_match());
    const std::string lost = devices.write("lost", "");
    player->wait_for_log("starting the renderer again");
    EXPECT_EQ(run_to_end({program("backstep"), "bot", "127.0.0.1", "--duration=3"}).status, 0);

    desktop->xdotool({"windowsize", window, "1000", "600"});
    std::filesystem::remove(lost);
    EXPECT_TRUE(shows_match(1000));
    EXPECT_THAT(player->err(), Not(HasSubstr("player left")));
    EXPECT_EQ(player->stop(), 0) << player->err();
}

TEST_F(WithFakeDevices, AnUnknownGamepadIsMentionedAndWorksOnceItHasAMapping) {
    start_with("event0");
    EXPECT_THAT(player->wait_for_log("The gamepad 'New Pad' has no mapping"),
                HasSubstr("gamecontrollerdb.txt"));

    // As SDL writes it, with a checksum in the GUID.
    const std::string mapping =
        "0300abcd341200007856000001000000,New Pad,a:b0,leftx:a0,lefty:a1,platform:Linux,";
    const std::string as_saved = "\xEF\xBB\xBF  " + mapping + "\r\n# mine\r\n";
    for (const std::string& source : {"SDL_GAMECONTROLLERCONFIG=" + mapping,
                                      "SDL_GAMECONTROLLERCONFIG_FILE=" + devices.write("db", as_saved),
                                      "XDG_CONFIG_HOME=" + devices.path()}) {
        if (source.starts_with("XDG")) {
            std::filesystem::create_directory(devices.file("backstep"));
            std::ignore = devices.write("backstep/gamecontrollerdb.txt", as_saved);
        }
        ServerProcess server({"--summary", devices.file("server.json")});
        player.reset();
        start_with("event0", {server.address(), "--duration=3"}, {source});
        expect_clean_exit();
        EXPECT_THAT(player->err(), Not(HasSubstr("mapping")));
        ASSERT_EQ(server.stop(), 0);
        const auto summary =
            nlohmann::json::parse(read_file(devices.file("server.json"))).at("players").at(0);
        EXPECT_GT(summary.at("position").at(0), summary.at("start_position").at(0).get<double>() + 1)
            << source;
    }
}

}  // namespace
}  // namespace backstep::testing
