#include "render/landscape.hpp"

#include <glm/common.hpp>
#include <glm/gtc/noise.hpp>

#include <cmath>

#include "render/daylight.hpp"

namespace backstep::client {
namespace {

constexpr std::uint32_t kSectors = 56;
/// Of the rings of vertices, which crowd at the shore.
constexpr std::array kRadii{1.1F, 1.3F, 1.45F, 1.6F, 1.8F, 2.0F,  2.3F,  2.7F,
                            3.2F, 3.8F, 4.6F,  5.6F, 7.0F, 10.0F, 20.0F, 80.0F};

float height_at(Vec2 at) {
    const float radius = glm::length(at);
    const float shore = 1.5F + 0.35F * glm::perlin(at / radius * 1.7F);
    const float hills = 0.55F + glm::perlin(at * 0.45F) + 0.4F * glm::perlin(at * 1.1F);
    const float rise = glm::smoothstep(shore, 5.0F, radius) * (1 - glm::smoothstep(6.0F, 20.0F, radius));
    return std::min(0.09F * (radius - shore), 0.035F) + 0.42F * std::max(hills, 0.05F) * rise;
}

/// From 0 in a meadow to 1 in a wood.
float woods_at(Vec2 at) {
    return glm::smoothstep(-0.25F, 0.2F, glm::perlin(at * 1.3F + 5.0F));
}

Vec3 vertex_place(std::size_t ring, std::uint32_t sector) {
    const float angle = 2 * kPi * static_cast<float>(sector % kSectors) / kSectors;
    const Vec2 at = Vec2(std::cos(angle), std::sin(angle)) * kRadii.at(ring);
    return {at.x, height_at(at), at.y};
}

/// A vertex has the square root of the linear colour, which is near enough to sRGB.
std::array<std::uint8_t, 4> bytes_of(Vec3 colour) {
    const glm::u8vec3 bytes(colour * 255.0F);
    return {bytes.x, bytes.y, bytes.z, 255};
}

}  // namespace

void add_land(MeshSet& set) {
    set.add_grid(kRadii.size(), kSectors + 1, [](std::uint32_t ring, std::uint32_t sector) {
        const Vec3 place = vertex_place(ring, sector);
        const Vec2 at(place.x, place.z);
        constexpr float kStep = 0.1F;
        const Vec3 normal(place.y - height_at(at + Vec2(kStep, 0)), kStep / 2,
                          place.y - height_at(at + Vec2(0, kStep)));
        const Vec3 green = glm::mix(unpack_colour(0x6F9447), unpack_colour(0x34592F), woods_at(at));
        const Vec3 colour = glm::mix(unpack_colour(0xB9AA80), green, glm::smoothstep(0.0F, 0.015F, place.y));
        return Vertex{place, 0, glm::normalize(normal), bytes_of(colour)};
    });
}

void add_tree(MeshSet& set) {
    constexpr std::uint32_t kSides = 4;
    // The radius and the height of the rim and the tip of two cones, and how light each is.
    for (const auto& cone : {std::array{Vec3(0.3F, 0.04F, 0.6F), Vec3(0, 0.72F, 0.9F)},
                             std::array{Vec3(0.2F, 0.42F, 0.75F), Vec3(0, 1, 1)}}) {
        set.add_grid(2, kSides + 1, [&](std::uint32_t row, std::uint32_t side) {
            const float angle = 2 * kPi * static_cast<float>(side % kSides) / kSides;
            const Vec3 outwards(std::sin(angle), 0, std::cos(angle));
            const Vec3 at = cone.at(row);
            return Vertex{outwards * at.x + Vec3(0, at.y, 0), 0, glm::normalize(outwards + Vec3(0, 0.5F, 0)),
                          bytes_of(Vec3(at.z))};
        });
    }
}

std::vector<Vec3> tree_places() {
    constexpr std::size_t kWoodedRings = 8;
    std::vector<Vec3> places;
    Random random(1);
    for (int attempt = 0; attempt < 650; ++attempt) {
        // On the mesh's own quads, from which the true height strays.
        const std::size_t ring = 1 + random.below(kWoodedRings);
        const std::uint32_t sector = random.below(kSectors);
        const float across = random.between(0, 1);
        const auto on_ring = [&](std::size_t which) {
            return glm::mix(vertex_place(which, sector), vertex_place(which, sector + 1), across);
        };
        const Vec3 place = glm::mix(on_ring(ring), on_ring(ring + 1), random.between(0, 1));
        if (place.y > 0.012F && random.chance(0.1F + woods_at({place.x, place.z}))) places.push_back(place);
    }
    return places;
}

}  // namespace backstep::client
