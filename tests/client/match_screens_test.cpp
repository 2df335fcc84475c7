// The chat, the scoreboard, the phases of a match and its menu, read and clicked without a window or a
// network.
#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include "client/gui_bench.hpp"
#include "hud/hud.hpp"
#include "hud/match_phase.hpp"
#include "hud/scoreboard.hpp"
#include "menu/match_menu.hpp"
#include "support/process.hpp"

namespace backstep::testing {
namespace {

using namespace client;
using runtime::AdminRequest;
using ::testing::ElementsAre;

/// A format that would crash, and ImGui's marks for hidden text and for ids.
const std::string kAwkward = "A%s%n##b###c";

ClientStatus three_players() {
    ClientStatus status{.playing = true,
                        .tick_rate = 60,
                        .self = 0,
                        .names = {"Ada", kAwkward, "Cy", "bot 1"},
                        .own_key = "ours",
                        .locals = {0}};
    status.links = {PlayerLink{20}, PlayerLink{30}, PlayerLink{310, 0.08F}};
    return status;
}

/// Into the text box that has the keyboard.
void type_and_enter(GuiBench& gui, const std::string& text) {
    ImGuiIO& io = ImGui::GetIO();
    io.KeyMap[ImGuiKey_Enter] = GLFW_KEY_ENTER;
    gui.settle();
    io.AddInputCharactersUTF8(text.c_str());
    for (const bool down : {false, true, false}) {
        io.KeysDown[GLFW_KEY_ENTER] = down;
        gui.settle();
    }
}

class Chat : public ::testing::Test {
protected:
    ChatBox chat;
    Micros now = kSecond;
    bool has_room = true;
    std::vector<std::string> said;
    GuiBench gui{[this](const Fonts& fonts) {
        chat.draw(
            [this](std::string_view line) {
                if (has_room) said.emplace_back(line);
                return has_room;
            },
            now, {1280, 720}, fonts);
    }};
};

TEST_F(Chat, LinesStayPlainTextFadeAndComeBackWhileItIsOpen) {
    chat.add({.name = kAwkward, .text = "hello " + kAwkward}, now);
    now += ChatBox::kLineTime / 2;
    chat.add({.name = "Cy", .to_all = false, .text = "psst"}, now);
    EXPECT_TRUE(gui.shows(kAwkward + ": hello " + kAwkward + " Cy (private): psst"));
    now += ChatBox::kLineTime / 2;
    EXPECT_FALSE(gui.shows("hello"));
    EXPECT_TRUE(gui.shows("psst"));
    chat.open();
    EXPECT_TRUE(gui.shows("hello"));
}

TEST_F(Chat, AFullHistoryOpensAtItsNewestLine) {
    for (std::size_t i = 0; i < 2 * ChatBox::kMaxLines; ++i)
        chat.add({.name = "p" + std::to_string(i), .text = "hi"}, now);
    EXPECT_EQ(chat.speakers().size(), ChatBox::kMaxLines);
    chat.open();
    gui.settle();
    EXPECT_TRUE(gui.shows("p399: hi"));
}

TEST_F(Chat, EnterSendsTheLineWhichIsKeptUntilThereIsRoom) {
    has_room = false;
    chat.open();
    type_and_enter(gui, " Zoë: 100%s ");
    EXPECT_TRUE(chat.typing());
    has_room = true;
    type_and_enter(gui, "");
    EXPECT_FALSE(chat.typing());
    chat.open();
    type_and_enter(gui, "  ");
    EXPECT_FALSE(chat.typing());
    EXPECT_THAT(said, ElementsAre("Zoë: 100%s"));
}

TEST(Scoreboard, ShowsAllOfAFullServerOrElseOursAndThoseWhoLag) {
    ClientStatus status{.locals = {250}};
    for (std::size_t slot = 0; slot < kMaxPlayers; ++slot)
        status.names[slot] = "p" + std::to_string(slot) + ';';
    status.links[255] = {300};
    Vec2 size(832, 720);
    std::optional<PlayerSlot> clicked;
    GuiBench gui([&](const Fonts& fonts) {
        if (const auto player = draw_scoreboard({}, {}, status, {"p7;"}, size, fonts)) clicked = player;
    });
    std::string all;
    for (const std::string& name : status.names) all += name + (name == "p7;" ? "muted" : "");
    EXPECT_TRUE(gui.shows(all + "lags"));
    gui.click("p250;");
    EXPECT_EQ(clicked, std::nullopt);
    gui.click("p254;");
    EXPECT_EQ(clicked, 254);
    size = {400, 300};
    EXPECT_TRUE(gui.shows("and 218 more p250; p255; lags p0;"));
}

TEST(Hud, InACrowdTheNearestAndWeHaveNames) {
    SceneView view;
    netcode::Roster roster;
    for (PlayerSlot slot = 0; slot < kMaxPlayers; ++slot) {
        roster[slot] = "p" + std::to_string(slot) + ';';
        view.bodies.push_back(
            {.id = slot, .style = BodyStyle::avatar, .player = slot, .position_m = {0, 5, 300 - slot}});
    }
    GuiBench gui([&](const Fonts& fonts) {
        draw_hud({.client = {}, .view = view, .camera = {}, .roster = roster, .self = 0}, {{800, 720}},
                 fonts);
    });
    EXPECT_TRUE(gui.shows("p254; p255; p0;"));
    EXPECT_FALSE(gui.shows("p100;"));
}

TEST(MatchPhases, EachSaysWhatGoesOnAndWhatToPress) {
    ClientStatus status = three_players();
    PhaseViewer viewer;
    GuiBench gui([&](const Fonts& fonts) { draw_match_phase(status, viewer, {832, 720}, fonts); });
    status.match = {.phase = MatchPhase::waiting, .players_needed = 1};
    status.match.ready.add(1);
    EXPECT_TRUE(gui.shows("1 more player must join Ready: " + kAwkward + " Not ready: Ada, Cy Press R"));
    status.match.ready.add(0);
    viewer.gamepad = true;
    EXPECT_TRUE(gui.shows("You are ready; pad left"));

    status.tick = 600;
    status.match = {.ends_at = 600 + 60 * 75};
    EXPECT_TRUE(gui.shows("Ends in 1:15"));
    status.match.phase = MatchPhase::paused;
    EXPECT_TRUE(gui.shows("Paused"));

    status.scenes = {"arena", kAwkward};
    status.match = {
        .phase = MatchPhase::ended, .ends_at = 900, .result = kAwkward + " wins", .votes = {1, 2}};
    EXPECT_TRUE(gui.shows(kAwkward + " wins 1 vote 1 arena 2 votes 2 " + kAwkward));
    EXPECT_TRUE(gui.shows("Next match in 0:05"));
    status.scenes.resize(kMaxScenes, "far");
    status.match.votes.resize(kMaxScenes);
    viewer.vote = kMaxScenes - 1;
    EXPECT_TRUE(gui.shows("wins 0 votes 1 far Vote"));

    status.playing = false;
    status.loaded_share = 0.4F;
    EXPECT_TRUE(gui.shows("Loading 40%"));
}

class InTheMatchMenu : public ::testing::Test {
protected:
    InTheMatchMenu() { menu.escape(); }

