#pragma once

#include "netcode/desync/diagnosis.hpp"
#include "overlay/sample_log.hpp"
#include "runtime/session/client_session.hpp"

namespace backstep::client {

/// A repaired desync, with all that the session said about it.
struct ListedDesync {
    std::size_t number = 0;  ///< Counts from 1. Ticks would not do: they start again with a new server.
    netcode::Desync desync;
    bool injected = false;  ///< This client caused it, on purpose.
    bool earlier_match = false;
    std::vector<netcode::Spread> spread;  ///< By rising tick.
    std::string report_path;              ///< Empty until the report is written, and for good if none is.
    std::string explain_command;
    std::optional<netcode::Diagnosis> diagnosis;
};

/// All that the overlay knows: a session's events, sorted and summed up. It knows no game.
class MatchLog {
public:
    /// Older desyncs leave the list, and still count in `desync_count`.
    static constexpr std::size_t kListedDesyncs = 32;
    static constexpr Tick kCalmSeconds = 10;

    /// A Joined that gives us our seat back in the same match continues the sample log. Any other starts a
    /// new one.
    void note(const runtime::SessionEvent& event);
    /// Does nothing if that desync has left the list.
    void explain(std::size_t number, netcode::Diagnosis diagnosis);

    [[nodiscard]] const runtime::Joined& joined() const { return joined_; }
    [[nodiscard]] const SampleLog& sample_log() const { return sample_log_; }
    /// The newest comes first.
    [[nodiscard]] const std::deque<ListedDesync>& desyncs() const { return desyncs_; }
    [[nodiscard]] std::size_t desync_count() const { return desync_count_; }
    /// Null if it is not listed, or no longer.
    [[nodiscard]] const ListedDesync* find_desync(std::size_t number) const;
    [[nodiscard]] const netcode::Roster& roster() const { return *roster_; }
    /// Empty for the server's bots, and until the server has said.
    [[nodiscard]] const std::optional<netcode::Standing>& standing(std::size_t slot) const {
        return standings_[slot];
    }
    [[nodiscard]] bool reconnecting() const { return reconnecting_; }
    [[nodiscard]] const runtime::Health& health() const { return health_; }
    /// From a Diverging until a repair has lasted for kCalmSeconds.
    [[nodiscard]] bool diverging() const { return diverging_; }

private:
    using SharedRoster = std::shared_ptr<const netcode::Roster>;

    void add(const netcode::TickSample& sample);
    void add(const netcode::VerdictRange& range) { sample_log_.add(range); }
    void add(runtime::Reconnecting /*event*/) { reconnecting_ = true; }
    void add(runtime::Diverging /*event*/) { diverging_ = true; }
    void add(runtime::Health health) { health_ = health; }
    void add(const runtime::Joined& joined);
    void add(const SharedRoster& roster);
    void add(const netcode::Standing& standing);
    void add(const netcode::Injection& injection);
    void add(const netcode::Desync& desync);
    void add(const netcode::Spread& spread);
    void add(const runtime::Reported& report);
    // The panels show none of these.
    void add(runtime::LoadingMatch /*event*/) {}
    void add(const MatchStatus& /*event*/) {}
    void add(const runtime::SceneList& /*event*/) {}
    void add(const GameMessage& /*event*/) {}
    void add(const CommandOutcome& /*event*/) {}

    runtime::Joined joined_;
    SampleLog sample_log_;
    std::deque<ListedDesync> desyncs_;
    std::size_t desync_count_ = 0;
    std::deque<Tick> injected_ticks_;
    SharedRoster roster_ = std::make_shared<netcode::Roster>();
    std::array<std::optional<netcode::Standing>, kMaxPlayers> standings_;
    runtime::Health health_;
    bool reconnecting_ = false;
    bool diverging_ = false;
};

}  // namespace backstep::client
