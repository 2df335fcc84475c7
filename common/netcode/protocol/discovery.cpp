#include "netcode/protocol/discovery.hpp"

#include <backstep/archive.hpp>

#include "base/assert.hpp"
#include "netcode/protocol/text.hpp"

namespace backstep::netcode {
namespace {

constexpr std::string_view kMarkStart =
    "\xFF\xFF"
    "BKSP";

/// The counts of players have one byte, which stops at 255, and again two at the end.
template <class Archive>
void transfer(Archive& archive, Answer& answer, std::array<std::uint8_t, 2>& counts) {
    ServerListing& server = answer.server;
    archive(answer.query_id, server.id, server.protocol, server.revision, counts[0], counts[1],
            server.needs_password, server.game, server.name, server.scene);
}

std::uint8_t saturated(std::uint16_t count) {
    return static_cast<std::uint8_t>(std::min<std::uint16_t>(count, 0xFF));
}

void clean_names(ServerListing& server) {
    for (std::string* name : {&server.game, &server.name, &server.scene}) *name = clean_name(*name);
}

}  // namespace

Bytes marked(Mark mark) {
    Bytes bytes(kMarkBytes, static_cast<std::byte>(mark));
    std::memcpy(bytes.data(), kMarkStart.data(), kMarkStart.size());
    return bytes;
}

std::optional<ByteView> after_mark(Mark mark, ByteView datagram) {
    if (datagram.size() < kMarkBytes ||
        std::memcmp(datagram.data(), kMarkStart.data(), kMarkStart.size()) != 0 ||
        datagram[kMarkStart.size()] != static_cast<std::byte>(mark))
        return std::nullopt;
    return datagram.subspan(kMarkBytes);
}

Bytes encode_query(std::uint64_t query_id) {
    Bytes datagram = marked(Mark::query);
    Writer{datagram}(query_id);
    datagram.resize(kQueryBytes);
    return datagram;
}

std::optional<Answer> decode_answer(ByteView datagram) {
    if (!after_mark(Mark::answer, datagram)) return std::nullopt;
    Answer answer;
    try {
        Reader reader(datagram.subspan(kMarkBytes));
        std::array<std::uint8_t, 2> counts{};
        transfer(reader, answer, counts);
        answer.server.players = counts[0];
        answer.server.max_players = counts[1];
        if (reader.remaining() > 0) reader(answer.server.players, answer.server.max_players);
    } catch (const DecodeError&) {
        return std::nullopt;
    }
    clean_names(answer.server);
    return answer;
}

std::optional<Bytes> QueryResponder::answer(Micros now, Origin origin, ByteView datagram,
                                            const ServerListing& listing) {
    if (!after_mark(Mark::query, datagram) || datagram.size() < kQueryBytes) return std::nullopt;
    if (!per_origin_[origin].take(now) || !in_all_.take(now)) return std::nullopt;
    Answer answer{.server = listing};
    Reader{datagram.subspan(kMarkBytes)}(answer.query_id);
    clean_names(answer.server);
    Bytes reply = marked(Mark::answer);
    Writer writer(reply);
    std::array counts{saturated(listing.players), saturated(listing.max_players)};
    transfer(writer, answer, counts);
    writer(listing.players, listing.max_players);
    BACKSTEP_ASSERT(reply.size() <= kQueryBytes);
    return reply;
}

}  // namespace backstep::netcode
