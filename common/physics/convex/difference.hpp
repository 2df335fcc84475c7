// The Minkowski difference b - a of two cores, which holds the origin if they overlap. It is in double
// precision, so that a coin can meet a floor of a hundred metres.
#pragma once

#include "physics/convex/convex.hpp"

namespace backstep::physics {

struct DifferencePoint {
    glm::dvec3 at;
    Vec3 on_a;
};

struct Difference {
    const Convex& a;
    const Convex& b;
    float skin_a_m;
    float skin_b_m;

    [[nodiscard]] DifferencePoint farthest(const glm::dvec3& unit) const {
        const Vec3 direction(unit);
        const Vec3 on_a = a.inner_support(-direction, skin_a_m);
        return {glm::dvec3(b.inner_support(direction, skin_b_m)) - glm::dvec3(on_a), on_a};
    }
};

struct Simplex {
    std::array<DifferencePoint, 4> points;
    std::size_t count = 0;
};

/// Where the method counts as converged, in metres.
inline constexpr double kConvergedM = 1e-5;

/// The least overlap of the cores, from a simplex that holds or touches the origin.
Separation find_overlap(const Difference& difference, Simplex simplex, Vec3 guess);

}  // namespace backstep::physics
