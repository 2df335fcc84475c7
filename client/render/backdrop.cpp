#include "render/backdrop.hpp"

#include <glm/common.hpp>
#include <glm/gtc/noise.hpp>

#include <cmath>

#include "render/daylight.hpp"

namespace backstep::client {
namespace {

/// `turn` runs from 0 to 1 to the right, as seen from inside.
Vec3 direction_of(float turn, float elevation_rad) {
    const float level = std::cos(elevation_rad);
    return {std::cos(2 * kPi * turn) * level, std::sin(elevation_rad), std::sin(2 * kPi * turn) * level};
}

/// Between about -1 and 1.
float billows(Vec3 point) {
    return glm::perlin(point) + 0.5F * glm::perlin(point * 2.3F);
}

Vec3 sky_colour(Vec3 direction) {
    const Vec3 haze = unpack_colour(kHazeColour);
    const float height = std::fabs(direction.y);
    // Where the ray meets a level layer of cloud, with the horizon pulled in to what the mesh can resolve.
    const Vec3 on_layer = Vec3(direction.x, 0.3F, direction.z) / (height + 0.25F);
    const float clear_of_haze = glm::smoothstep(0.02F, 0.2F, height);
    if (direction.y < 0) {
        const float lit = glm::smoothstep(-0.6F, 0.6F, billows(on_layer * 1.5F));
        return glm::mix(haze, glm::mix(unpack_colour(0x93AFD6), unpack_colour(0xF4F3F4), lit), clear_of_haze);
    }
    Vec3 colour = glm::mix(haze, unpack_colour(0x6FAAEA), 1 - std::exp(-9 * height));
    colour = glm::mix(colour, unpack_colour(0x2C68C8), glm::smoothstep(0.1F, 0.8F, height));
    const float cloud = glm::smoothstep(0.05F, 0.8F, billows(on_layer * 1.1F)) * clear_of_haze;
    const float glare = std::pow(std::max(0.0F, glm::dot(direction, kTowardsSun)), 24.0F);
    return glm::mix(glm::mix(colour, unpack_colour(0xFFFDF8), 0.85F * cloud), unpack_colour(0xFFF8E4), glare);
}

void add_sky(MeshSet& set) {
    constexpr std::uint32_t kRows = 28;
    constexpr std::uint32_t kColumns = 48;
    set.add_grid(kRows + 1, kColumns + 1, [](std::uint32_t row, std::uint32_t column) {
        // Rows crowd at the horizon, where the colour changes fastest and the camera looks most.
        const float along = 2 * static_cast<float>(row) / kRows - 1;
        const float elevation_rad = kPi / 2 * along * (0.2F + 0.8F * along * along);
        const Vec3 direction = direction_of(static_cast<float>(column % kColumns) / kColumns, elevation_rad);
        return Vertex{direction, 0, sky_colour(direction)};
    });
}

struct Range {
    int peaks;
    float height_rad;
    float foot_rad;
    float haze;
    std::uint32_t lit_colour;
    std::uint32_t shaded_colour;
};

/// Between 0 and 1, and unrelated from one pair of arguments to the next.
float scatter(int index, int salt) {
    const double wave = std::sin(index * 91.7 + salt * 37.3) * 4375.85;
    return static_cast<float>(wave - std::floor(wave));
}

/// A peak is a fan of facets around its summit. They fade into the sky's own colour at the foot.
void add_peak(MeshSet& set, const Range& range, int index) {
    const auto chance = [&](int salt) { return scatter(index, salt + range.peaks); };
    const float turn = (static_cast<float>(index) + chance(0)) / static_cast<float>(range.peaks);
    const float height_rad = range.height_rad * (0.4F + 0.6F * chance(1));
    const float half_width = height_rad * (0.28F + 0.14F * chance(2));  // in turns
    const Vec3 haze = unpack_colour(kHazeColour);
    const Vec3 to_the_right = direction_of(turn + 0.25F, 0);

    // Each ridge runs from the summit over a shoulder to the foot.
    constexpr int kRidges = 5;
    const auto point = [&](int ridge, float down) {
        const float across = 2 * static_cast<float>(ridge) / (kRidges - 1) - 1;
        const float wander = down < 1 ? 0.4F * (chance(10 + ridge) - 0.5F) : 0;
        const float fall = down < 1 ? down * (0.8F + 0.6F * chance(20 + ridge)) : 1;
        return direction_of(turn + half_width * down * (across + wander),
                            range.foot_rad + height_rad * (1 - fall));
    };
    for (int ridge = 0; ridge + 1 < kRidges; ++ridge) {
        const float facing = (2 * static_cast<float>(ridge) + 1) / (kRidges - 1) - 1;
        const Vec3 normal = glm::normalize(to_the_right * facing * 1.6F - direction_of(turn, 0) * 0.5F);
        const float light =
            glm::clamp(0.5F + glm::dot(normal, kTowardsSun) + 0.3F * (chance(30 + ridge) - 0.5F), 0.0F, 1.0F);
        const Vec3 rock =
            glm::mix(unpack_colour(range.shaded_colour), unpack_colour(range.lit_colour), light);
        const Vec3 snow = glm::mix(unpack_colour(0xB4C8E8), unpack_colour(0xFFFBF2), light);
        const bool snowy = height_rad > 0.62F * range.height_rad;
        const auto at = [&](int side, float down, Vec3 colour) {
            const Vec3 direction = point(ridge + side, down);
            return Vertex{direction, 0,
                          down < 1 ? glm::mix(colour, haze, range.haze) : sky_colour(direction)};
        };
        constexpr float kShoulder = 0.3F;
        const Vec3 top = snowy ? snow : rock;
        set.add_triangle(at(0, 0, top), at(0, kShoulder, top), at(1, kShoulder, top));
        set.add_triangle(at(0, kShoulder, rock), at(0, 1, rock), at(1, 1, rock));
        set.add_triangle(at(0, kShoulder, rock), at(1, 1, rock), at(1, kShoulder, rock));
    }
}

SkyLight gather_sky_light() {
    constexpr int kDirections = 400;
    constexpr Vec3 kGround{0.25F, 0.27F, 0.2F};
    // The backdrop is painted brighter and bluer than it shines.
    constexpr float kStrength = 0.76F;
    constexpr float kGreyShare = 0.35F;
    const Vec3 zenith = unpack_colour(0x4A88DA);
    SkyLight light{{zenith * zenith, 1}};
    for (int i = 0; i < kDirections; ++i) {
        const auto step = static_cast<float>(i);
        const Vec3 direction = direction_of(0.618034F * step, std::asin((2 * step + 1) / kDirections - 1));
        const Vec3 sky = sky_colour(direction) * sky_colour(direction);
        const Vec3 radiance = direction.y < 0 ? kGround : kStrength * glm::mix(sky, Vec3(sky.y), kGreyShare);
        for (std::size_t face = 0; face < light.on_faces.size(); ++face) {
            const float cosine = direction[static_cast<int>(face % 3)] * (face < 3 ? 1.0F : -1.0F);
            light.on_faces[face] += glm::vec4(radiance * (std::max(cosine, 0.0F) * 4 / kDirections), 0);
        }
    }
    return light;
}

}  // namespace

const SkyLight& sky_light() {
    static const SkyLight light = gather_sky_light();
    return light;
}

void add_backdrop(MeshSet& set) {
    add_sky(set);
    for (const Range& range : {Range{34, 0.13F, -0.02F, 0.5F, 0x8FA3C4, 0x5C76A8},
                               Range{19, 0.19F, -0.045F, 0.15F, 0x8798B4, 0x4A6494}}) {
        for (int peak = 0; peak < range.peaks; ++peak) add_peak(set, range, peak);
    }
}

}  // namespace backstep::client
