#include "netcode/protocol/messages.hpp"

#include <backstep/archive.hpp>

#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/vector.hpp>

#include "base/assert.hpp"
#include "netcode/protocol/payloads.hpp"
#include "netcode/protocol/snapshot.hpp"
#include "netcode/protocol/text.hpp"

// cereal finds each `serialize` by argument-dependent lookup, so it cannot be in the unnamed namespace.

namespace backstep {

template <class Archive>
static void serialize(Archive& archive, GameMessage& message) {
    archive(message.from_server, message.from, message.name, message.to_all, message.payload);
}

template <class Archive>
static void serialize(Archive& archive, MatchStatus& status) {
    auto phase = static_cast<std::uint8_t>(status.phase);
    archive(status.number, phase, status.scene, status.ends_at, status.result, status.players_needed,
            status.ready, status.votes);
    if constexpr (Archive::is_loading::value) status.phase = static_cast<MatchPhase>(phase);
}

}  // namespace backstep

namespace backstep::netcode {

template <class Archive>
static void serialize(Archive& archive, Hello& hello) {
    archive(hello.game.name, hello.game.revision, hello.game.held_bytes, hello.name, hello.spectator,
            hello.token, hello.data, hello.companions, hello.run, hello.has_state, hello.ticket_bytes);
}
template <class Archive>
static void serialize(Archive& archive, TicketPart& part) {
    archive(part.text);
}
template <class Archive>
static void serialize(Archive& archive, Refusal& refusal) {
    archive(refusal.reason);
}
template <class Archive>
static void serialize(Archive& archive, Welcome& welcome) {
    archive(welcome.server_name, welcome.tick_rate, welcome.slot, welcome.tick, welcome.rejoined,
            welcome.server_build, welcome.match, welcome.companions);
}
template <class Archive>
static void serialize(Archive& archive, RosterEntry& entry) {
    archive(entry.slot, entry.name);
}
template <class Archive>
static void serialize(Archive& archive, HashRequest& request) {
    archive(request.first_tick, request.count);
}
template <class Archive>
static void serialize(Archive& archive, HashList& list) {
    archive(list.first_tick, list.hashes);
}
template <class Archive>
static void serialize(Archive& archive, SnapshotOutline& outline) {
    archive(outline.tick, outline.repair, outline.raw_bytes, outline.sections);
}

template <class Archive>
static void serialize(Archive& archive, PageList& list) {
    archive(list.pages, list.last, list.sections);
}

template <class Archive>
static void serialize(Archive& archive, SnapshotBegin& begin) {
    archive(begin.epoch, begin.tick, begin.hash, begin.first_bad_tick, begin.raw_bytes,
            begin.compressed_bytes, begin.bad_tick_hash, begin.agreed_fingerprint);
}
template <class Archive>
static void serialize(Archive& archive, AssetEntry& entry) {
    archive(entry.id.words, entry.digest, entry.raw_bytes, entry.compressed_bytes);
}
template <class Archive>
static void serialize(Archive& archive, AssetOffer& offer) {
    archive(offer.entries);
}
template <class Archive>
static void serialize(Archive& archive, AssetRequest& request) {
    archive(request.epoch, request.bits);
}

template <class Archive>
static void serialize(Archive& archive, CompanionHello& hello) {
    archive(hello.name, hello.data);
}

template <class Archive>
static void serialize(Archive& archive, RosterUpdate& update) {
    archive(update.entries);
}

template <class Archive>
static void serialize(Archive& archive, SceneNames& scenes) {
    archive(scenes.names);
}

template <class Archive>
static void serialize(Archive& archive, CommandPart& part) {
    archive(part.number, part.local, part.match, part.tick, part.payload, part.last);
}

template <class Archive>
static void serialize(Archive& archive, CommandAnswer& answer) {
    archive(answer.number, answer.tick, answer.refusal);
}

template <class Archive>
static void serialize(Archive& archive, Post& post) {
    archive(post.to, post.payload);
}

template <class Archive>
static void serialize(Archive& archive, MailReceipt& receipt) {
    archive(receipt.count);
}

template <class Archive>
static void serialize(Archive& archive, Wish& wish) {
    archive(wish.match, wish.ready, wish.vote);
}

template <class Archive>
static void serialize(Archive& archive, Finding& finding) {
    archive(finding.tick, finding.what.object, finding.what.field);
}

namespace {

bool accept(Hello& hello) {
    hello.game.name = clean_name(hello.game.name);
    hello.name = clean_name(hello.name);
    return fits(hello.data, kMaxPlayerDataBytes) && hello.ticket_bytes <= kMaxTicketBytes &&
           hello.companions < (hello.spectator ? 1 : kMaxLocalPlayers);
}

bool accept(TicketPart& part) {
    return !part.text.empty();
}

bool accept(CompanionHello& hello) {
    hello.name = clean_name(hello.name);
    return fits(hello.data, kMaxPlayerDataBytes);
}
bool accept(Refusal& refusal) {
    refusal.reason = clean_text(refusal.reason, kMaxReasonBytes);
    return true;
}
bool accept(Welcome& welcome) {
    welcome.server_name = clean_name(welcome.server_name);
    welcome.server_build = clean_text(welcome.server_build, kMaxBuildBytes);
    return welcome.tick_rate >= kMinTickRate && welcome.tick_rate <= kMaxTickRate && is_tick(welcome.tick) &&
           (welcome.slot < kMaxPlayers || welcome.slot == kNoSlot) &&
           std::ranges::all_of(welcome.companions, [](PlayerSlot slot) { return slot < kMaxPlayers; });
}
bool accept(RosterUpdate& update) {
    for (RosterEntry& entry : update.entries) entry.name = clean_name(entry.name);
    return std::ranges::all_of(update.entries,
                               [](const RosterEntry& entry) { return entry.slot < kMaxPlayers; });
}

bool accept(SceneNames& scenes) {
    for (std::string& name : scenes.names) name = clean_name(name);
    return true;
}

bool accept(const CommandPart& part) {
    return part.local < kMaxLocalPlayers && is_tick(part.tick) && fits(part.payload, kCommandPartBytes);
}

bool accept(CommandAnswer& answer) {
    answer.refusal = clean_text(answer.refusal, kMaxReasonBytes);
    return is_tick(answer.tick.value_or(0));
}

bool accept_mail(Payload& payload) {
    if (payload.type == kChatType) payload = chat_payload(clean_text(text_of(payload), kMaxChatBytes));
    return fits(payload, kMaxGameMessageBytes);
}

bool accept(Post& post) {
    return accept_mail(post.payload);
}

bool accept(GameMessage& message) {
    message.name = clean_name(message.name);
    return (message.from < kMaxPlayers || message.from == kNoSlot) && accept_mail(message.payload);
}

bool accept(const MailReceipt& receipt) {
    return receipt.count > 0;
}

bool accept(const Wish& wish) {
    return wish.vote.value_or(0) < kMaxScenes;
}

bool accept(Finding& finding) {
    finding.what = clean_field_name(finding.what);
    return is_tick(finding.tick);
}

bool accept(MatchStatus& status) {
    status.scene = clean_name(status.scene);
    status.result = clean_text(status.result, kMaxResultBytes);
    return status.phase < MatchPhase::count && is_tick(status.ends_at.value_or(0)) &&
           status.players_needed >= 0 && status.players_needed <= int{kMaxPlayers} &&
           status.votes.size() <= kMaxScenes;
}

bool accept(const HashRequest& request) {
    return is_tick(request.first_tick) && request.count <= kMaxHashesInList;
}
bool accept(const HashList& list) {
    return is_tick(list.first_tick) && list.hashes.size() <= kMaxHashesInList;
}
bool accept(const SnapshotOutline& outline) {
    return is_tick(outline.tick) && outline.raw_bytes <= kMaxSnapshotBytes &&
           outline.sections.size() <= kMaxSections;
}

bool accept(const PageList& list) {
    return list.pages.size() == kMaxPagesInList || (list.last && list.pages.size() < kMaxPagesInList);
}

bool accept(const SnapshotBegin& begin) {
    const Tick bad_tick = begin.first_bad_tick.value_or(0);
    return begin.epoch != 0 && is_tick(begin.tick) && is_tick(bad_tick) && bad_tick <= begin.tick &&
           begin.raw_bytes <= kMaxSnapshotBytes && begin.compressed_bytes > 0 &&
           begin.compressed_bytes <= kMaxSnapshotBytes;
}
bool accept(const AssetOffer& offer) {
    return std::ranges::all_of(offer.entries, [](const AssetEntry& entry) {
        return entry.raw_bytes <= kMaxAssetBytes && entry.compressed_bytes > 0 &&
               entry.compressed_bytes <= max_compressed_bytes(entry.raw_bytes);
    });
}
bool accept(const AssetRequest& request) {
    return request.bits.size() <= kMaxAssets / 8;
}

template <class Message>
Bytes encode_any(const Message& message) {
    Bytes bytes;
    Writer writer(bytes);
    writer(static_cast<std::uint8_t>(message.index()));
    std::visit([&](const auto& alternative) { writer(alternative); }, message);
    BACKSTEP_ASSERT(bytes.size() <= kMaxMessageBytes);
    return bytes;
}

template <class Message, std::size_t Index = 0>
Message read_alternative(Reader& reader, std::size_t index) {
    if constexpr (Index == std::variant_size_v<Message>) {
        throw DecodeError("unknown message");
    } else {
        if (index != Index) return read_alternative<Message, Index + 1>(reader, index);
        std::variant_alternative_t<Index, Message> alternative;
        reader(alternative);
        reader.expect_end();
        Reader::require(accept(alternative), "a value is out of range");
        return alternative;
    }
}

template <class Message>
std::optional<Message> decode_any(ByteView bytes) {
    if (bytes.empty() || bytes.size() > kMaxMessageBytes) return std::nullopt;
    try {
        Reader reader(bytes.subspan(1));
        return read_alternative<Message>(reader, std::to_integer<std::size_t>(bytes[0]));
    } catch (const DecodeError&) {
        return std::nullopt;
    }
}

}  // namespace

Bytes encode(const ClientMessage& message) {
    return encode_any(message);
}

Bytes encode(const ServerMessage& message) {
    return encode_any(message);
}

std::optional<ClientMessage> decode_client_message(ByteView bytes) {
    return decode_any<ClientMessage>(bytes);
}

std::optional<ServerMessage> decode_server_message(ByteView bytes) {
    return decode_any<ServerMessage>(bytes);
}

}  // namespace backstep::netcode
