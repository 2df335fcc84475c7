#pragma once

#include <array>

namespace backstep {

/// A ball in which a player can reach things, or see them well. A client that is given such regions predicts
/// only what moves in them.
struct Region {
    std::array<float, 3> centre_m{};
    float radius_m = 0;

    /// For a Vec3, or any other point with x, y and z.
    static Region around(const auto& centre_m, float radius_m) {
        return {{centre_m.x, centre_m.y, centre_m.z}, radius_m};
    }

    /// Whether a ball reaches into it.
    [[nodiscard]] bool meets(const auto& point_m, float its_radius_m = 0) const {
        const float x = point_m.x - centre_m[0];
        const float y = point_m.y - centre_m[1];
        const float z = point_m.z - centre_m[2];
        return x * x + y * y + z * z <= (radius_m + its_radius_m) * (radius_m + its_radius_m);
    }
};

}  // namespace backstep
