#pragma once

#include "netcode/protocol.hpp"
#include "netcode/telemetry.hpp"

namespace backstep::netcode {

/// The evidence of one desync, complete enough to run its tick again. A state is empty if the client lacked
/// it.
struct DesyncReport {
    GameIdentity game;
    Desync desync;
    Bytes agreed_state;  ///< Of the tick before the first bad one; only if that one is the compared tick.
    TickInputs inputs;   ///< Of the first bad tick; only with `agreed_state`.
    Bytes client_state;  ///< Of the compared tick.
    Bytes server_state;
};

/// Before and after compression.
inline constexpr std::size_t kMaxReportBytes = std::size_t{400} << 20;

/// The contents of a report file; docs/desyncs.md gives the format.
Bytes encode(const DesyncReport& report);
/// Throws DecodeError.
DesyncReport decode_desync_report(ByteView file);

/// Which side's state comes out when this build runs the bad tick again, from the agreed state.
enum class Rerun : std::uint8_t {
    other_simulation,
    no_agreed_state,
    gives_server,
    gives_client,
    gives_neither
};
/// Throws if a state in the report does not load.
Rerun rerun(const DesyncReport& report, Game& game);

}  // namespace backstep::netcode
