// Pieces of messages about what someone typed. None depends on the locale.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace backstep {

/// Cut to `max_bytes` at a whole character, and with no control character, so that it keeps to one line.
std::string printable(std::string_view text, std::size_t max_bytes = 80);
std::string in_quotes(std::string_view text);
/// Such as `"box", "sphere" or "hull"`.
std::string alternatives(std::span<const std::string_view> words);
std::string number_text(double number);
/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
/// The one of `known` that the fewest edits turn `word` into. Empty if `known` is.
std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known);

}  // namespace backstep
