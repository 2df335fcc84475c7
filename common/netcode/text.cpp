#include "netcode/text.hpp"

#include <backstep/archive.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace backstep::netcode {
namespace {

struct Character {
    char32_t code = 0;  ///< Zero for a byte that starts no valid sequence.
    std::size_t bytes = 1;
};

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
    if (bytes == 0) return {lead, 1};
    if (bytes == 1 || bytes > std::min<std::size_t>(4, text.size())) return {};
    char32_t code = lead & (0x7FU >> bytes);
    for (const char next : text.substr(1, bytes - 1)) {
        if ((next & 0xC0) != 0x80) return {};
        code = code << 6 | static_cast<char32_t>(next & 0x3F);
    }
    constexpr std::array<char32_t, 5> kSmallest{0, 0, 0x80, 0x800, 0x10000};
    if (code < kSmallest[bytes] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return {};
    return {code, bytes};
}

bool is_printable(char32_t code) {
    const bool control = code < 0x20 || (code >= 0x7F && code <= 0x9F);
    const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !control && !reorders;
}

}  // namespace

std::string clean_text(std::string_view text, std::size_t max_bytes) {
    std::string clean;
    while (!text.empty()) {
        const Character character = first_character(text);
        const std::string_view piece = is_printable(character.code) ? text.substr(0, character.bytes) : "?";
        if (clean.size() + piece.size() > max_bytes) break;
        clean += piece;
        text.remove_prefix(character.bytes);
    }
    return clean;
}

std::string read_text(Reader& reader, std::size_t max_bytes) {
    std::string text;
    reader(text);
    return clean_text(text, max_bytes);
}

}  // namespace backstep::netcode
