#pragma once

#include <backstep/math.hpp>

#include <array>
#include <cstdint>

namespace backstep::client {

/// A soft strip of colour that turns its face to the camera.
struct Streak {
    struct End {
        Vec3 position_m{};
        Vec3 along{};  ///< The way that it runs there. Two streaks that share an end meet without a gap.
        float radius_m = 0;
        float opacity = 0;
    };

    std::array<End, 2> ends;
    std::uint32_t colour = 0;  ///< 0xRRGGBB in sRGB.
};

}  // namespace backstep::client
