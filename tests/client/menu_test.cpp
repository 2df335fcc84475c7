// The menus, the settings and the gamepad, without a window or a network.
#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "arena/client/client.hpp"
#include "arena/view.hpp"
#include "client/gui_bench.hpp"
#include "hud/scoreboard.hpp"
#include "input/bindings.hpp"
#include "inspect/recorded_match.hpp"
#include "menu/local_server.hpp"
#include "menu/main_menu.hpp"
#include "menu/match_menu.hpp"
#include "support/process.hpp"

namespace backstep::testing {
namespace {

using namespace client;
using ::testing::HasSubstr;

struct Pad : Gamepad {
    GLFWgamepadstate state{.axes = {0, 0, 0, 0, -1, -1}};
    ChosenKeys chosen;

    Commands frame() {
        update(&state);
        Commands commands;
        add_gamepad_commands(*this, KeyMap(arena::client_definition(), chosen), 0.1F, commands);
        return commands;
    }
};

TEST(Gamepad, SticksRestNearTheMiddleAndAHeldButtonActsOnce) {
    Pad pad;
    pad.state.axes[GLFW_GAMEPAD_AXIS_LEFT_X] = 0.15F;
    EXPECT_EQ(pad.frame().move, Vec2(0));
    EXPECT_FALSE(pad.touched());
    pad.state.axes[GLFW_GAMEPAD_AXIS_LEFT_X] = 0;
    pad.state.axes[GLFW_GAMEPAD_AXIS_LEFT_Y] = -0.6F;
    pad.state.axes[GLFW_GAMEPAD_AXIS_RIGHT_X] = 1;
    EXPECT_NEAR(pad.frame().move.y, 0.5F, 1e-5F) << "pushed away is ahead";
    EXPECT_GT(pad.frame().camera.turn_rad.x, 0);

    pad.state.buttons[GLFW_GAMEPAD_BUTTON_A] = GLFW_PRESS;
    Taps taps{};
    for (const float pull : {0.0F, 0.2F, 0.0F, 0.2F, -1.0F, 1.0F}) {
        pad.state.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = pull;
        std::ranges::transform(taps, pad.frame().taps, taps.begin(), std::plus());
    }
    EXPECT_EQ(taps, (Taps{1, 0, 2}));
    pad.update(nullptr);
    EXPECT_FALSE(pad.touched()) << "unplugged";
}

TEST(Gamepad, AReboundButtonActsAndTheOldOneDoesNot) {
    Pad pad;
    pad.chosen.buttons["action jump"] = "LB";
    pad.state.buttons[GLFW_GAMEPAD_BUTTON_A] = GLFW_PRESS;
    EXPECT_EQ(pad.frame().taps, Taps{});
    pad.state.buttons[GLFW_GAMEPAD_BUTTON_LEFT_BUMPER] = GLFW_PRESS;
    EXPECT_EQ(pad.frame().taps, Taps{1});
}

class InTheMenu : public ::testing::Test {
protected:
    using Choice = MainMenu::Choice;

