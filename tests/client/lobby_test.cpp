// Joining, practising and hosting, from the menu.
#include "client/from_the_menu.hpp"
#include "runtime/platform/udp_socket.hpp"
#include "runtime/transport/server_finder.hpp"

namespace backstep::testing {
namespace {

std::vector<runtime::FoundServer> servers_on(std::uint16_t port = runtime::kDefaultPort) {
    return runtime::find_servers({runtime::Address::loopback(port)}, 200 * kMillisecond);
}

TEST_F(FromTheMenu, APlayerIsRefusedThenJoinsResizesLeavesAndQuits) {
    Process server({program("backstep-server"), "--password=sesame"});
    server.wait_for_log("listening on");
    start();
    type(0, "Ada");
    click(kLeftButtons, kServerRow);
    ASSERT_TRUE(shows(kRightButtons, kHostButton, false));
    std::ignore = find(kBoxes, kTextBox);
    desktop->xdotool({"type", "wrong"});
    desktop->xdotool({"key", "Return"});
    player->wait_for_log("password is wrong");
    std::ignore = find(kBoxes, kTextBox);
    desktop->xdotool({"type", "sesame"});
    desktop->xdotool({"key", "Return"});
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
    click(kQuitInALowWindow, kButton);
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
        const runtime::UdpSocket squatter(runtime::Address::any_v4(runtime::kDefaultPort));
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
