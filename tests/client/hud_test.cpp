// What is written over the scene.
#include "hud/hud.hpp"

#include <gtest/gtest.h>

#include "client/gui_bench.hpp"

namespace backstep::client {
namespace {

using testing::GuiBench;

struct NameTags : ::testing::Test {
    SceneView view;
    netcode::Roster roster;
    std::string title;
    std::vector<LabelBox> taken;
    GuiBench gui{[this](const Fonts& fonts) {
        draw_hud({.client = {}, .view = view, .camera = {}, .roster = roster, .title = title, .taken = taken},
                 {{800, 720}}, fonts);
    }};

    void add(const std::string& name, float distance_m) {
        const auto slot = static_cast<PlayerSlot>(view.bodies.size());
        roster[slot] = name;
        view.bodies.push_back(
            {.style = BodyStyle::avatar, .player = slot, .position_m = {0, Camera().eye_m.y, distance_m}});
    }
};

TEST_F(NameTags, StayPlainTextAsDoesTheServersName) {
    add("player a%s%n##b###c", 10);
    title = "server a%s%n##b###c";
    EXPECT_TRUE(gui.shows(roster[0]));
    EXPECT_TRUE(gui.shows(title));
}

TEST_F(NameTags, MakeRoomForEachOtherAndForADesyncsLabel) {
    add("Xa", 30);
    add("Xb", 30.1F);
    const Vec2 nearest = gui.place_of("Xa");
    EXPECT_GT(nearest.y - gui.place_of("Xb").y, 16);
    taken = {{nearest, {90, 10}}};
    EXPECT_GT(nearest.y - gui.place_of("Xa").y, 16);
    taken = {{nearest, {90, 200}}};
    EXPECT_FALSE(gui.shows("Xa"));
}

TEST(SystemFonts, GiveTheLettersThatOursLack) {
    const std::vector<ImWchar> letters{u'王', u'あ', u'한'};
    SystemFonts system;
    if (!system.cover(letters)) {
        ASSERT_EQ(std::getenv("CI"), nullptr) << "a font with these letters must be installed";
        GTEST_SKIP() << "the system has no such font";
    }
    const GuiBench gui([](const Fonts& /*fonts*/) {});
    EXPECT_EQ(dress_gui(1).body->FindGlyphNoFallback(letters[0]), nullptr);
    const Fonts fonts = dress_gui(1, system.fonts());
    for (const ImWchar letter : letters) {
        for (const ImFont* font : {fonts.small, fonts.body, fonts.bold})
            EXPECT_NE(font->FindGlyphNoFallback(letter), nullptr) << letter;
    }
}

}  // namespace
}  // namespace backstep::client