    Preferences preferences;
    DeviceFacts graphics{{"Abacus", "Slide rule"}, "Abacus", "high"};
    std::optional<std::vector<runtime::FoundServer>> servers;
    const ClientDefinition definition = arena::client_definition();
    const std::vector<JoinChoice> offered{{"hat", {"none", "top%s##hat"}}};
    TempDir folder;
    MainMenu menu{arena::make_game()->identity(), definition, preferences, "", offered, folder.path()};
    Choice chosen = Choice::none;
    std::string watched;
    GuiBench gui{[this](const Fonts& fonts) {
        chosen = std::max(chosen, menu.draw({servers, graphics}, fonts));
        watched = std::max(watched, menu.recording());
    }};
};

TEST_F(InTheMenu, TheListSaysWhatKeepsUsOutAndAClickJoins) {
    EXPECT_TRUE(gui.shows("Looking for matches"));
    gui.click("Join", {0, 0});
    EXPECT_EQ(chosen, Choice::none);

    const GameIdentity ours = arena::make_game()->identity();
    const netcode::ServerListing den{.revision = ours.revision,
                                     .players = 2,
                                     .max_players = 16,
                                     .needs_password = true,
                                     .game = ours.name,
                                     .name = "den%s##x"};
    netcode::ServerListing attic = den;
    attic.name = "attic";
    ++attic.revision;
    servers = {{runtime::Address::loopback(4000), 0, attic}, {runtime::Address::loopback(4001), 0, den}};
    EXPECT_TRUE(gui.shows("another release"));
    EXPECT_TRUE(gui.shows("2/16 players, 0 ms needs a password"));
    menu.tell("the password is wrong");
    EXPECT_TRUE(gui.shows("The password is wrong"));
    gui.click("den%s##x");
    EXPECT_EQ(chosen, Choice::none) << "it asks for the password first";
    gui.click("Join Back");
    EXPECT_EQ(chosen, Choice::join);
    EXPECT_EQ(preferences.address, "127.0.0.1:4001");
    EXPECT_FALSE(gui.shows("password is wrong"));
}

TEST_F(InTheMenu, ASavedServerIsJoinedByItsKeyOrForgotten) {
    const std::string key(64, 'a');
    preferences.save_server("old name", "den:4000", key);
    preferences.save_server("the den", "den:4000/" + key, key);
    ASSERT_EQ(preferences.servers.size(), 1U);
    gui.click("the den");
    EXPECT_EQ(chosen, Choice::join);
    EXPECT_EQ(preferences.address, "den:4000/" + key);
    gui.click("Forget");
    EXPECT_TRUE(preferences.servers.empty());
}

TEST_F(InTheMenu, SettingsChangeThePreferences) {
    gui.click("City");
    gui.click("Settings");
    for (const char* words : {"Slide rule", "Low", "Full screen", "Snap", "144", "Back"}) gui.click(words);
    EXPECT_EQ(preferences, (Preferences{.scene = "city",
                                        .fullscreen = true,
                                        .graphics = {"low", "Slide rule"},
                                        .play = {.smoothing = false, .max_fps = 144}}));
    EXPECT_TRUE(gui.shows("Host a match"));
}

TEST_F(InTheMenu, AKeyIsReboundAndAllAreReset) {
    for (const char* words : {"Settings", "Invert", "Keys and buttons", "Space"}) gui.click(words);
    EXPECT_TRUE(gui.shows("Press a key or a mouse button for jump"));
    graphics.presses.key = GLFW_KEY_J;
    EXPECT_TRUE(gui.shows("Jump J"));
    EXPECT_EQ(preferences.controls, (ChosenKeys{.keys = {{"action jump", "J"}}}));
    EXPECT_EQ(preferences.look_factor(), Vec2(1, -1));
    gui.click("Reset all");
    EXPECT_TRUE(gui.shows("Jump Space"));
}

TEST_F(InTheMenu, ThePasswordPromptHasTheFocusAndEnterJoins) {
    menu.ask_for_password("the server needs a password");
    gui.settle();
    ImGui::GetIO().AddInputCharactersUTF8("sésame");
    gui.settle();
    EXPECT_EQ(chosen, Choice::none);
    ImGui::GetIO().KeyMap[ImGuiKey_Enter] = GLFW_KEY_ENTER;
    ImGui::GetIO().KeysDown[GLFW_KEY_ENTER] = true;
    gui.settle();
    EXPECT_EQ(chosen, Choice::join);
    EXPECT_EQ(menu.password(), "sésame");
}

TEST_F(InTheMenu, RecordingsAreListedAndAClickOpensOne) {
    const std::string path = folder.write("good%s.replay", inspect::RecordedMatch({.ticks = 120}).text());
    std::ignore = folder.write("bad.replay", "no");
    gui.click("Record");
    EXPECT_TRUE(preferences.record);
    gui.click("Recordings");
    EXPECT_TRUE(gui.shows("cannot be read"));
    EXPECT_TRUE(gui.shows("0:02"));
    gui.click("good%s.replay");
    EXPECT_EQ(chosen, Choice::watch);
    EXPECT_EQ(watched, path);
}

TEST_F(InTheMenu, TheSmallestWindowShowsEveryWayIn) {
    ImGui::GetIO().DisplaySize = {640, 360};
    menu.tell("the server has stopped");
    for (const char* words : {"Practice", "Host a match", "Join", "Settings", "Recordings", "Quit"})
        EXPECT_TRUE(gui.shows(words)) << words;
}

TEST_F(InTheMenu, TheGamesChoicesAndTheNumberOfPlayersAreRemembered) {
    gui.settle();
    EXPECT_EQ(preferences, Preferences());
    gui.click("Top%s##hat");
    EXPECT_EQ(preferences.choices.at("hat"), "top%s##hat");
    for (const char* words : {"1 player", "2 players", "3 players"}) gui.click(words);
    EXPECT_EQ(preferences.players, 4);
    gui.click("4 players");
    EXPECT_EQ(preferences.players, 1);
}

TEST_F(InTheMenu, AGamepadAloneStartsAMatch) {
    Pad pad;
    const auto press = [&](int button) {
        for (const int action : {GLFW_PRESS, GLFW_RELEASE}) {
            pad.state.buttons[button] = static_cast<unsigned char>(action);
            pad.frame();
            steer_gui(pad);
            gui.settle();
        }
    };
    gui.settle();
    press(GLFW_GAMEPAD_BUTTON_DPAD_RIGHT);
    EXPECT_EQ(chosen, Choice::none);
    press(GLFW_GAMEPAD_BUTTON_A);
    EXPECT_EQ(chosen, Choice::host);
}

TEST(Scoreboard, ListsEachTeamWithItsPlayersAndTheirPing) {
    ClientStatus status{.names = {"ada", "bob", "cy"}};
    status.links[2] = {48};
    SceneView view{.zones = {{}, {}}};
    view.set_data(arena::MatchView{.score = {3, 1}, .goals = {2, 1}});
    for (PlayerSlot slot = 0; slot < 3; ++slot)
        view.bodies.push_back(
            {.style = BodyStyle::avatar, .player = slot, .tag = static_cast<std::uint8_t>(slot % 2)});
    ClientDefinition definition = arena::client_definition();
    GuiBench gui([&](const Fonts& fonts) {
        draw_scoreboard(definition, view, status, {}, {1280, 720}, fonts);
    });
    EXPECT_TRUE(gui.shows("Blue 3 ada 2 goals cy 0 goals 48 ms Orange 1 bob 1 goal"));
    definition = {};
    EXPECT_TRUE(gui.shows("Players ada bob cy 48 ms"));
}

std::string failure_of(const std::string& path, const std::string& option) {
    try {
        LocalServer server(path, {"--bind=127.0.0.1", "--port=0", option}, "BACKSTEP_PASSWORD", "");
        std::ignore = eventually([&] {
            server.poll();
            return !server.address().empty();
        });
        return "none at " + server.address();
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

TEST(LocalServer, SaysWhereItListensOrElseWhyNot) {
    const std::string server = program("backstep-server");
    EXPECT_THAT(failure_of(server, "--bots=1"), ::testing::MatchesRegex("none at 127.0.0.1:[1-9][0-9]+"));
    EXPECT_THAT(failure_of(server, "--scene=nowhere"), ::testing::ContainsRegex("did not start: .*nowhere"));
    EXPECT_THAT(failure_of(server + "-not", "--bots=1"), HasSubstr("cannot run"));
}

}  // namespace
}  // namespace backstep::testing
