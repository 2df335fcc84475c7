#pragma once

#include <backstep/geometry.hpp>

#include "physics/convex/patch.hpp"

namespace backstep::physics {

inline constexpr std::size_t kMaxSurfaceManifolds = 6;

struct SurfaceManifold {
    Manifold manifold;
    std::uint32_t triangle;  ///< The nearest of those that it stands for.
    bool flat;               ///< As in Clusters::add.
};

/// Both are null, or neither.
inline bool feel_alike(const SurfaceMaterial* a, const SurfaceMaterial* b) {
    return a == b || (a->friction == b->friction && a->restitution == b->restitution);
}

/// Gathers the points of any number of triangles into a few manifolds, one for each direction and material.
class Clusters {
public:
    /// The shape moves by `horizon.travel_m`.
    Clusters(const Horizon& horizon, float spacing_m);

    /// `flat`: the shape does not roll on these points.
    void add(Vec3 normal, std::span<const ManifoldPoint> points, std::uint32_t triangle,
             const SurfaceMaterial* material, bool flat);
    /// Whether one that is within `gap_m` of touching pushes roughly this way.
    [[nodiscard]] bool pushes_along(Vec3 normal, float gap_m) const;
    /// Returns how many it wrote.
    std::size_t finish(std::span<SurfaceManifold, kMaxSurfaceManifolds> out) const;

private:
    struct Cluster {
        Vec3 first_normal;
        Vec3 weighted_normal;
        float gap_m;  ///< The least that is left at the end of the travel.
        std::uint32_t triangle;
        const SurfaceMaterial* material;
        bool flat;
        bool curved;  ///< The surface is.
        PointList points;
    };

    /// Null if there is no room for it.
    Cluster* cluster_for(Vec3 normal, float gap_m, const SurfaceMaterial* material, bool flat);
    void reduce(const Cluster& cluster, Manifold& out) const;

    Horizon horizon_;
    float flat_cosine_;
    float spacing_m_;
    std::array<Cluster, kMaxSurfaceManifolds> clusters_;
    std::size_t count_ = 0;
};

}  // namespace backstep::physics
