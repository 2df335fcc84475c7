#pragma once

#include <backstep/fields.hpp>

namespace backstep {

/// XXH3, 128 bits.
std::array<std::uint32_t, 4> wide_hash(std::span<const std::byte> bytes);

/// 16 lower-case hex digits.
std::string hash_text(std::uint64_t hash);

}  // namespace backstep
