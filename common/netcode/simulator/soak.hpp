// Whole matches on a virtual clock, with every fault that a LAN evening brings, under audit.
#pragma once

#include <backstep/match.hpp>

#include <functional>

#include "netcode/desync/desync_report.hpp"
#include "netcode/desync/step_failure.hpp"
#include "netcode/protocol/link_model.hpp"
#include "netcode/server/history.hpp"

namespace backstep::netcode {

struct SoakSetup {
    std::uint64_t seed = 1;
    int clients = 4;
    int tick_rate = 60;
    Micros duration = 60 * kSecond;
    LinkProfile link = kWan;
    /// False leaves only the link's own faults and clock drift, for measuring.
    bool incidents = true;

    const GameState* initial_state = nullptr;  ///< Of a match at `tick_rate`.
    /// Optional: the start of each later match, which is else `initial_state` again.
    std::function<std::unique_ptr<GameState>(MatchNumber)> load_match;
    ServerRules rules;
    std::function<std::unique_ptr<Game>()> make_game;
    /// Called right after `make_game`, for the same client.
    std::function<std::unique_ptr<Controller>(std::uint64_t seed)> make_player;
    std::function<std::unique_ptr<Game>()> make_server_game;  ///< Optional: else `make_game`.
    int seats = GameIdentity().seats;
    /// Optional. Called once, as soon as something has gone wrong.
    std::function<void(const History&)> on_trouble;
    /// Optional. Called after each virtual second, with the time so far; false ends the match early.
    std::function<bool(Micros)> progress;
};

struct SoakResult {
    std::string failure;                 ///< Empty if every check held.
    std::optional<DesyncReport> report;  ///< If the failure is a desync.
    std::optional<StepFailure> step_failure;
    Tick ticks = 0;
    std::uint64_t digest = 0;  ///< Of every message and its time, so equal for equal runs.

    // What happened.
    std::uint64_t joins = 0;
    std::uint64_t rejoins = 0;
    std::uint64_t outages = 0;
    std::uint64_t stalls = 0;
    std::uint64_t injected_desyncs = 0;
    std::uint64_t rollbacks = 0;
    std::uint64_t compared_ticks = 0;
    std::uint64_t presses = 0;
    std::uint64_t effects = 0;
    std::uint64_t matches = 1;
    std::uint64_t pauses = 0;
    std::uint64_t commands = 0;  ///< That the steps got.
    std::uint64_t refused_commands = 0;
    std::uint64_t player_events = 0;
    std::uint64_t messages = 0;  ///< That clients got.

    // From 2 s after each join, over all clients.
    double late_input_share = 0;
    double mean_rollback_ticks = 0;
    double kbit_per_s_down = 0;  ///< For one client.
    double kbit_per_s_up = 0;
    Micros slowest_join = 0;  ///< From the first message; the handshake adds two round trips.
};

/// docs/offline.md lists the incidents and the checks.
SoakResult soak(const SoakSetup& setup);

}  // namespace backstep::netcode
