// A convex shape against a mesh or a height field.
#pragma once

#include "physics/composite/clusters.hpp"
#include "physics/composite/pieces.hpp"

namespace backstep::physics {

/// Asks all that may lie against the surface, the surface included.
class SeamTest {
public:
    /// As `rises_at`, in the surface's frame.
    [[nodiscard]] virtual bool anything_rises_at(Vec3 point_m, Vec3 normal, float level_m) const = 0;

protected:
    ~SeamTest() = default;
};

/// The part and the horizon are in the surface's frame, as are the manifolds. Their normals point at the
/// part, and their separations are those of now; `Manifold::separation_m` is that after the travel. Returns
/// how many there are.
std::size_t collide_surface(const geometry::Surface& surface, const Part& part, const Horizon& horizon,
                            const SeamTest& seams, std::span<SurfaceManifold, kMaxSurfaceManifolds> out);

}  // namespace backstep::physics
