#pragma once

#include <backstep/fields.hpp>

#include <bit>
#include <cstdint>
#include <span>
#include <string>

namespace backstep {

static_assert(std::endian::native == std::endian::little, "Hashes and snapshots read records as bytes");

/// XXH3, 64 bits.
std::uint64_t hash_bytes(std::span<const std::byte> bytes, std::uint64_t seed = 0);

/// Folds `next` into `chain`. The order matters.
inline std::uint64_t hash_chain(std::uint64_t chain, std::uint64_t next) {
    const std::array<std::uint64_t, 2> both{chain, next};
    return hash_bytes(std::as_bytes(std::span(both)));
}

template <PackedRecord R>
std::uint64_t hash_record(const R& record) {
    return hash_bytes(std::as_bytes(std::span(&record, 1)));
}

/// 16 lower-case hex digits.
std::string hash_text(std::uint64_t hash);

}  // namespace backstep
