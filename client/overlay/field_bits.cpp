#include "overlay/field_bits.hpp"

#include <fmt/core.h>

#include <bit>

namespace backstep::client {

using Kind = FieldValue::Kind;

int bit_count(const FieldDifference& difference) {
    if (difference.ours.kind != Kind::integer) return difference.ours.kind == Kind::float32 ? 32 : 64;
    const std::uint64_t both = difference.ours.bits | difference.theirs.bits | 0x80U;
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::bit_width(both))));
}

std::string hex_text(const FieldValue& value, int bit_count) {
    return fmt::format("{:0{}x}", value.bits, bit_count / 4);
}

std::string binary_text(const FieldValue& value, int bit_count) {
    const int fraction_bits = value.kind == Kind::float32 ? 23 : 52;
    std::string text;
    for (int bit = bit_count - 1; bit >= 0; --bit) {
        text += (value.bits >> bit & 1U) != 0 ? '1' : '0';
        const bool ends_part =
            value.kind == Kind::integer ? bit % 8 == 0 : bit == bit_count - 1 || bit == fraction_bits;
        if (ends_part && bit > 0) text += ' ';
    }
    return text;
}

}  // namespace backstep::client
