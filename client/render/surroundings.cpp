#include "render/surroundings.hpp"

#include "geometry/surface.hpp"
#include "render/landscape.hpp"
#include "view/bodies.hpp"

namespace backstep::client {
namespace {

constexpr Vec3 kUp{0, 1, 0};
// Of a stand, in metres at a scale of 1.
constexpr float kTrackWidth = 6;
constexpr float kBoardHeight = 1.1F;
constexpr float kRowDepth = 1.4F;
constexpr float kRowRise = 0.8F;
constexpr int kRows = 8;
constexpr float kStandReach = kTrackWidth + (kRows + 1) * kRowDepth;
constexpr float kMastHeight = 19;

std::array<glm::vec4, 2> above(float height_m) {
    return {{{kUp, -height_m}, {}}};
}

geometry::Bounds bounds_of(const SceneView& view, const BodyView& body) {
    Vec3 centre_m(0);
    Vec3 half_m = body.shape == ShapeKind::box || body.shape == ShapeKind::cylinder
                      ? body.size_m
                      : Vec3(bounding_radius_m(view, body));
    if (const geometry::Surface* surface = surface_of(view, body)) {
        centre_m = surface->bounds().centre();
        half_m = surface->bounds().half_size();
    }
    const Mat3 axes = scaled(glm::mat3_cast(body.orientation), half_m);
    const Vec3 reach_m = glm::abs(axes[0]) + glm::abs(axes[1]) + glm::abs(axes[2]);
    centre_m = body.position_m + body.orientation * centre_m;
    return {centre_m - reach_m, centre_m + reach_m};
}

bool is_pitch(const BodyView& body, std::span<const ZoneView> zones, float scale) {
    const auto stands_on_it = [&](const ZoneView& zone) {
        const Vec3 foot_m = glm::conjugate(body.orientation) *
                            (zone.centre_m - kUp * zone.half_extents_m.y - body.position_m);
        return std::abs(foot_m.y - body.size_m.y) < scale && std::abs(foot_m.x) < body.size_m.x &&
               std::abs(foot_m.z) < body.size_m.z;
    };
    return is_ground(body, scale) && std::ranges::count_if(zones, stands_on_it) >= 2;
}

}  // namespace

bool is_ground(const BodyView& body, float scale) {
    return body.style == BodyStyle::scenery && body.shape == ShapeKind::box &&
           body.finish == BodyFinish::opaque && std::min(body.size_m.x, body.size_m.z) >= 4 * scale &&
           (body.orientation * kUp).y > 0.999F;
}

std::span<const Surroundings::Part> Surroundings::of(const SceneView& view, float scale) {
    if (scale == scale_ && view.zones == zones_) return parts_;
    scale_ = scale;
    zones_ = view.zones;
    parts_.clear();

    geometry::Bounds bounds;
    bool has_ground = false;
    Frame island;
    for (const BodyView& body : view.bodies) {
        if (body.style != BodyStyle::scenery || body.finish == BodyFinish::invisible) continue;
        bounds.add(bounds_of(view, body));
        has_ground = has_ground || is_ground(body, scale) || is_surface(body.shape);
        if (is_ground(body, scale) && body.size_m.x * body.size_m.z > island.inner_m.x * island.inner_m.z)
            island = {glm::mat3_cast(body.orientation), body.position_m, body.size_m};
    }
    if (!has_ground) return parts_;
    const Vec3 centre_m(bounds.centre().x, bounds.low.y - 0.05F * scale, bounds.centre().z);
    float radius_m = std::max(std::hypot(bounds.half_size().x, bounds.half_size().z), 40 * scale);
    const auto pitch = std::ranges::find_if(
        view.bodies, [&](const BodyView& body) { return is_pitch(body, zones_, scale); });
    if (pitch != view.bodies.end()) {
        island = add_stadium(*pitch, centre_m.y);
        radius_m = std::max(radius_m, std::hypot(island.inner_m.x, island.inner_m.z));
    }
    // Only where the ground reaches down to it can nobody look under it.
    if (island.centre_m.y - island.inner_m.y > centre_m.y + scale) island = {.centre_m = centre_m};
    add_lake(island, centre_m.y, radius_m);
    add_landscape(centre_m, radius_m);
    return parts_;
}

void Surroundings::add(Material material, Mesh mesh, const DrawInstance& instance, float order,
                       const std::array<glm::vec4, 2>& planes) {
    const float radius_m = mesh == Mesh::land
                               ? std::numeric_limits<float>::max()
                               : glm::length(instance.axis_x + instance.axis_y + instance.axis_z);
    parts_.push_back({material, mesh, instance, radius_m, order, planes});
}

std::array<std::pair<Vec3, Vec3>, 4> Surroundings::Frame::strips(Vec3 outer_m) const {
    const Vec3 middle_m = (outer_m + inner_m) / 2.0F;
    const Vec3 half_m = (outer_m - inner_m) / 2.0F;
    const Vec3 side_m(half_m.x, inner_m.y, outer_m.z);
    const Vec3 end_m(inner_m.x, inner_m.y, half_m.z);
    return {{{centre_m + axes[0] * middle_m.x, side_m},
             {centre_m - axes[0] * middle_m.x, side_m},
             {centre_m + axes[2] * middle_m.z, end_m},
             {centre_m - axes[2] * middle_m.z, end_m}}};
}

void Surroundings::add_lake(Frame island, float level_m, float radius_m) {
    island.centre_m.y = level_m;
    // Some of it lies under the rim, where a low eye looks.
    island.inner_m = glm::max(island.inner_m - 8 * scale_, 0.0F);
    for (const auto& [middle_m, half_m] : island.strips(Vec3(kLakeReach * radius_m))) {
        const Mat3 axes = scaled(island.axes, half_m);
        add(Material::water, Mesh::square,
            place({axes[0] * 2.0F, axes[2] * 2.0F, kUp}, middle_m - axes[0] - axes[2], 0), 0, above(level_m));
    }
}

void Surroundings::add_landscape(Vec3 centre_m, float radius_m) {
    const auto dry = above(centre_m.y);
    add(Material::land, Mesh::land, place(Mat3(radius_m), centre_m, 0xFFFFFF), 0, dry);
    static const std::vector<Vec3> trees = tree_places();
    Random random(2);
    for (const Vec3 at : trees) {
        constexpr std::array<std::uint32_t, 4> kGreens{0x3F7340, 0x4F8340, 0x2F6444, 0x6B8F3C};
        const float height_m = random.between(0.7F, 1.3F) * std::max(9 * scale_, radius_m / 12);
        add(Material::land, Mesh::tree,
            place(Mat3(height_m), centre_m + at * radius_m, kGreens.at(random.below(4))), glm::length(at),
            dry);
    }
}

Surroundings::Frame Surroundings::add_stadium(const BodyView& slab, float water_m) {
    const Mat3 axes = glm::mat3_cast(slab.orientation);
    const float top_m = slab.position_m.y + slab.size_m.y;
    const Vec3 floor_m(slab.position_m.x, top_m, slab.position_m.z);
    const float half_depth_m = (top_m - water_m) / 2;
    const Frame track{
        axes, floor_m - kUp * (half_depth_m + 0.05F * scale_), {slab.size_m.x, half_depth_m, slab.size_m.z}};
    const Vec3 reach_m = track.inner_m + Vec3(1, 0, 1) * ((kStandReach + 3) * scale_);
    for (const auto& [middle_m, half_m] : track.strips(reach_m))
        add(Material::stand, Mesh::cube, place(scaled(axes, half_m), middle_m, 0x8A5A4C), kRows + 2,
            above(top_m));
    for (const float side : {-1.0F, 1.0F}) {
        add_stand(slab, axes[0] * side, water_m);
        add_stand(slab, axes[2] * side, water_m);
        for (const float end : {-1.0F, 1.0F}) {
            const Vec3 corner_m = axes * ((slab.size_m + (kTrackWidth + 5) * scale_) * Vec3(end, 0, side));
            const Vec3 inwards = -glm::normalize(corner_m);
            const Mat3 facing(glm::cross(kUp, inwards), kUp, inwards);
            const auto put = [&](Vec3 half_m, Vec3 at_m, std::uint32_t colour) {
                add(Material::stand, Mesh::cube,
                    place(scaled(facing, half_m * scale_), floor_m + corner_m + facing * at_m * scale_,
                          colour),
                    0, above(top_m));
            };
            put({0.25F, kMastHeight / 2, 0.25F}, {0, kMastHeight / 2, 0}, 0xB4BAC4);
            put({2.4F, 1.3F, 0.15F}, {0, kMastHeight, 0.4F}, 0x3A404C);
            for (const float y : {-0.6F, 0.6F}) {
                for (const float x : {-1.6F, 0.0F, 1.6F})
                    put({0.6F, 0.42F, 0.1F}, {x, kMastHeight + y, 0.6F}, 0xFFFFF4);
            }
        }
    }
    return {axes, track.centre_m, reach_m};
}

void Surroundings::add_stand(const BodyView& slab, Vec3 outwards, float water_m) {
    const Mat3 axes(glm::cross(outwards, kUp), kUp, -outwards);
    const auto half_along = [&](Vec3 way) {
        return std::abs(glm::dot(glm::conjugate(slab.orientation) * way, slab.size_m));
    };
    const Vec3 front_m =
        slab.position_m + kUp * slab.size_m.y + outwards * (half_along(outwards) + kTrackWidth * scale_);
    const Vec3 off_slope = kUp - outwards * (kRowRise / kRowDepth);
    const std::array<glm::vec4, 2> planes{
        {{-outwards, glm::dot(outwards, front_m)},
         {off_slope, -glm::dot(off_slope, front_m) - 2 * kBoardHeight * scale_}}};
    // Each half has the colour of the nearest zone.
    const float half_length_m = half_along(axes[0]) / 2 + scale_;
    for (const float half : {-1.0F, 1.0F}) {
        const Vec3 middle_m = front_m + axes[0] * (half * half_length_m);
        const std::uint32_t colour = std::ranges::min(zones_, {}, [&](const ZoneView& zone) {
                                         return glm::distance(zone.centre_m, middle_m);
                                     }).colour;
        for (int row = 0; row <= kRows; ++row) {
            const auto step = static_cast<float>(row);
            const float top_m = front_m.y + (kBoardHeight + step * kRowRise) * scale_;
            // The first and the last row carry the others.
            const float half_height_m = row % kRows == 0 ? (top_m - water_m) / 2 : kRowRise * scale_;
            Vec3 centre_m = middle_m + outwards * ((step + 0.5F) * kRowDepth * scale_);
            centre_m.y = top_m - half_height_m;
            add(Material::stand, Mesh::cube,
                place(scaled(axes, {half_length_m, half_height_m, kRowDepth * scale_ / 2}), centre_m, colour,
                      row == 0 ? Pattern::board : Pattern::crowd),
                1 + step, planes);
        }
    }
}

}  // namespace backstep::client
