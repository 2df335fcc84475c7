// Trigonometry from basic IEEE operations, so that it gives the same bits everywhere, which libm does not.
#pragma once

#include "base/math.hpp"

namespace backstep {

struct SinCos {
    float sin = 0;
    float cos = 1;
};

/// Within 1e-7 for angles up to 1e6 radians. A larger or non-finite angle counts as zero.
SinCos sin_cos(float angle_rad);
/// The angle of (x, y), in [-pi, pi], within 3e-7. Zero for (0, 0).
float arc_tangent(float y, float x);
Quat rotation_about(Vec3 unit_axis, float angle_rad);
/// Turns about the world's x, then y, then z.
Quat rotation_from_degrees(Vec3 degrees);

}  // namespace backstep
