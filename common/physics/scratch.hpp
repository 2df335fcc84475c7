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

}  // namespace backstep::physics
