// Arrays inside an asset, which are used where they lie.
#pragma once

#include <backstep/archive.hpp>

namespace backstep::geometry {

/// The count, the items, and zeros up to a multiple of four bytes.
template <class Item>
void write_array(Writer& writer, std::span<const Item> items) {
    constexpr std::uint32_t kZero = 0;
    writer(static_cast<std::uint32_t>(items.size()));
    writer.write(items.data(), items.size_bytes());
    writer.write(&kZero, (4 - items.size_bytes() % 4) % 4);
}

/// Takes one from the front of `bytes`, which is aligned. Throws DecodeError.
template <class Item>
std::span<const Item> take_array(std::span<const std::byte>& bytes) {
    const std::size_t count = Reader(bytes).read_count(sizeof(Item));
    const std::span items(reinterpret_cast<const Item*>(bytes.data() + sizeof(std::uint32_t)), count);
    bytes = bytes.subspan(std::min(sizeof(std::uint32_t) + (items.size_bytes() + 3) / 4 * 4, bytes.size()));
    return items;
}

}  // namespace backstep::geometry
