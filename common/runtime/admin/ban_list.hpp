// The text of a ban file. A line is `TARGET [name="..."] [reason="..."] [# comment]`, a comment, or blank.
#pragma once

#include <functional>

#include "netcode/protocol/endpoint.hpp"
#include "runtime/admin/admin.hpp"

namespace backstep::runtime {

inline constexpr std::size_t kMaxBanFileBytes = std::size_t{4} << 20;
inline constexpr std::size_t kMaxBanReasonBytes = 200;

/// One text for all addresses of an IpAddress::origin, such as "203.0.113.7" or "2001:db8:0:1::/64".
std::string ban_target(const netcode::IpAddress& address);
/// The same for an address as people type it, and `key_text` for a key. Empty for anything else.
std::optional<std::string> ban_target(std::string_view typed);

/// Throws UsageError, "FILE:LINE: cause". Names and reasons come out clean.
std::vector<Ban> parse_bans(std::string_view text, const std::string& file);

// These take a text that parses, and keep every byte of its other lines.

std::string with_ban(std::string text, const Ban& ban);
std::string without_bans(std::string_view text, const std::function<bool(const Ban&)>& lifted);

}  // namespace backstep::runtime
