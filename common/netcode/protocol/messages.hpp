// The reliable messages: one byte for the alternative's index, then its fields in a cereal archive.
#pragma once

#include <backstep/asset.hpp>
#include <backstep/game.hpp>

#include <optional>
#include <string>
#include <variant>

#include "netcode/protocol/protocol.hpp"
#include "netcode/secure/keys.hpp"

namespace backstep::netcode {

/// The first message.
struct Hello {
    GameIdentity game;
    std::string name;
    bool spectator = false;
    std::optional<Token> token;  ///< Without one, a player cannot rejoin.
};

inline constexpr std::size_t kMaxReasonBytes = 300;

struct Refusal {
    std::string reason;
};

struct Welcome {
    std::string server_name;
    std::int32_t tick_rate = 0;
    PlayerSlot slot = kNoSlot;
    Tick tick = 0;          ///< Of the first snapshot. The authoritative inputs follow from the tick after.
    bool rejoined = false;  ///< The token was known, and this is its seat.
    std::string server_build;  ///< For desync reports.
};

struct RosterEntry {
    PlayerSlot slot = 0;
    std::string name;  ///< Empty when the slot has become free.
};

inline constexpr std::uint32_t kMaxHashesInList = 128;

/// Asks for single ticks' hashes, when a chain differs and more than one tick could be to blame.
struct HashRequest {
    Tick first_tick = 0;
    std::uint32_t count = 0;
};

struct HashList {
    Tick first_tick = 0;
    std::vector<std::uint64_t> hashes;  ///< Empty if the client no longer has them.
};

struct SnapshotBegin {
    Epoch epoch = 0;
    Tick tick = 0;
    std::uint64_t hash = 0;
    /// Set for a repair. Otherwise the client is joining, or has fallen behind the server's history.
    std::optional<Tick> first_bad_tick;
    std::uint32_t raw_bytes = 0;
    std::uint32_t compressed_bytes = 0;
    /// For a repair, as far as the server still has them: its hash of the first bad tick, and the
    /// `fingerprint` of the state that it made that tick from.
    std::optional<std::uint64_t> bad_tick_hash{};
    std::optional<std::uint64_t> agreed_fingerprint{};
};

struct AssetEntry {
    AssetId id;
    /// BLAKE2b of its bytes. A false server could forge an id, so a cache that all servers share goes by
    /// this.
    Block<16> digest{};
    std::uint32_t raw_bytes = 0;
    std::uint32_t compressed_bytes = 0;

    bool operator==(const AssetEntry&) const = default;
};

inline constexpr std::size_t kMaxEntriesInOffer = 28;

/// Those before a SnapshotBegin list all the assets of its state, each after its needs. Without any, the
/// list is that of the snapshot before.
struct AssetOffer {
    std::vector<AssetEntry> entries;
};

/// The assets that the client lacks. They follow that snapshot's bytes, in the order of the offer.
struct AssetRequest {
    Epoch epoch = 0;
    std::vector<std::uint8_t> bits;  ///< One for each entry, from the lowest of the first byte.

    [[nodiscard]] bool wants(std::size_t entry) const {
        return entry / 8 < bits.size() && (bits[entry / 8] >> entry % 8 & 1) != 0;
    }
};

using ClientMessage = std::variant<Hello, HashList, AssetRequest>;
using ServerMessage = std::variant<Refusal, Welcome, RosterEntry, HashRequest, SnapshotBegin, AssetOffer>;

Bytes encode(const ClientMessage& message);
Bytes encode(const ServerMessage& message);
/// Empty unless the bytes are exactly one message with every field in range. Names come out as clean text.
std::optional<ClientMessage> decode_client_message(ByteView bytes);
std::optional<ServerMessage> decode_server_message(ByteView bytes);

}  // namespace backstep::netcode
