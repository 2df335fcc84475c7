#include "test_match.hpp"

#include <gmock/gmock.h>

namespace backstep::netcode {

Seat::Seat(TestMatch& match, Setup setup) : VirtualClient(match, std::move(setup)), test_match_(match) {}

void Seat::on_joined(const Welcome& message) {
    welcome = message;
    joined_at = test_match_.now();
}

void Seat::on_next_match() {
    left_match_at = test_match_.now();
    hashes.clear();
    verdicts.clear();
}

void Seat::on_confirmed(Tick tick, std::uint64_t hash) {
    EXPECT_TRUE(hashes.empty() || tick > hashes.rbegin()->first)
        << "tick " << tick << " is confirmed out of order";
    hashes[tick] = hash;
}

void Seat::on_verdict(const VerdictRange& range) {
    for (Tick tick = range.first; tick <= range.last; ++tick) verdicts[tick] = range.verdict;
}

std::vector<Tick> Seat::wrong_ticks() const {
    std::vector<Tick> wrong;
    for (const auto& [tick, hash] : hashes) {
        if (hash != test_match_.hashes.at(tick)) wrong.push_back(tick);
    }
    return wrong;
}

double Seat::mean_rollback_ticks() const {
    return static_cast<double>(core().stats().resimulated_ticks) /
           static_cast<double>(core().stats().rollbacks);
}

TestMatch::TestMatch(const MatchOptions& options)
    : VirtualMatch(options.seed, options.server, options.make_game(),
                   *options.make_state(*options.make_game())),
      options_(options) {
    on_tick();
}

Seat& TestMatch::join(SeatOptions options) {
    if (!options.game) options.game = options_.make_game();
    if (!options.controller)
        options.controller = std::make_unique<Fidget>(random().bits(), options.stick_period);
    return seats_.emplace_back(*this, Seat::Setup{options.link, options.client, std::move(options.game),
                                                  std::move(options.controller), options.origin,
                                                  options.clock_speed, options.cache});
}

void TestMatch::start_next_match(const GameState& initial) {
    for (int looks = 0; server().status().phase != MatchPhase::loading; ++looks) {
        ASSERT_LT(looks, 10'000);
        run_for(10 * kMillisecond);
    }
    const std::vector<std::string>& scenes = options_.server.scenes;
    const std::size_t place = server().next_scene();
    ASSERT_TRUE(server().start_match(initial, scenes.empty() ? "" : scenes[place], place));
    hashes.clear();
    on_tick();
}

void TestMatch::on_tick() {
    hashes[tick()] = server().history().hash(tick());
    news.add(tick(), server().history().frame(tick()).inputs);
    if (after_each_tick) after_each_tick();
}

std::size_t TestMatch::count(ServerEvent::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(events, kind, &ServerEvent::kind));
}

void expect_in_sync(TestMatch& match, Seat& seat, std::uint64_t snapshots) {
    const Tick second = match.server().history().spans().second;
    ASSERT_FALSE(seat.hashes.empty());
    EXPECT_THAT(seat.wrong_ticks(), ::testing::IsEmpty());
    EXPECT_GE(seat.hashes.rbegin()->first, match.tick() - second);
    EXPECT_GE(seat.verdicts.rbegin()->first, match.tick() - 2 * second);
    EXPECT_EQ(seat.on_server().desyncs, 0U);
    EXPECT_EQ(seat.core().stats().snapshots_received, snapshots);
    EXPECT_EQ(seat.core().stats().rejected_packets, 0U);
    EXPECT_EQ(match.server().rejected_packets(), 0U);
}

double late_share(TestMatch& match, const Seat& seat, Micros time) {
    const PlayerStats before = seat.on_server();
    match.run_for(time);
    const PlayerStats after = seat.on_server();
    EXPECT_GT(after.inputs, before.inputs);
    return static_cast<double>(after.late_inputs - before.late_inputs) /
           static_cast<double>(after.inputs - before.inputs);
}

}  // namespace backstep::netcode
