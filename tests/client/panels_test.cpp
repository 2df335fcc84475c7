// The panels, read and clicked as a user would, without a window.
#include <backstep/archive.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "client/gui_bench.hpp"
#include "hud/annotations.hpp"
#include "overlay/graph_files.hpp"
#include "overlay/sidebar.hpp"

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
                                     .up = {0.25F, 0.5F},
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
    for (const auto& [page, words] :
         {std::pair("Rollback", "Misprediction cost 3.00 ms"),
          std::pair("Network", "Jitter 17 ms Lost, up 25.0 % Lost, down 0.0 % Reordered, up 50.0 %"),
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

TEST_F(Panels, SilenceAndAnOverloadAreSaidUntilTheyEnd) {
    log.note(runtime::Health{.silent = true});
    EXPECT_TRUE(gui.shows("No answer from the server"));
    log.note(runtime::Health{.overloaded = true});
    EXPECT_FALSE(gui.shows("No answer"));
    EXPECT_TRUE(gui.shows("cannot keep up"));
    log.note(runtime::Health{});
    EXPECT_FALSE(gui.shows("cannot keep up"));
}

TEST_F(Panels, TheSmallestWindowKeepsTheTickAxisAndBothValues) {
    ImGui::GetIO().DisplaySize = {640, 360};
    desync_at(700, "ball");
    gui.click("All");
    EXPECT_LT(gui.place_of("1000").y, 355);
    gui.click("Desyncs");
    gui.click("Tick 700");
    for (const char* value : {"3fc00003", "3fc00000"})
        EXPECT_TRUE(glm::all(glm::lessThan(gui.place_of(value), Vec2(600, 355)))) << value;
}

TEST_F(Panels, TheHoverBoxStandsBesideTheGraphs) {
    gui.click("Timing");
    EXPECT_TRUE(gui.shows("budget"));
    const float edge = gui.place_of("State hash").x;
    gui.point_at("State hash", {200, 80});
    EXPECT_LT(gui.place_of("-3.0 %").x + 30, edge);
}

TEST_F(Panels, TheGraphsAreSavedAsATableAndATrace) {
    log.note(netcode::TickSample{.tick = 1201, .rollback_ticks = 2, .times = {5000, {10, 0, 0, 300, 90}}});
    const std::string table = graphs_csv(log.sample_log());
    EXPECT_EQ(std::ranges::count(table, '\n'), 1 + 1201);
    const auto row = [&](const std::string& start) {
        std::istringstream line(
            table.substr(table.find(start), table.find('\n', table.find(start) + 1) - table.find(start)));
        std::vector<std::string> cells;
        for (std::string cell; std::getline(line, cell, ',');) cells.push_back(cell);
        return cells;
    };
    const std::vector<std::string> names = row("tick,");
    const std::vector<std::string> values = row("\n700,");
    ASSERT_EQ(names.size(), values.size());
    std::map<std::string, std::string> cells;
    for (std::size_t i = 0; i < names.size(); ++i) cells[names[i]] = values[i];
    EXPECT_EQ(cells["verdict"] + ' ' + cells["rtt_ms"] + ' ' + cells["lost_up_percent"], "match 123 25");

    const auto events = nlohmann::json::parse(phase_trace(log.sample_log())).at("traceEvents");
    const auto& rollback = events.at(events.size() - 2);
    const auto& tick = events.at(events.size() - 4);
    EXPECT_EQ(rollback.at("name"), "rollback");
    EXPECT_EQ(rollback.at("dur"), 300);
    EXPECT_EQ(rollback.at("ts"), tick.at("ts").get<int>() + 10);
    EXPECT_EQ(tick.at("dur"), 400);
    EXPECT_EQ(tick.at("args").at("tick"), 1201);
}

}  // namespace
}  // namespace backstep::client
