#pragma once

#include "physics/step/body_cache.hpp"

namespace backstep::physics {

/// A ball that rolls towards the next tile of a floor meets that tile's edge, whose slanted normal would
/// throw it up (a ghost collision). Of a round body's contacts with bodies that are not dynamic, this gives
/// one the plane of another, if its own body is flush with that plane. Meshes see to their own edges.
void smooth_seams(const BodyCache& cache, const CachedBody& owner, std::span<ActiveContact> contacts);

}  // namespace backstep::physics
