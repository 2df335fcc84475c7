#include "base/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace backstep {

std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::array<std::uint32_t, 4> wide_hash(std::span<const std::byte> bytes) {
    return std::bit_cast<std::array<std::uint32_t, 4>>(XXH3_128bits(bytes.data(), bytes.size()));
}

std::string hash_text(std::uint64_t hash) {
    std::string text(16, '0');
    for (auto digit = text.rbegin(); digit != text.rend(); ++digit, hash >>= 4) {
        *digit = "0123456789abcdef"[hash & 15];
    }
    return text;
}

}  // namespace backstep
