#pragma once

#include <backstep/math.hpp>

#include <algorithm>
#include <cmath>

namespace backstep::geometry {

inline Vec3 normal_of(const std::array<Vec3, 3>& corners) {
    return glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
}

/// A triangle of a Surface. Its edge i leads from corner i to the next.
struct Triangle {
    static constexpr float kBendStep = 1.0F / 200;
    static constexpr std::uint8_t kSharp = 255;

    std::array<Vec3, 3> corners_m;
    std::uint32_t index;  ///< As Hit::part.
    std::uint8_t bend_steps;

    static std::uint8_t steps_for(float bend) {
        return static_cast<std::uint8_t>(std::min(std::ceil(bend / kBendStep), float{kSharp}));
    }
    /// No triangle that shares a corner has a unit normal farther than this from its own, if it is gentle.
    [[nodiscard]] float bend() const { return kBendStep * static_cast<float>(bend_steps); }
    /// Whether it is surrounded, by triangles within 29 degrees of its plane.
    [[nodiscard]] bool is_gentle() const { return bend() <= 0.5F; }
};

}  // namespace backstep::geometry
