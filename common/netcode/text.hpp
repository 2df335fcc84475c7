#pragma once

#include <backstep/archive.hpp>

#include <string>
#include <string_view>

namespace backstep::netcode {

inline constexpr std::size_t kMaxNameBytes = 48;
/// Of the line that says how a program was built.
inline constexpr std::size_t kMaxBuildBytes = 400;

/// Makes a stranger's text safe for a terminal, a log and JSON: valid UTF-8 on one line, with '?' in place of
/// each bad byte, control character and change of writing direction, cut between characters.
std::string clean_text(std::string_view text, std::size_t max_bytes);

inline std::string clean_name(std::string_view name) {
    return clean_text(name, kMaxNameBytes);
}

/// Reads a string, and cleans it. Throws DecodeError.
std::string read_text(Reader& reader, std::size_t max_bytes);

}  // namespace backstep::netcode
