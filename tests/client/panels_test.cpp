// The panels, read and clicked as a user would, without a window.
#include <backstep/archive.hpp>

#include <gtest/gtest.h>

#include "client/gui_bench.hpp"
#include "hud/annotations.hpp"
#include "hud/hud.hpp"
#include "overlay/sidebar.hpp"
#include "replay/replay_bar.hpp"

namespace backstep::client {
namespace {

using netcode::Verdict;
using testing::GuiBench;

/// A format that would crash, and ImGui's marks for hidden text and for ids.
const std::string kAwkward = "a%s%n##b###c";

class Panels : public ::testing::Test {
protected:
    Panels() {
        log.note(runtime::Joined{.tick_rate = 60, .self = 0});
        for (Tick tick = 1; tick <= 1200; ++tick) play(tick);
        log.note(netcode::VerdictRange{1, 1190, Verdict::match});
    }

    void play(Tick tick) {
        log.note(netcode::TickSample{.tick = tick,
                                     .rollback_ticks = 6,
                                     .steps = 7,
                                     .rtt_ms = 123,
                                     .jitter_ms = 17,
                                     .loss = 0.25F,
                                     .clock_adjustment = -0.03F,
                                     .input_margin_ms = -12,
                                     .work_ms = 3.5F});
    }
    void desync_at(Tick tick, const std::string& object) {
        log.note(netcode::VerdictRange{tick, tick, Verdict::desync});
        log.note(netcode::Desync{
            .tick = tick,
            .compared_tick = tick,
            .differences = {{{object, "velocity.x"}, field_value(1.5000004F), field_value(1.5F)}}});
    }
    void seat(const netcode::Roster& roster) { log.note(std::make_shared<const netcode::Roster>(roster)); }

