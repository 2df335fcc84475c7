// Arithmetic that gives the same bits on every platform. Only + - * / and sqrt do, so simulated code takes
// its trigonometry and random numbers from here, and avoids libm and the GLM functions that call it
// (angleAxis, slerp, ...).
#pragma once

#include <backstep/fields.hpp>

#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#if defined(GLM_FORCE_INTRINSICS) || defined(GLM_FORCE_QUAT_DATA_WXYZ)
#error "These GLM settings change the simulation's results or the layout of its state"
#endif

namespace backstep {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Quat = glm::quat;
using Mat3 = glm::mat3;

inline constexpr float kPi = 3.14159265358979323846F;
inline constexpr Quat kNoRotation{1, 0, 0, 0};

constexpr float radians(float degrees) {
    return degrees * (kPi / 180);
}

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

/// A seeded stream (SplitMix64) that is the same on every platform, unlike <random>'s distributions.
/// Draw each number in a statement of its own: the order of a call's arguments differs between compilers.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}
    /// The stream of one object on one tick. Simulated code uses only these, so that no object's numbers
    /// depend on what another one drew.
    Random(std::uint64_t seed, std::int64_t tick, std::uint64_t object)
        : state_(hash_chain(hash_chain(seed, static_cast<std::uint64_t>(tick)), object)) {}

    std::uint64_t bits() {
        std::uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
        mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
        mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
        return mixed ^ (mixed >> 31);
    }
    /// In [0, bound).
    std::uint32_t below(std::uint32_t bound) {
        return static_cast<std::uint32_t>((bits() >> 32) * bound >> 32);
    }
    /// In [0, 1).
    float unit() { return static_cast<float>(bits() >> 40) * 0x1p-24F; }
    float between(float low, float high) { return low + (high - low) * unit(); }
    bool chance(float probability) { return unit() < probability; }

private:
    std::uint64_t state_;
};

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing, whatever an audio or
/// graphics library left set. Hold one wherever a simulated value is computed, on worker threads too.
class StandardFloatMode {
public:
    StandardFloatMode();
    ~StandardFloatMode();
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

private:
    std::uint64_t saved_;
};

}  // namespace backstep
