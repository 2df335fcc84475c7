

#include <backstep/math.hpp>

#include <cmath>
#include <numbers>

// Taylor series in double precision over a reduced range, rounded once at the end.

namespace backstep {
namespace {

constexpr double kHalfPi = std::numbers::pi / 2;

SinCos sin_cos_of(double angle) {
    if (!(std::fabs(angle) <= 1e6)) return {};
    const auto quadrant = static_cast<int>(angle / kHalfPi + (angle < 0 ? -0.5 : 0.5));
    const double x = angle - quadrant * kHalfPi;
    const double x2 = x * x;
    const double odd = 1 + x2 * (-1.0 / 6 + x2 * (1.0 / 120 + x2 * (-1.0 / 5040 + x2 * (1.0 / 362880))));
    const double tail = 1.0 / 24 + x2 * (-1.0 / 720 + x2 * (1.0 / 40320 + x2 * (-1.0 / 3628800)));
    const auto s = static_cast<float>(x * odd);
    const auto c = static_cast<float>(1 + x2 * (-0.5 + x2 * tail));
    switch (quadrant & 3) {
        case 0: return {s, c};
        case 1: return {c, -s};
        case 2: return {-s, -c};
        default: return {-c, s};
    }
}

/// For ratios from 0 to 1.
double arc_tangent_of(double ratio) {
    const bool shifted = ratio > std::numbers::sqrt2 - 1;  // tan(pi/8)
    const double x = shifted ? (ratio - 1) / (ratio + 1) : ratio;
    double sum = 0;
    for (int power = 17; power >= 1; power -= 2) sum = 1.0 / power - x * x * sum;
    return x * sum + (shifted ? kHalfPi / 2 : 0);
}

Quat from_half_angle(Vec3 unit_axis, double half_angle) {
    const SinCos half = sin_cos_of(half_angle);
    return {half.cos, unit_axis * half.sin};
}

}  // namespace

SinCos sin_cos(float angle_rad) {
    return sin_cos_of(angle_rad);
}

float arc_tangent(float y, float x) {
    const double across = std::fabs(x);
    const double up = std::fabs(y);
    if (across == 0 && up == 0) return 0;
    double angle = up <= across ? arc_tangent_of(up / across) : kHalfPi - arc_tangent_of(across / up);
    if (x < 0) angle = std::numbers::pi - angle;
    return static_cast<float>(y < 0 ? -angle : angle);
}

Quat rotation_about(Vec3 unit_axis, float angle_rad) {
    return from_half_angle(unit_axis, 0.5 * angle_rad);
}

Quat rotation_from_degrees(Vec3 degrees) {
    constexpr double kHalfRadiansPerDegree = std::numbers::pi / 360;
    const Quat x = from_half_angle({1, 0, 0}, degrees.x * kHalfRadiansPerDegree);
    const Quat y = from_half_angle({0, 1, 0}, degrees.y * kHalfRadiansPerDegree);
    const Quat z = from_half_angle({0, 0, 1}, degrees.z * kHalfRadiansPerDegree);
    return glm::normalize(z * (y * x));
}

}  // namespace backstep
