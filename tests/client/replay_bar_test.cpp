// A replay's track and its marks.
#include "replay/replay_bar.hpp"

#include <gtest/gtest.h>

#include "arena/arena.hpp"
#include "arena/client/client.hpp"
#include "arena/player.hpp"
#include "client/gui_bench.hpp"
#include "inspect/recorded_match.hpp"
#include "support/temp_dir.hpp"

namespace backstep::client {
namespace {

TEST(ReplayBar, ButtonsStepAndTheTrackSnapsToAMark) {
    const std::string name = "a%s%n##b###c";
    Playback playback(0, 36'000, 60);
    const std::vector<RecordedEvent> events{
        {.tick = 1234, .kind = RecordedEvent::Kind::desynced, .name = name},
        {.tick = 1234, .kind = RecordedEvent::Kind::differed, .name = name, .what = {"ball", "velocity.x"}},
        {.tick = 1234, .kind = RecordedEvent::Kind::ended, .name = "Blue wins"}};
    const std::vector<Milestone> milestones{{18'050, "Blue scores"}};
    ReplayBar bar;
    std::optional<Tick> opened;
    testing::GuiBench gui([&](const Fonts& fonts) {
        opened = std::max(opened, bar.draw(playback, {events, milestones}, "", fonts));
    });
    gui.click("Faster");
    gui.click(">|");
    EXPECT_TRUE(gui.shows("2x 0:00 / 10:00 tick 1"));
    gui.click("Play", {610, -30});
    EXPECT_EQ(playback.tick(), 18'050);
    EXPECT_TRUE(gui.shows("Blue scores"));
    EXPECT_EQ(opened, std::nullopt);
    gui.click("Play", {22, -30});
    EXPECT_EQ(playback.tick(), 1234);
    EXPECT_EQ(opened, 1234);
    EXPECT_TRUE(gui.shows(name + " desynced at tick 1234"));
    EXPECT_TRUE(gui.shows("differed in ball velocity.x"));
    EXPECT_TRUE(gui.shows("the match ended at tick 1234: Blue wins"));
}

TEST(Milestones, AreTheGamesOwnOrElseEachChangeOfAScore) {
    const inspect::RecordedMatch match({.ticks = 90, .change_state = [](Tick tick, GameState& state) {
                                            if (tick != 50) return;
                                            arena::ArenaState::of(state).match.score[1] = 1;
                                            arena::set_goals(arena::ArenaState::of(state), 1, 1);
                                        }});
    const testing::TempDir folder;
    const std::string path = folder.write("match.replay", match.text());
    ClientDefinition client = arena::client_definition();
    for (const char* text : {"Orange scores, 0 : 1", "ann: 1 goal"}) {
        MilestoneSearch search(arena::definition(), client, path);
        while (search.go_on()) {
        }
        ASSERT_EQ(search.found().size(), 1U);
        EXPECT_EQ(search.found()[0].text, text);
        EXPECT_LE(std::abs(search.found()[0].tick - 50), 12);
        client.milestone = {};
    }
}

}  // namespace
}  // namespace backstep::client
