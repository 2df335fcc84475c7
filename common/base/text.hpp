#pragma once

#include <algorithm>
#include <concepts>
#include <string>
#include <string_view>

namespace backstep {

/// Makes untrusted text safe for a terminal, a log and JSON: valid UTF-8 on one line, with '?' in place of
/// each bad byte, control character, invisible mark and change of writing direction, cut between characters.
/// The result is never longer than `text`.
std::string clean_text(std::string_view text, std::size_t max_bytes = std::string_view::npos);

/// "1 vote", "2 votes".
std::string counted(std::integral auto count, std::string_view noun) {
    return (std::to_string(count) + ' ').append(noun).append(count == 1 ? "" : "s");
}

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Without any of the `padding` at either end.
inline std::string_view trimmed(std::string_view text, std::string_view padding = " \t\r\n") {
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

}  // namespace backstep
