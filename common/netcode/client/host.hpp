#pragma once

#include "netcode/desync_report.hpp"
#include "netcode/messages.hpp"
#include "netcode/telemetry.hpp"

namespace backstep::netcode {

/// The edge of the client's logic: what it asks of the program around it, and what it tells it.
/// No method may call back into the client.
class ClientHost {
public:
    virtual ~ClientHost() = default;

    /// Put it on the wire now: a rollback may follow.
    virtual void send(Channel channel, ByteView message) = 0;

    /// The first snapshot is adopted.
    virtual void on_joined(const Welcome& welcome) = 0;
    virtual void on_roster(const Roster& roster) = 0;
    /// Once for each tick, in order, with the hash that it had when it was first confirmed. Ticks that a
    /// snapshot jumps over are left out.
    virtual void on_confirmed(Tick tick, std::uint64_t hash) = 0;
    virtual void on_verdict(const VerdictRange& range) = 0;
    virtual void on_injection(const Injection& injection) = 0;
    virtual void on_desync(DesyncReport report) = 0;
    virtual void on_effect(const EffectEvent& event) = 0;
};

}  // namespace backstep::netcode
