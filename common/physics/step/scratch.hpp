#pragma once

#include <algorithm>
#include <cstddef>

namespace backstep::physics {

/// Scratch memory is reserved for this many contacts a body from the start.
inline constexpr std::size_t kUsualContactsPerBody = 4;

/// Lets a vector that is refilled on every tick hold `count` items. When it must grow, it grows well past
/// the need, so that a scene in a steady state stops allocating.
template <class Vector>
void make_room(Vector& vector, std::size_t count, std::size_t at_least = 256) {
    if (vector.capacity() < std::max(count, at_least)) vector.reserve(std::max(2 * count, at_least));
}

/// Gives it at least `count` items, of which the old ones keep their stale values.
template <class Vector>
void grow_to(Vector& vector, std::size_t count) {
    make_room(vector, count);
    if (vector.size() < count) vector.resize(count);
}

/// The same, with room for as many as `most`. Room that is never used costs only addresses.
template <class Vector>
void grow_to(Vector& vector, std::size_t count, std::size_t most) {
    make_room(vector, most);
    grow_to(vector, count);
}

/// Starts to bring all of an object into the processor's cache.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
    constexpr std::size_t kLineBytes = 64;
    for (std::size_t offset = 0; offset < sizeof(T); offset += kLineBytes) {
        __builtin_prefetch(reinterpret_cast<const std::byte*>(&object) + offset);
    }
}

}  // namespace backstep::physics