    runtime::AdminReply answer(const AdminRequest& request) {
        if (request.action == AdminRequest::Action::players) {
            return {true,
                    "",
                    {{"Ada", 0, false, false, 1, "ours", "127.0.0.1"},
                     {"twin", 1, false, false, 2, "ours", "192.0.2.1"},
                     {"local", kNoSlot, false, false, 3, "other", "127.0.0.1"},
                     {"bot 1", 3, true},
                     {kAwkward, 2, false, false, 4, "theirs", "192.0.2.2"}}};
        }
        if (request.argument == "attic") throw std::runtime_error("no server answers");
        constexpr std::array kNames{"", "kick", "ban",   "unban",  "",     "",
                                    "", "say",  "pause", "resume", "scene"};
        return {true, std::string("Did ") + kNames.at(static_cast<std::size_t>(request.action)) + " (" +
                          request.argument + ')'};
    }
    [[nodiscard]] bool comes(const std::string& words) {
        return eventually([&] { return gui.shows(words); });
    }

    ClientStatus status = three_players();
    ChatBox chat;
    Wishes wishes{{Picks{{0}}, Picks{{0}}}};
    Preferences preferences;
    const ClientDefinition definition;
    const std::vector<JoinChoice> offered{{"team", {"any", "blue", "orange"}}};
    HostPage host{[this](const AdminRequest& request) { return answer(request); }, {"park", "attic"}};
    MatchMenu menu{Entry::hosted, definition, offered, &host};
    GuiBench gui{[this](const Fonts& fonts) {
        std::ignore = menu.draw({status, chat, wishes, preferences, {}}, {1280, 720}, fonts);
    }};
};

TEST_F(InTheMatchMenu, EachPlayerChangesAChoiceAndTheFirstOnesIsRemembered) {
    status.locals = {0, 2};
    gui.click("Blue");
    gui.click("Orange Players");
    EXPECT_THAT(wishes.picks[0].options, ElementsAre(1));
    EXPECT_THAT(wishes.picks[1].options, ElementsAre(2));
    EXPECT_EQ(preferences.choices.at("team"), "blue");
}

TEST_F(InTheMatchMenu, WhoeverChatsOrLagsComesFirstAndCanBeMuted) {
    chat.add({.name = "onlooker", .text = "boo"}, 0);
    gui.click("Players");
    EXPECT_TRUE(gui.shows("onlooker not playing Mute Cy lags: 310 ms, 8% late Mute Ada 20 ms " + kAwkward +
                          " 30 ms Mute"));
    gui.click("Mute Cy");
    gui.click("Mute bot 1");
    EXPECT_THAT(wishes.muted, ElementsAre(kAwkward, "onlooker"));
    gui.click("Unmute bot 1");
    EXPECT_THAT(wishes.muted, ElementsAre("onlooker"));
}

TEST_F(InTheMatchMenu, AVoteIsOfferedIfThereIsOneAndCanBeTakenBack) {
    EXPECT_FALSE(gui.shows("Vote"));
    status.scenes = {"arena", kAwkward};
    status.match.votes = {0, 3};
    gui.click("Vote");
    gui.click(kAwkward + " (3)");
    EXPECT_EQ(wishes.vote, 1U);
    gui.click(kAwkward);
    EXPECT_EQ(wishes.vote, std::nullopt);
}

TEST_F(InTheMatchMenu, TheHostAsksItsServerAndCannotBanItself) {
    gui.click("Host");
    ASSERT_TRUE(
        comes("Ada you twin 2 ms Kick local watching, 3 ms Kick " + kAwkward + " 4 ms Kick Ban bot 1 bot"));
    gui.click("Kick local");
    EXPECT_TRUE(comes("Did kick (twin)"));
    gui.click("Ban");
    gui.click("Sure?");
    EXPECT_TRUE(comes("Did ban (" + kAwkward + ')'));
    gui.click("Unban");
    EXPECT_TRUE(comes("Did unban (" + kAwkward + ')'));

    gui.click("to all");
    type_and_enter(gui, "last round");
    EXPECT_TRUE(comes("Did say (last round)"));
    gui.click("Pause the match");
    EXPECT_TRUE(comes("Did pause"));
    status.match.phase = MatchPhase::paused;
    gui.click("Resume the match");
    EXPECT_TRUE(comes("Did resume"));
    gui.click("Park");
    EXPECT_TRUE(comes("Did scene (park)"));
    gui.click("Attic");
    EXPECT_TRUE(comes("No server answers"));
}

}  // namespace
}  // namespace backstep::testing
