// Several players at one window: who has which gamepad, and which part of the picture.
#include <GLFW/glfw3.h>
#include <gtest/gtest.h>

#include "app/player_view.hpp"
#include "client/gui_bench.hpp"

namespace backstep::client {
namespace {

TEST(Gamepads, TheFirstPlayerGetsOneLastAndNobodyLosesTheirsToAnother) {
    GLFWgamepadstate left{.axes = {-1, 0, 0, 0, -1, -1}};
    GLFWgamepadstate right{.axes = {1, 0, 0, 0, -1, -1}};
    Gamepads pads;
    const auto plug = [&](std::array<const GLFWgamepadstate*, 3> joysticks, bool focused = true) {
        pads.update(joysticks, focused);
    };
    /// For each player: '<' or '>' for the pad, '.' for one at rest, and '-' for none.
    const auto seating = [&](std::size_t players) {
        std::string text;
        for (std::size_t player = 0; player < players; ++player) {
            const Gamepad* pad = pads.of_player(player, players);
            text += pad == nullptr ? '-' : !pad->touched() ? '.' : pad->left_stick().x < 0 ? '<' : '>';
        }
        return text;
    };
    plug({nullptr, nullptr, &left});
    EXPECT_EQ(seating(1), "<");
    EXPECT_EQ(seating(2), "-<");
    plug({&right, nullptr, &left});
    EXPECT_EQ(seating(2), "><");
    EXPECT_EQ(seating(4), "-<>-");
    plug({&right, nullptr, nullptr});
    EXPECT_EQ(seating(3), "-->");
    EXPECT_EQ(seating(1), ">");

    left.buttons[GLFW_GAMEPAD_BUTTON_START] = GLFW_PRESS;
    plug({&right, &left, nullptr});
    EXPECT_EQ(seating(3), "-<>");
    EXPECT_TRUE(pads.latest().pressed(GLFW_GAMEPAD_BUTTON_START)) << "and so it steers the menu";
    plug({&right, &left, nullptr}, false);
    EXPECT_EQ(seating(3), "-..");
}

TEST(SplitScreen, PanesFillThePictureAndDoNotOverlap) {
    for (const Vec2 size : {Vec2(1280, 720), Vec2(833, 721), Vec2(2560, 1080)}) {
        for (std::size_t players = 1; players <= kMaxLocalPlayers; ++players) {
            const std::vector<Area> panes = split_screen(size, players);
            ASSERT_EQ(panes.size(), players);
            float covered = 0;
            for (const Area& pane : panes) {
                covered += pane.size.x * pane.size.y;
                EXPECT_EQ(glm::clamp(pane.corner, Vec2(0), size - pane.size), pane.corner);
                for (const Area& other : panes) {
                    const Vec2 shared = glm::min(pane.corner + pane.size, other.corner + other.size) -
                                        glm::max(pane.corner, other.corner);
                    EXPECT_EQ(shared.x > 0 && shared.y > 0, &pane == &other);
                }
            }
            EXPECT_GT(covered, 0.99F * size.x * size.y);
        }
    }
}

TEST(SplitScreen, AGamesHudLandsInItsPane) {
    ClientDefinition client;
    client.draw_hud = [](Hud& hud) { hud.text(hud.size() / 2.0F, "X", {}); };
    testing::GuiBench gui([&](const Fonts& fonts) {
        draw_hud({.client = client, .view = {}, .camera = {}, .roster = {}}, {{600, 300}, {640, 360}}, fonts);
    });
    gui.point_at("X");
    EXPECT_LT(glm::distance(vector(ImGui::GetIO().MousePos), Vec2(940, 510)), 3);
}

TEST(SplitScreen, EachMatchGetsAFreshDecoratorAndAPaneSaysThatItHasNoGamepad) {
    std::vector<std::pair<int, PlayerSlot>> calls;
    ClientDefinition client;
    client.decorate = [&calls, frames = 0](SceneView& /*view*/, float /*elapsed_s*/,
                                           Decoration& out) mutable {
        calls.emplace_back(++frames, out.self);
    };
    PlayerView player(client, false);
    for (int frame = 0; frame < 3; ++frame) {
        if (frame == 2) player.begin_match();
        player.advance({}, 255, {}, 0, 0.1F);
    }
    EXPECT_EQ(calls, (decltype(calls){{1, 255}, {2, 255}, {1, 255}}));

    testing::GuiBench gui([&](const Fonts& fonts) {
        player.draw_over_scene({}, KeyMap(client), {.without_device = true}, {{416, 360}}, fonts);
    });
    EXPECT_TRUE(gui.shows("No gamepad"));
}

}  // namespace
}  // namespace backstep::client
