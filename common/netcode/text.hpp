#pragma once

#include <string>
#include <string_view>

namespace backstep::netcode {

inline constexpr std::size_t kMaxNameBytes = 48;

/// Makes a stranger's text safe for a terminal, a log and JSON: valid UTF-8 on one line, with '?' in place of
/// each bad byte, control character and change of writing direction, cut between characters.
std::string clean_text(std::string_view text, std::size_t max_bytes);

inline std::string clean_name(std::string_view name) {
    return clean_text(name, kMaxNameBytes);
}

}  // namespace backstep::netcode
