#pragma once

#include <backstep/asset.hpp>

#include "netcode/protocol/protocol.hpp"
#include "netcode/protocol/telemetry.hpp"

namespace backstep::netcode {

/// One that a report's states name.
struct ReportAsset {
    AssetId id;
    Bytes bytes;  ///< Empty for a mesh, a height field or a texture, which a report only names.
};

/// The evidence of one desync, complete enough to run its tick again. Whatever the client lacked is empty.
struct DesyncReport {
    GameIdentity game;
    Desync desync;
    Bytes agreed_state;  ///< Of the tick before the first bad one.
    TickInputs inputs;   ///< Of the first bad tick; only with `agreed_state`.
    Bytes client_state;  ///< Of the compared tick.
    Bytes server_state;

    std::string client_build;
    std::string server_build;
    /// The hash that `agreed_state` had when the server agreed with it.
    std::optional<std::uint64_t> agreed_hash;
    /// What the client got each time that it ran the first bad tick again: hash_bytes of the saved state.
    std::vector<std::uint64_t> client_reruns;
    /// Only if the compared tick is a later one: the client's state of the first bad tick, and the inputs
    /// after it, up to the compared tick's.
    Bytes first_client_state;
    std::vector<TickInputs> later_inputs;

    // Format 1 has none of the rest.

    /// The client's hash of the first bad tick as its step left it, and as it was when it was confirmed.
    std::optional<std::uint64_t> stepped_hash;
    std::optional<std::uint64_t> confirmed_hash;
    std::optional<std::uint64_t> server_hash;  ///< Of the first bad tick.
    /// The `fingerprint` of the state that the server made that tick from.
    std::optional<std::uint64_t> server_agreed;
    Roster roster;                     ///< The latest name of each slot.
    std::uint64_t client_program = 0;  ///< A hash of the client's executable. Zero: unknown.
    std::uint64_t client_run = 0;      ///< The same in all reports of one run of a client.
    std::vector<ReportAsset> assets;   ///< Each after its needs.

    [[nodiscard]] bool compares_first_bad_tick() const { return desync.compared_tick == desync.tick; }
    /// The client's.
    [[nodiscard]] const Bytes& first_bad_state() const {
        return compares_first_bad_tick() ? client_state : first_client_state;
    }
};

/// Goes up with each change to the format. Every earlier one must still be read.
inline constexpr std::uint32_t kReportVersion = 2;
/// Before and after compression.
inline constexpr std::size_t kMaxReportBytes = std::size_t{520} << 20;
inline constexpr std::size_t kMaxLaterInputs = 10 * kMaxTickRate;

/// A report file is its body, sealed: compressed, with a header and a checksum. docs/reports.md gives the
/// format.
Bytes report_body(const DesyncReport& report);
Bytes seal_report(ByteView body);
inline Bytes encode(const DesyncReport& report) {
    return seal_report(report_body(report));
}
/// Reads every format up to kReportVersion. Throws DecodeError.
DesyncReport decode_desync_report(ByteView file);

/// Names a state by its saved bytes, as `client_reruns` does. Unlike its hash, this relies on no cache, and
/// can be checked without the game.
std::uint64_t fingerprint(const GameState& state);

}  // namespace backstep::netcode
