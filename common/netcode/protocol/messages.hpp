// The reliable messages: one byte for the alternative's index, then its fields in a cereal archive.
#pragma once

#include <backstep/asset.hpp>
#include <backstep/match.hpp>
#include <backstep/ticket.hpp>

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
    Payload data{};
    std::uint8_t companions = 0;  ///< So many CompanionHellos follow.
    /// The same in each connection of one run of a client, whose commands are numbered together.
    std::uint32_t run = 0;
    bool has_state = false;          ///< From an earlier connection. A patch to that will do as its snapshot.
    std::uint16_t ticket_bytes = 0;  ///< They follow in TicketParts.
};

inline constexpr std::size_t kTicketPartBytes = 1024;

struct TicketPart {
    std::string text;
};

struct CompanionHello {
    std::string name;
    Payload data{};
};

inline constexpr std::size_t kMaxReasonBytes = 300;

struct Refusal {
    std::string reason;
};

/// Once when the client is admitted, and again at the start of each later match.
struct Welcome {
    std::string server_name;
    std::int32_t tick_rate = 0;
    PlayerSlot slot = kNoSlot;
    Tick tick = 0;          ///< Of the first snapshot. The authoritative inputs follow from the tick after.
    bool rejoined = false;  ///< The token was known, and this is its seat.
    std::string server_build;  ///< For desync reports.
    MatchNumber match = 1;
    std::vector<PlayerSlot> companions{};
};

struct RosterEntry {
    PlayerSlot slot = 0;
    std::string name;  ///< Empty when the slot has become free.
};

/// Of the roster and the list of scenes, in one message.
inline constexpr std::size_t kMaxNamesInMessage = 20;

struct RosterUpdate {
    std::vector<RosterEntry> entries;
};

/// They go on the end of the server's list.
struct SceneNames {
    std::vector<std::string> names;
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

inline constexpr std::size_t kMaxSections = 128;
inline constexpr std::size_t kMaxPagesInList = 128;

/// Asks what the client has of the next snapshot, which is then a patch. See pages.hpp.
struct SnapshotOutline {
    Tick tick = 0;
    bool repair = false;  ///< The client can confirm that tick itself, and so compare its own state of it.
    std::uint32_t raw_bytes = 0;
    std::vector<std::uint64_t> sections{};
};

/// The answer, in as many of these as it takes.
struct PageList {
    std::vector<std::uint64_t> pages{};
    bool last = false;
    /// In the last: a bit for each of the outline's sections that the client has.
    std::array<std::uint64_t, kMaxSections / 64> sections{};

    [[nodiscard]] bool has_section(std::size_t i) const { return (sections[i / 64] >> i % 64 & 1) != 0; }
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

inline constexpr std::size_t kCommandPartBytes = 1024;
/// How many commands of a client may await their outcome, and how much they may weigh together.
inline constexpr std::size_t kMaxOpenCommands = 64;
inline constexpr std::size_t kMaxOpenCommandWeight = 16 << 10;

/// A command is its parts' bytes in a row, and the rest of its last part.
struct CommandPart {
    std::uint32_t number = 0;
    std::uint8_t local = 0;  ///< Which of the client's players.
    MatchNumber match = 0;
    Tick tick = 0;  ///< The earliest.
    Payload payload{};
    bool last = true;
};

inline constexpr const char* kMatchHasEnded = "the match has ended";

struct CommandAnswer {
    std::uint32_t number = 0;
    std::optional<Tick> tick{};  ///< Empty: refused.
    std::string refusal{};
};

struct Post {
    std::optional<Slots> to{};
    Payload payload{};
};

/// So many more Posts, or GameMessages, have been dealt with.
struct MailReceipt {
    std::uint8_t count = 0;
};

struct Wish {
    MatchNumber match = 0;
    bool ready = false;
    std::optional<std::uint8_t> vote{};
};

/// After a repair, for the server's log and recording: only the client has seen both states.
struct Finding {
    Tick tick = 0;  ///< The first bad one.
    FieldName what{};
};

using ClientMessage = std::variant<Hello, HashList, AssetRequest, CompanionHello, CommandPart, Post,
                                   MailReceipt, Wish, Finding, PageList, TicketPart>;
using ServerMessage =
    std::variant<Refusal, Welcome, RosterUpdate, HashRequest, SnapshotBegin, AssetOffer, CommandAnswer,
                 GameMessage, MailReceipt, MatchStatus, SceneNames, SnapshotOutline>;

Bytes encode(const ClientMessage& message);
Bytes encode(const ServerMessage& message);
/// Empty unless the bytes are exactly one message with every field in range. Names come out as clean text.
std::optional<ClientMessage> decode_client_message(ByteView bytes);
std::optional<ServerMessage> decode_server_message(ByteView bytes);

}  // namespace backstep::netcode
