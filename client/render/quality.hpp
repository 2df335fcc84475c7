#pragma once

#include <cstdint>
#include <string_view>

namespace backstep::client {

/// What the picture may cost.
struct Quality {
    const char* name;
    std::uint32_t samples;  ///< For anti-aliasing: 1 or 4, which every Vulkan device has.
    std::uint32_t shadow_map_size;
    float shadow_reach_m;  ///< Half the width of what the shadow map covers.
    bool rich;  ///< With ambient occlusion, soft shadows, and materials that reflect the sun and the sky.
    /// A round body whose radius looks smaller than this is drawn with few triangles.
    float coarse_below_rad;
};

inline constexpr Quality kLowQuality{"low", 1, 1024, 32, false, 0.035F};
inline constexpr Quality kHighQuality{"high", 4, 4096, 48, true, 0.008F};

/// Null if there is none of that name.
inline const Quality* find_quality(std::string_view name) {
    if (name == kLowQuality.name) return &kLowQuality;
    return name == kHighQuality.name ? &kHighQuality : nullptr;
}

}  // namespace backstep::client
