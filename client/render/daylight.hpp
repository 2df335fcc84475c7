// What the backdrop and the lighting of bodies must agree on.
#pragma once

#include <backstep/math.hpp>

#include <cmath>
#include <cstdint>

namespace backstep::client {

/// A unit vector, across the pitch so that neither team plays into the light.
inline constexpr Vec3 kTowardsSun{0.28F, 0.72F, 0.635F};
/// The horizon, which far bodies fade into.
inline constexpr std::uint32_t kHazeColour = 0xD9E4F0;

/// From 0xRRGGBB to channels between 0 and 1, still in sRGB.
constexpr Vec3 unpack_colour(std::uint32_t rgb) {
    return {static_cast<float>(rgb >> 16U & 0xFFU) / 255, static_cast<float>(rgb >> 8U & 0xFFU) / 255,
            static_cast<float>(rgb & 0xFFU) / 255};
}

}  // namespace backstep::client
