// Second moments of mass, in double precision, which is as portable as single.
#pragma once

#include "physics/world/geometry.hpp"

namespace backstep::physics {

inline glm::dmat3 outer_square(glm::dvec3 v) {
    return {v * v.x, v * v.y, v * v.z};
}

/// Jacobi's method: turns the symmetric matrix until it is diagonal, and returns the rotation whose columns
/// are its eigenvectors. A matrix that is diagonal to single precision is not turned at all.
inline glm::dmat3 diagonalize(glm::dmat3& matrix) {
    constexpr int kMaxTurns = 60;
    const double negligible = 1e-9 * (matrix[0][0] + matrix[1][1] + matrix[2][2]);
    glm::dmat3 axes(1);
    for (int turn = 0; turn < kMaxTurns; ++turn) {
        const int p = turn % 3;
        const int q = (turn + 1) % 3;
        if (std::fabs(matrix[p][q]) <= negligible) continue;
        const double cotangent = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);  // of twice the angle
        const double tangent =
            (cotangent < 0 ? -1 : 1) / (std::fabs(cotangent) + std::sqrt(cotangent * cotangent + 1));
        glm::dmat3 rotation(1);
        rotation[p][p] = rotation[q][q] = 1 / std::sqrt(tangent * tangent + 1);
        rotation[q][p] = tangent * rotation[p][p];
        rotation[p][q] = -rotation[q][p];
        matrix = glm::transpose(rotation) * matrix * rotation;
        axes = axes * rotation;
    }
    return axes;
}

/// From the mean of x x' about the centroid: sets the solid's `inertia_per_kg` and `principal_axes`.
template <class Solid>
void set_inertia(glm::dmat3 spread, Solid& solid) {
    const glm::dmat3 axes = diagonalize(spread);
    solid.inertia_per_kg = Vec3(
        glm::dvec3(spread[1][1] + spread[2][2], spread[2][2] + spread[0][0], spread[0][0] + spread[1][1]));
    solid.principal_axes = glm::normalize(glm::quat_cast(Mat3(axes)));
}

}  // namespace backstep::physics
