#include "runtime/admin/admin_codec.hpp"

#include "netcode/protocol/text.hpp"

namespace backstep::runtime {
namespace {

/// "BSA1". Its last letter goes up with each change to either message.
constexpr std::uint32_t kFormat = 0x31415342;
constexpr std::size_t kLengthBytes = sizeof(std::uint32_t);

void read_format(Reader& reader) {
    std::uint32_t format = 0;
    reader(format);
    Reader::require(format == kFormat, "it is of another program or release");
}

std::string read_clean(Reader& reader) {
    return netcode::read_text(reader, std::string::npos);
}

}  // namespace

netcode::Bytes encode_admin_request(const AdminRequest& request) {
    netcode::Bytes bytes;
    Writer writer(bytes);
    writer(kFormat, static_cast<std::uint8_t>(request.action), request.argument, request.reason);
    return bytes;
}

AdminRequest decode_admin_request(netcode::ByteView bytes) {
    Reader::require(bytes.size() <= kMaxAdminRequestBytes, "it is too long");
    Reader reader(bytes);
    read_format(reader);
    AdminRequest request;
    std::uint8_t action = 0;
    reader(action, request.argument, request.reason);
    reader.expect_end();
    Reader::require(action < kAdminActions.size(), "there is no such action");
    Reader::require((request.argument + request.reason).find('\0') == std::string::npos,
                    "it holds a zero byte");
    request.action = static_cast<AdminRequest::Action>(action);
    return request;
}

netcode::Bytes encode_admin_reply(const AdminReply& reply) {
    netcode::Bytes bytes;
    Writer writer(bytes);
    writer(kFormat, reply.done, reply.text, static_cast<std::uint32_t>(reply.players.size()));
    for (const AdminPlayer& player : reply.players)
        writer(player.slot, player.bot, player.muted, player.rtt_ms, player.name, player.key, player.address);
    writer(static_cast<std::uint32_t>(reply.bans.size()));
    for (const Ban& ban : reply.bans) writer(ban.target, ban.name, ban.reason);
    return bytes;
}

AdminReply decode_admin_reply(netcode::ByteView bytes) {
    Reader reader(bytes);
    read_format(reader);
    AdminReply reply;
    reader(reply.done);
    reply.text = read_clean(reader);
    reply.players.resize(reader.read_count(3 * kLengthBytes));
    for (AdminPlayer& player : reply.players) {
        reader(player.slot, player.bot, player.muted, player.rtt_ms);
        for (std::string* text : {&player.name, &player.key, &player.address}) *text = read_clean(reader);
    }
    reply.bans.resize(reader.read_count(3 * kLengthBytes));
    for (Ban& ban : reply.bans) {
        for (std::string* text : {&ban.target, &ban.name, &ban.reason}) *text = read_clean(reader);
    }
    reader.expect_end();
    return reply;
}

}  // namespace backstep::runtime
