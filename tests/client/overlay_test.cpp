// What the graphs hold and what the overlay says.
#include <gtest/gtest.h>

#include <cmath>

#include "overlay/timeline.hpp"
#include "overlay/wording.hpp"

namespace backstep::client {
namespace {

using netcode::TickSample;
using netcode::Verdict;
using netcode::VerdictRange;

Period at(const History& history, Tick tick) {
    return history.period(tick, tick);
}

/// Every tick up to `last` was mispredicted, and matched.
History healthy_match(Tick last, int tick_rate = 60) {
    History history(tick_rate, 0);
    for (Tick tick = 1; tick <= last; ++tick) history.add(TickSample{.tick = tick, .rollback_ticks = 6});
    history.add(VerdictRange{1, last, Verdict::match});
    return history;
}

TEST(History, ATickIsPendingUntilJudgedAndTheLastWordCounts) {
    History history(60, 100);
    history.add(TickSample{.tick = 110});
    EXPECT_EQ(at(history, 100).verdict, std::nullopt);
    EXPECT_EQ(at(history, 101).verdict, Verdict::pending);
    EXPECT_EQ(at(history, 111).verdict, std::nullopt);

    history.add(VerdictRange{0, 103, Verdict::match});
    history.add(VerdictRange{104, 108, Verdict::desync});
    history.add(VerdictRange{105, 108, Verdict::repaired});
    history.add(TickSample{.tick = 104});
    EXPECT_EQ(at(history, 103).verdict, Verdict::match);
    EXPECT_EQ(at(history, 104).verdict, Verdict::desync);
    EXPECT_EQ(at(history, 105).verdict, Verdict::repaired);
    EXPECT_EQ(at(history, 109).verdict, Verdict::pending);
}

TEST(History, KeepsTwoMinutesAtAnyTickRateAndNothingStale) {
    for (const int rate : {15, 240}) {
        const Tick last = 200 * rate;
        History history = healthy_match(last, rate);
        EXPECT_EQ(history.newest() - history.oldest() + 1, 120 * rate);
        EXPECT_EQ(at(history, history.oldest()).rollback_ticks, 6);

        history.add(VerdictRange{1, history.oldest() - 1, Verdict::desync});
        history.add(TickSample{.tick = 1, .rollback_ticks = 99});
        EXPECT_EQ(history.period(0, last).verdict, Verdict::match) << "news of forgotten ticks lands nowhere";
        EXPECT_EQ(history.period(0, last).rollback_ticks, 6);

        history.add(TickSample{.tick = 1'000'000'000'000});
        EXPECT_EQ(history.period(0, history.newest()).rollback_ticks, 0);
    }
}

TEST(History, RepeatedTicksKeepTheirWorstAndRepairsStayApart) {
    History history;
    history.add(TickSample{.tick = 5, .rollback_ticks = 7, .correction_m = 0.5F});
    history.add(TickSample{.tick = 5, .rollback_ticks = 30, .repair = true, .correction_m = 2});
    history.add(TickSample{.tick = 5});
    const Period tick = at(history, 5);
    EXPECT_EQ(std::tuple(tick.rollback_ticks, tick.correction_cm), std::tuple(7, 50));
    EXPECT_EQ(std::tuple(tick.repair_ticks, tick.repair_correction_cm), std::tuple(30, 200));
    EXPECT_FALSE(at(history, 4).sampled);
}

TEST(History, RollbackWorkIsInBodiesATick) {
    History history;
    history.add(netcode::TickSample{.tick = 9, .rollback_ticks = 4, .rollback_work = {40, 360}});
    EXPECT_EQ(history.period(9, 9).simulated_bodies, 10);
    EXPECT_EQ(history.period(9, 9).awake_bodies, 100);
}

TEST(History, BandwidthIsARateEvenWhenTicksSkip) {
    for (const Tick stride : {1, 7, 100}) {
        History history;
        for (Tick tick = 1; tick < 400; tick += stride) {
            const auto ticks = static_cast<std::uint64_t>(tick);
            history.add(TickSample{
                .tick = tick, .total_bytes_sent = 50 * ticks, .total_bytes_received = 90'000 + 100 * ticks});
        }
        EXPECT_NEAR(history.period(0, 400).sent_kb_per_s, 3, 1e-3);
        EXPECT_NEAR(history.period(0, 400).received_kb_per_s, 6, 1e-3)
            << "the join's snapshot is not a spike";
        EXPECT_NEAR(at(history, history.newest()).sent_kb_per_s, 3, 1e-3);
    }
}

TEST(History, ListsTheLatestDesyncsAndCountsThemAll) {
    History history;
    history.add(netcode::Injection{.tick = 99});
    for (Tick tick = 1; tick <= 100; ++tick) history.add(netcode::Desync{.tick = tick});
    EXPECT_EQ(history.desync_count(), 100U);
    ASSERT_EQ(history.desyncs().size(), History::kListedDesyncs);
    EXPECT_EQ(history.desyncs()[0].desync.tick, 100);
    EXPECT_FALSE(history.desyncs()[0].injected);
    EXPECT_TRUE(history.desyncs()[1].injected);
}

std::vector<std::size_t> desync_columns(const Timeline& timeline) {
    std::vector<std::size_t> found;
    for (std::size_t column = 0; column < timeline.columns().size(); ++column) {
        if (timeline.starts_desync(column)) found.push_back(column);
    }
    return found;
}

TEST(Timeline, AOneTickDesyncShowsAtEveryZoomAndMispredictionsNeverDo) {
    History history = healthy_match(7200);
    Timeline timeline;
    timeline.build(history, 7200, 7200, 100);
    EXPECT_TRUE(desync_columns(timeline).empty());

    history.add(VerdictRange{7001, 7001, Verdict::desync});
    history.add(VerdictRange{7002, 7020, Verdict::repaired});
    for (const Tick span : {240, 1200, 7200}) {
        for (const int width : {1, 37, 400}) {
            timeline.build(history, 7200, span, width);
            EXPECT_LE(std::ssize(timeline.columns()), width + 1);
            EXPECT_LE(timeline.first_tick_of(0), 7200 - span + 1);
            const std::vector<std::size_t> found = desync_columns(timeline);
            ASSERT_EQ(found.size(), 1U);
            EXPECT_LE(timeline.first_tick_of(found[0]), 7001);
            EXPECT_GT(timeline.first_tick_of(found[0] + 1), 7001);
        }
    }
}

TEST(Timeline, ColumnsKeepTheirTicksWhileScrolling) {
    const History history = healthy_match(2000);
    Timeline timeline;
    for (Tick last = 1900; last < 1920; ++last) {
        timeline.build(history, last, 1200, 200);
        EXPECT_EQ(timeline.first_tick_of(0) % timeline.ticks_per_column(), 0);
        EXPECT_EQ(timeline.column_at(timeline.position_of(last) + 1e-4F, 0), timeline.columns().size() - 1);
    }
}

TEST(Timeline, HoveringNearADesyncReadsTheDesync) {
    History history = healthy_match(100);
    history.add(VerdictRange{50, 50, Verdict::desync});
    Timeline timeline;
    timeline.build(history, 100, 100, 100);
    const auto hovered = [&](Tick tick) {
        return timeline.first_tick_of(timeline.column_at(timeline.position_of(tick) + 1e-4F, 2));
    };
    EXPECT_EQ(hovered(48), 50);
    EXPECT_EQ(hovered(52), 50);
    EXPECT_EQ(hovered(53), 53);
    EXPECT_EQ(hovered(500), 100);
}

TEST(Timeline, AxesEndOnRoundNumbers) {
    constexpr std::array kSteps{1.0F, 2.0F, 5.0F};
    EXPECT_EQ(round_up_nicely(0, kSteps), 1);
    EXPECT_EQ(round_up_nicely(20, kSteps), 20);
    EXPECT_EQ(round_up_nicely(501, kSteps), 1000);
    EXPECT_TRUE(std::isfinite(round_up_nicely(INFINITY, kSteps)));
}

TEST(Wording, SaysWhatTheListLeavesOut) {
    netcode::Desync desync{.tick = 10, .compared_tick = 10, .repair_time = 112'400, .snapshot_bytes = 14'230};
    EXPECT_EQ(repair_text(desync), "repaired in 112 ms from a 14.2 kB snapshot");
    EXPECT_EQ(remainder_text(desync, 0), "No differing field was found at tick 10.");
    desync.differences.resize(3);
    EXPECT_EQ(remainder_text(desync, 3), "");
    desync.differences.resize(netcode::kMaxDifferences);
    desync.compared_tick = 70;
    EXPECT_EQ(remainder_text(desync, 3), "At least 253 more fields differ. Values are from tick 70.");
}

TEST(Wording, TheClockReachesZeroOnlyAtTheEnd) {
    EXPECT_EQ(clock_text(247), "4:07");
    EXPECT_EQ(clock_text(59.5F), "1:00");
    EXPECT_EQ(clock_text(0.01F), "0:01");
    EXPECT_EQ(clock_text(-1), "0:00");
}

}  // namespace
}  // namespace backstep::client
