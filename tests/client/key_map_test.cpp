// Which keys do what, and that the hints say so.
#include "input/key_map.hpp"

#include <gtest/gtest.h>

#include "app/player_view.hpp"
#include "arena/client/client.hpp"
#include "client/gui_bench.hpp"
#include "settings/preferences.hpp"
#include "support/temp_dir.hpp"

namespace backstep::client {
namespace {

constexpr InputDevice kKeyboard = InputDevice::keyboard;

KeyMap with_actions(std::vector<PlayerAction> actions) {
    return KeyMap({.actions = std::move(actions)});
}

TEST(KeyMap, ANameThatIsNoKeyOfTheGamesIsRefused) {
    EXPECT_EQ(with_actions({{"use", {"R", "Shift"}, {"LB"}}}).actions()[0].labels(kKeyboard), "R, Shift");
    for (const char* key : {"W", "r", "Tab", ""})
        EXPECT_THROW(with_actions({{"use", {key}}}), std::logic_error) << key;
    EXPECT_THROW(with_actions({{"use", {}, {"Start"}}}), std::logic_error);
    EXPECT_THROW(with_actions(std::vector<PlayerAction>(17)), std::logic_error);
}

TEST(KeyMap, EnterOpensTheChatUnlessTheGameUsesIt) {
    EXPECT_EQ(with_actions({})[Control::chat].labels(kKeyboard), "Enter, F2");
    EXPECT_EQ(with_actions({{"use", {"F", "Enter"}}})[Control::chat].labels(kKeyboard), "F2");
}

TEST(KeyMap, AKeyThatIsTakenIsSwappedAndTheChoiceIsKept) {
    const ClientDefinition client = arena::client_definition();
    Preferences changed{.invert_y = true, .record = true};
    const auto rebind = [&](Control control, const char* key) {
        KeyMap(client, changed.controls)
            .rebind(static_cast<std::size_t>(control), kKeyboard, *find_key(kKeyboard, key),
                    changed.controls);
    };
    rebind(Control::graphs, "Space");
    rebind(Control::scoreboard, "Up");
    const testing::TempDir folder;
    save_preferences(folder.file("settings.json"), {}, changed);
    const Preferences loaded = load_preferences(folder.file("settings.json"));
    EXPECT_EQ(loaded, changed);

    const KeyMap keys(client, loaded.controls);
    EXPECT_EQ(keys[Control::graphs].labels(kKeyboard), "Space");
    EXPECT_EQ(keys.actions()[0].labels(kKeyboard), "F1");
    EXPECT_EQ(keys[Control::forward].labels(kKeyboard), "W");
}

TEST(KeyMap, TypedNamesMayHaveAnyCaseAndAnUnknownOneLeavesTheDefault) {
    const KeyMap keys({}, {.keys = {{"forward", " i ,UP"}, {"back", "Hyper"}}});
    EXPECT_EQ(keys[Control::forward].labels(kKeyboard), "I, Up");
    EXPECT_EQ(keys[Control::back].labels(kKeyboard), "S, Down");
}

TEST(Hints, FollowTheKeysAndKeepEscAndTheGraphsInANarrowPane) {
    ClientDefinition client = arena::client_definition();
    client.camera_target = [](const SceneView& /*view*/, PlayerSlot /*self*/) {
        return CameraTarget{.body = 1};
    };
    const KeyMap keys(client, {.keys = {{"forward", "I"}, {"action jump", "J"}, {"graphs", "F5"}}});
    PlayerView player(client, false);
    player.advance({}, 0, {}, 0, 0.1F);
    Area area{{1280, 720}};
    testing::GuiBench gui([&](const Fonts& fonts) { player.draw_over_scene({}, keys, {}, area, fonts); });
    EXPECT_TRUE(gui.shows("IASD roll J jump"));
    area = {{280, 360}};
    EXPECT_FALSE(gui.shows("fire"));
    EXPECT_TRUE(gui.shows("Esc menu F5 graphs"));
}

}  // namespace
}  // namespace backstep::client
