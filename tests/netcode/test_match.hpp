// The simulator, with a small game by default, and with all that happens written down for a test to look at.
#pragma once

#include <deque>

#include "netcode/simulator/virtual_client.hpp"
#include "tally_game.hpp"

namespace backstep::netcode {

struct MatchOptions {
    std::uint64_t seed = 1;
    ServerConfig server;
    std::function<std::unique_ptr<Game>()> make_game = [] { return std::make_unique<TallyGame>(); };
    std::function<std::unique_ptr<GameState>(Game&)> make_state = [](Game& game) { return game.new_state(); };
};

struct SeatOptions {
    LinkProfile link = kWan;
    ClientConfig client;
    int stick_period = 5;
    std::unique_ptr<Game> game;              ///< Null: the match's kind.
    std::unique_ptr<Controller> controller;  ///< Null: a Fidget.
    std::optional<Origin> origin;
    double clock_speed = 1;
    std::shared_ptr<VirtualClient::Cache> cache;
};

/// What steps got beside the controls.
struct News {
    void add(Tick tick, const TickInputs& inputs) {
        for (const PlayerEvent& event : inputs.events) events.push_back(event);
        for (const GameCommand& command : inputs.commands) commands.emplace_back(tick, command);
    }

    std::vector<PlayerEvent> events;
    std::vector<std::pair<Tick, GameCommand>> commands;
};

class TestMatch;

class Seat final : public VirtualClient {
public:
    Seat(TestMatch& match, Setup setup);

    [[nodiscard]] Fidget& fidget() { return dynamic_cast<Fidget&>(controller()); }
    [[nodiscard]] PlayerSlot slot() const { return welcome.value().slot; }
    [[nodiscard]] PlayerStats on_server() const { return VirtualClient::on_server().value(); }
    /// The ticks whose first confirmed hash is not the server's.
    [[nodiscard]] std::vector<Tick> wrong_ticks() const;
    [[nodiscard]] double mean_rollback_ticks() const;

    std::optional<Welcome> welcome;
    Micros joined_at = 0;
    Roster roster;
    std::map<PlayerSlot, Standing> standings;
    std::map<Tick, std::uint64_t> hashes;
    std::map<Tick, Verdict> verdicts;
    std::vector<TickSample> samples;
    std::vector<Injection> injections;
    std::vector<DesyncReport> desyncs;
    std::vector<Spread> spreads;
    int told_diverging = 0;
    std::vector<EffectEvent> effects;
    std::vector<CommandAnswer> outcomes;
    std::vector<GameMessage> messages;
    std::vector<MatchStatus> statuses;
    std::vector<std::string> scenes;
    News news;  ///< Of its confirmed steps.
    Micros left_match_at = 0;

private:
    void on_pass(const TickSample& sample) override { samples.push_back(sample); }
    void on_joined(const Welcome& message) override;
    void on_next_match() override;
    void on_match_status(const MatchStatus& status) override { statuses.push_back(status); }
    void on_scenes(const std::vector<std::string>& names) override { scenes = names; }
    void on_message(GameMessage&& message) override { messages.push_back(std::move(message)); }
    void on_command_outcome(const CommandAnswer& answer) override { outcomes.push_back(answer); }
    void on_confirmed_inputs(Tick tick, const TickInputs& inputs) override { news.add(tick, inputs); }
    void on_roster(const Roster& now) override { roster = now; }
    void on_standing(const Standing& standing) override { standings[standing.slot] = standing; }
    void on_confirmed(Tick tick, std::uint64_t hash) override;
    void on_verdict(const VerdictRange& range) override;
    void on_injection(const Injection& injection) override { injections.push_back(injection); }
    void on_desync(DesyncReport&& report) override { desyncs.push_back(std::move(report)); }
    void on_spread(const Spread& spread) override { spreads.push_back(spread); }
    void on_diverging() override { ++told_diverging; }
    void on_effect(const EffectEvent& event) override { effects.push_back(event); }

    TestMatch& test_match_;
};

class TestMatch final : public VirtualMatch {
public:
    explicit TestMatch(const MatchOptions& options = {});

    /// Waits until the result has been shown, and starts the scene that is due.
    void start_next_match(const GameState& initial);
    Seat& join(SeatOptions options = {});

    [[nodiscard]] const GameState& state() { return server().history().state(tick()); }
    [[nodiscard]] const Tally& tally() { return tally_of(state()); }
    [[nodiscard]] std::size_t count(ServerEvent::Kind kind) const;

    std::map<Tick, std::uint64_t> hashes;
    std::vector<ServerEvent> events;
    News news;
    std::function<void()> after_each_tick;

private:
    void on_tick() override;
    void on_event(const ServerEvent& event) override { events.push_back(event); }

    MatchOptions options_;
    std::deque<Seat> seats_;
};

/// The client is up to date, has never been wrong, and the server knows that.
void expect_in_sync(TestMatch& match, Seat& seat, std::uint64_t snapshots = 1);
/// Of the client's inputs over the next `time`.
double late_share(TestMatch& match, const Seat& seat, Micros time);

}  // namespace backstep::netcode
