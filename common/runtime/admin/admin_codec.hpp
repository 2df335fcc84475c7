// The bytes on an admin socket. A connection carries one request and one reply, each ended by the end of its
// direction's stream.
#pragma once

#include "netcode/protocol/protocol.hpp"
#include "runtime/admin/admin.hpp"

namespace backstep::runtime {

/// Room for the longest path and a reason.
inline constexpr std::size_t kMaxAdminRequestBytes = 8192;
/// Room for the largest ban file.
inline constexpr std::size_t kMaxAdminReplyBytes = std::size_t{16} << 20;

/// By AdminRequest::Action.
inline constexpr std::array<std::string_view, static_cast<std::size_t>(AdminRequest::Action::count)>
    kAdminActions{"players", "kick", "ban",   "unban",  "bans", "mute",
                  "unmute",  "say",  "pause", "resume", "scene"};

netcode::Bytes encode_admin_request(const AdminRequest& request);
/// Throws DecodeError. The texts are as they were sent, but hold no zero byte.
AdminRequest decode_admin_request(netcode::ByteView bytes);

netcode::Bytes encode_admin_reply(const AdminReply& reply);
/// Throws DecodeError. The texts come out clean.
AdminReply decode_admin_reply(netcode::ByteView bytes);

}  // namespace backstep::runtime