    MatchLog log;
    Sidebar overlay;
    Conditions conditions;
    ViewOptions view;
    Sidebar::Requests requests;
    std::vector<LabFault> faults;
    GuiBench gui{[this](const Fonts& fonts) {
        requests = overlay.draw(log, conditions, fonts, {.has_faulty_steps = true, .view = &view});
        if (requests.fault != LabFault::none) faults.push_back(requests.fault);
        draw_trouble(log, {800, 720}, fonts);
    }};
};

TEST_F(Panels, ClickingADesyncShowsItsValuesBitsAndSpread) {
    desync_at(700, "ball");
    for (const Tick tick : {700, 701, 702})
        log.note(netcode::Spread{700, tick, static_cast<int>(tick) - 699, 2.4e-4F});
    desync_at(900, "crate");
    EXPECT_TRUE(gui.shows("ball: velocity.x, 3 ULPs"));
    EXPECT_FALSE(gui.shows("3fc00003"));

    gui.click("Tick 700");
    for (const char* words :
         {"First bad tick 700", "1.5000004", "3fc00003", "3fc00000", "objects that differ", "1 mm"})
        EXPECT_TRUE(gui.shows(words)) << words;
    ASSERT_EQ(requests.differences.size(), 1U);
    EXPECT_EQ(requests.differences[0].name.object, "ball");
    gui.point_at("3fc00003");
    EXPECT_TRUE(gui.shows("client 0 01111111 10000000000000000000011"));
    gui.point_at("objects that differ", {150, 30});
    EXPECT_TRUE(gui.shows("Tick 702 Objects that differ: 3"));

    gui.click("look");
    EXPECT_EQ(requests.watched, "ball");
    gui.click("Tick 900");
    EXPECT_TRUE(gui.shows("First bad tick 900"));
    EXPECT_EQ(requests.watched, "");
    gui.click("< Back");
    EXPECT_EQ(requests.inspected, nullptr);
}

TEST_F(Panels, ADiagnosisAddsTheCauseAndTheFirstBadTicksFields) {
    log.note(netcode::Desync{.tick = 700, .compared_tick = 760, .differences = {{{"crate", "position.y"}}}});
    gui.click("Tick 700");
    EXPECT_TRUE(gui.shows("at tick 760"));
    log.explain(1, {.cause = netcode::Cause::hidden_state,
                    .evidence = {"Two runs differ."},
                    .first_differences = {{{"ball", "velocity.z"}}}});
    EXPECT_TRUE(gui.shows(netcode::cause_text(netcode::Cause::hidden_state)));
    EXPECT_TRUE(gui.shows("Two runs differ."));
    EXPECT_TRUE(gui.shows("velocity.z"));
    gui.click("Show tick 760");
    EXPECT_FALSE(gui.shows("velocity.z"));
}

TEST_F(Panels, TheInspectorListsTheBadTicksCommandsAndEventsAsText) {
    desync_at(600, "ball");
    log.note(
        netcode::Desync{.tick = 700, .compared_tick = 700, .news = {"Ada joined", kAwkward + " sent buy"}});
    gui.click("Tick 600");
    EXPECT_FALSE(gui.shows("Commands and events"));
    gui.click("Tick 700");
    EXPECT_TRUE(gui.shows("Ada joined"));
    EXPECT_TRUE(gui.shows(kAwkward + " sent buy"));
}

TEST_F(Panels, AFlagInTheGraphsLeadsToTheInspectorAndBack) {
    desync_at(100, "ball");
    gui.click("desync 100", {20, 0});
    gui.click("In the graphs");
    for (Tick tick = 1201; tick < 9000; ++tick) play(tick);
    EXPECT_TRUE(gui.shows("desync 100")) << "paused, though the live history has forgotten it";
    gui.click("Resume");
    EXPECT_FALSE(gui.shows("desync 100"));
}

TEST_F(Panels, HoveringReadsOutEachPageWithUnits) {
    for (const auto& [page, words] : {std::pair("Rollback", "Misprediction cost 3.00 ms"),
                                      std::pair("Network", "Jitter 17 ms Loss 25.0 %"),
                                      std::pair("Timing", "Input margin -12 ms Clock adjustment -3.0 %"),
                                      std::pair("All", "One step 0.50 ms")}) {
        gui.click(page);
        gui.point_at("State hash", {200, 80});
        EXPECT_TRUE(gui.shows(words)) << words;
        gui.point_at("Netcode");
    }
}

TEST_F(Panels, ThePlayersTableSaysWhoIsInTroubleAndForgetsWhoLeft) {
    seat({"Ada", "Bob", "bot 1"});
    log.note(netcode::Standing{.slot = 0, .rtt_ms = 40});
    log.note(netcode::Standing{.slot = 1, .rtt_ms = 180, .late_per_mille = 75});
    gui.click("Players (1 !)");
    EXPECT_TRUE(gui.shows("1 Bob 180 ms 7.5% 0 late 0 Ada (you) 40 ms 0.0% 0 fine 2 bot 1 - - - -"));
    seat({"Ada", "Cy"});
    EXPECT_TRUE(gui.shows("1 Cy - - - -"));
}

TEST_F(Panels, TheLastOfAFullServerComesFirstWhenItIsInTrouble) {
    netcode::Roster roster;
    for (std::size_t slot = 0; slot < kMaxPlayers; ++slot) roster[slot] = "p" + std::to_string(slot);
    seat(roster);
    log.note(netcode::Standing{.slot = 255, .rtt_ms = 400});
    gui.click("Players (1 !)");
    EXPECT_TRUE(gui.shows("255 p255 400 ms 0.0% 0 slow 0 p0 (you)"));
}

TEST_F(Panels, TheNextMatchStartsTheGraphsAnewThoughWeKeepOurSeat) {
    desync_at(700, "ball");
    log.note(runtime::Joined{.tick_rate = 60, .self = 0, .rejoined = true, .another_match = true});
    play(1);
    EXPECT_EQ(log.sample_log().newest(), 1);
    EXPECT_TRUE(gui.shows("earlier match"));
}

TEST_F(Panels, TheLabSetsConditionsAndAsksForEachFault) {
    gui.click("Lab");
    gui.click("Latency", {240, 0});
    EXPECT_NEAR(conditions.latency_ms, 500, 50);
    gui.click("Load", {400, 0});
    EXPECT_GT(conditions.load_ms, 15);
    for (const char* button : {"Stray write", "Other rounding", "Hidden variable"}) gui.click(button);
    EXPECT_EQ(faults, (std::vector{LabFault::outside_write, LabFault::arithmetic, LabFault::hidden_state}));
    EXPECT_TRUE(gui.shows("Lab (on)"));
    gui.click("Reset");
    EXPECT_EQ(conditions, Conditions{});
}

TEST_F(Panels, NamesFromOtherMachinesStayPlainText) {
    seat({kAwkward});
    desync_at(700, kAwkward);
    EXPECT_TRUE(gui.shows(kAwkward + ": velocity.x"));
    gui.click("Tick 700");
    gui.click("Players");
    EXPECT_TRUE(gui.shows(kAwkward + " (you)"));
    EXPECT_TRUE(gui.shows("look " + kAwkward));
    gui.point_at("look");
    EXPECT_TRUE(gui.shows(kAwkward + " Click to turn"));
}

TEST_F(Panels, ALostConnectionAndADivergingBuildAreSaidUntilTheyEnd) {
    log.note(runtime::Reconnecting{});
    EXPECT_TRUE(gui.shows("Connection lost, rejoining..."));
    log.note(runtime::Joined{.tick_rate = 60, .tick = 1500, .rejoined = true});
    EXPECT_FALSE(gui.shows("Connection lost"));

    desync_at(1510, "ball");
    log.note(runtime::Diverging{});
    log.note(netcode::TickSample{.tick = 1610, .confirmed_tick = 1600});
    EXPECT_TRUE(gui.shows("Repairs do not last"));
    log.note(netcode::TickSample{.tick = 3010, .confirmed_tick = 3000});
    EXPECT_FALSE(gui.shows("Repairs do not last"));
}

TEST(Hud, ServerAndPlayerNamesStayPlainText) {
    const SceneView view{{{.style = BodyStyle::avatar, .player = 0, .position_m = {0, 5, 10}}}};
    const netcode::Roster roster{"player " + kAwkward};
    const std::string server = "server " + kAwkward;
    GuiBench gui([&](const Fonts& fonts) {
        draw_hud({.client = {}, .view = view, .camera = {}, .roster = roster, .title = server}, {{800, 720}},
                 fonts);
    });
    EXPECT_TRUE(gui.shows(roster[0]));
    EXPECT_TRUE(gui.shows(server));
}

TEST(ReplayBar, ButtonsStepAndTheTrackSnapsToADesync) {
    Playback playback(0, 36'000, 60);
    const std::vector<RecordedEvent> events{
        {.tick = 1234, .kind = RecordedEvent::Kind::desynced, .name = kAwkward},
        {.tick = 1234, .kind = RecordedEvent::Kind::ended, .name = "Blue wins"}};
    ReplayBar bar;
    GuiBench gui([&](const Fonts& fonts) { bar.draw(playback, events, "", fonts); });
    gui.click("Faster");
    gui.click(">|");
    EXPECT_TRUE(gui.shows("2x 0:00 / 10:00 tick 1"));
    gui.click("Play", {610, -30});
    EXPECT_NEAR(static_cast<double>(playback.tick()), 18'000, 500);
    gui.click("Play", {22, -30});
    EXPECT_EQ(playback.tick(), 1234);
    EXPECT_TRUE(gui.shows(kAwkward + " desynced at tick 1234"));
    EXPECT_TRUE(gui.shows("the match ended at tick 1234: Blue wins"));
}

}  // namespace
}  // namespace backstep::client
