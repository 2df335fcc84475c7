#pragma once

#include "netcode/desync/desync_report.hpp"
#include "netcode/desync/step_failure.hpp"
#include "netcode/protocol/messages.hpp"
#include "netcode/protocol/telemetry.hpp"

namespace backstep::netcode {

/// The edge of the client's logic: what it asks of the program around it, and what it tells it.
/// No method may call back into the client.
class ClientHost {
public:
    virtual ~ClientHost() = default;

    /// Put it on the wire now: a rollback may follow.
    virtual void send(Channel channel, ByteView message) = 0;

    /// What `cache_asset` got for that entry, in this or an earlier run. The client checks it.
    virtual std::optional<Bytes> cached_asset(const AssetEntry& /*entry*/) { return {}; }
    virtual void cache_asset(const AssetEntry& /*entry*/, Bytes&& /*compressed*/) {}

    /// The first snapshot of a match is adopted.
    virtual void on_joined(const Welcome& /*welcome*/) {}
    /// The server has begun its next match, and the timeline is gone until `on_joined`.
    virtual void on_next_match() {}
    virtual void on_match_status(const MatchStatus& /*status*/) {}
    virtual void on_scenes(const std::vector<std::string>& /*names*/) {}
    virtual void on_message(GameMessage&& /*message*/) {}
    virtual void on_command_outcome(const CommandAnswer& /*answer*/) {}
    virtual void on_roster(const Roster& /*roster*/) {}
    virtual void on_standing(const Standing& /*standing*/) {}
    /// Once for each tick, in order, with the hash that it had when it was first confirmed. Ticks that a
    /// snapshot jumps over are left out.
    virtual void on_confirmed(Tick /*tick*/, std::uint64_t /*hash*/) {}
    /// Just before that, with what its step got. A snapshot's tick has none.
    virtual void on_confirmed_inputs(Tick /*tick*/, const TickInputs& /*inputs*/) {}
    /// The server has `state` too, and made it from the tick before with `inputs`. Ticks come once each and
    /// in order; after a snapshot that jumps over some, `inputs` is null.
    virtual void on_verified(Tick /*tick*/, const TickInputs* /*inputs*/, const GameState& /*state*/) {}
    /// That part of `advance` begins.
    virtual void on_phase(PassPhase /*phase*/) {}
    /// For a desync that was asked for.
    virtual std::optional<FieldName> flip_a_bit(GameState& state) { return state.inject_desync(); }
    virtual void on_verdict(const VerdictRange& /*range*/) {}
    virtual void on_injection(const Injection& /*injection*/) {}
    virtual void on_desync(DesyncReport&& /*report*/) {}
    virtual void on_spread(const Spread& /*spread*/) {}
    /// Several repairs in a row have not lasted. It follows an `on_desync`.
    virtual void on_diverging() {}
    /// For the first few steps that throw. The client plays on.
    virtual void on_step_failure(StepFailure&& /*failure*/) {}
    virtual void on_effect(const EffectEvent& /*event*/) {}
};

}  // namespace backstep::netcode
