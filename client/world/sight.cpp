#include "world/sight.hpp"

#include "geometry/surface.hpp"
#include "view/bodies.hpp"

namespace backstep::client {
namespace {

/// Keeps the near plane's corners out of walls.
constexpr float kClearanceMetres = 0.25F;
/// Round scenery thinner than this, such as a post, hides too little to make the camera jump.
constexpr float kThinRadiusMetres = 1;
/// A zone's frame, if it has one, stands within this of its volume.
constexpr float kZoneFrameMetres = 1.5F;
/// From this close, the camera looks out from under a crossbar.
constexpr float kInZoneDistanceMetres = 4;
/// A crossbar whose radius looks larger than this hides the scene even where it misses the avatar.
constexpr float kThickRad = 0.04F;

/// A ray, cut down plane by plane to the part that is inside a convex body.
struct ClippedRay {
    Vec3 origin;
    Vec3 direction;
    float enter = -1;
    float leave = std::numeric_limits<float>::max();

    void clip(Vec3 normal, float offset) {
        const float outside = glm::dot(normal, origin) - offset;
        const float approach = -glm::dot(normal, direction);
        if (approach > 0) {
            enter = std::max(enter, outside / approach);
        } else if (approach < 0) {
            leave = std::min(leave, outside / approach);
        } else if (outside > 0) {
            leave = -1;
        }
    }
    void clip_to_box(Vec3 half) {
        for (int axis = 0; axis < 3; ++axis) {
            clip(Mat3(1)[axis], half[axis]);
            clip(-Mat3(1)[axis], half[axis]);
        }
    }
};

/// How far the ray gets before `body`, grown by `margin_m`, stops it. Empty if it misses or starts inside.
std::optional<float> cast(const SceneView& view, const BodyView& body, Vec3 from, Vec3 direction,
                          float margin_m) {
    const Quat to_local = glm::conjugate(body.orientation);
    ClippedRay ray{to_local * (from - body.position_m), to_local * direction};
    if (body.shape == ShapeKind::hull) {
        const std::span<const Vec3> corners = view.corners_of(body);
        for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
            const Vec3 normal = glm::cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]);
            ray.clip(normal, glm::dot(normal, corners[i]) + margin_m * glm::length(normal));
        }
    } else {
        if (body.shape != ShapeKind::box && body.size_m.x < kThinRadiusMetres) return {};
        Vec3 half = body.size_m + margin_m;
        if (body.shape == ShapeKind::capsule) half.y += body.size_m.x;
        ray.clip_to_box(half);
    }
    if (ray.enter < 0 || ray.enter > ray.leave) return {};
    return ray.enter;
}

/// The same for triangles. What stops too few of the rays beside this one is a post or a branch.
float cast(const geometry::Surface& surface, const BodyView& body, Vec3 from, Vec3 direction, float limit_m,
           float margin_m) {
    constexpr float kGrazingCosine = 0.3F;
    const Quat to_local = glm::conjugate(body.orientation);
    const float reach_m = limit_m + margin_m / kGrazingCosine;
    const auto shoot = [&](Vec3 offset_m) {
        return surface.cast_ray(to_local * (from + offset_m - body.position_m), to_local * direction,
                                reach_m);
    };
    const std::optional<geometry::RayHit> hit = shoot({});
    if (!hit) return limit_m;
    const Vec3 right = glm::normalize(glm::cross(direction, Vec3(1e-3F, 1, 0))) * (2 * margin_m);
    const Vec3 up = glm::cross(right, direction);
    if (std::ranges::count_if(std::array{right, -right, up, -up},
                              [&](Vec3 offset_m) { return !shoot(offset_m); }) > 1 &&
        hit->distance_m < limit_m - 4 * margin_m)
        return limit_m;
    const float cosine = std::max(-glm::dot(hit->normal, to_local * direction), kGrazingCosine);
    return std::min(std::max(hit->distance_m - margin_m / cosine, hit->distance_m / 2), limit_m);
}

/// How far a sphere is inside a cone from the avatar to the eye, which opens a window around the avatar and
/// not just a peephole.
float share_in_cone(Vec3 avatar_m, Vec3 eye_m, Vec3 centre_m, float radius_m, float scale) {
    const float length_m = glm::distance(eye_m, avatar_m);
    const Vec3 back = (eye_m - avatar_m) / length_m;
    const float along_m = glm::dot(centre_m - avatar_m, back);
    const float inside_m = radius_m + 0.12F * along_m - glm::distance(centre_m, avatar_m + back * along_m);
    const float blend_m = 0.2F * scale;
    return glm::smoothstep(-blend_m, blend_m,
                           std::min({inside_m, along_m - radius_m, length_m + radius_m - along_m}));
}

/// The share of three lines of sight that it stops.
float share_of_rays(const SceneView& view, const BodyView& body, Vec3 avatar_m, const Camera& camera) {
    const Vec3 across = Vec3(std::cos(camera.yaw_rad), 0, -std::sin(camera.yaw_rad)) * (0.3F * camera.scale);
    const Quat to_local = glm::conjugate(body.orientation);
    const geometry::Surface* surface = surface_of(view, body);
    float stopped = 0;
    for (const Vec3 from_m : {avatar_m - across, avatar_m, avatar_m + across}) {
        const float length_m = glm::distance(camera.eye_m, from_m);
        const Vec3 back = (camera.eye_m - from_m) / length_m;
        const bool hit =
            surface != nullptr
                ? surface->cast_ray(to_local * (from_m - body.position_m), to_local * back, length_m)
                      .has_value()
                : cast(view, body, from_m, back, 0).value_or(length_m) < length_m;
        stopped += hit ? 1 : 0;
    }
    return stopped / 3;
}

}  // namespace

float clear_distance_m(const SceneView& view, Vec3 from, Vec3 direction, float limit_m, float scale) {
    for (const BodyView& body : view.bodies) {
        if (body.style != BodyStyle::scenery || body.finish != BodyFinish::opaque) continue;
        if (is_composite(body.shape)) {
            if (const geometry::Surface* surface = surface_of(view, body))
                limit_m = cast(*surface, body, from, direction, limit_m, kClearanceMetres * scale);
            continue;
        }
        std::optional<float> hit = cast(view, body, from, direction, kClearanceMetres * scale);
        if (!hit) hit = cast(view, body, from, direction, 0);  // `from` may be within the clearance
        if (hit) limit_m = std::min(limit_m, *hit);
    }
    return limit_m;
}

/// A net is glass and a frame is thin, so neither stops the camera; but from inside, the crossbar hides the
/// pitch.
float distance_before_zones_m(const SceneView& view, Vec3 from, Vec3 direction, float limit_m) {
    for (const ZoneView& zone : view.zones) {
        ClippedRay ray{from - zone.centre_m, direction};
        ray.clip_to_box(zone.half_extents_m + kZoneFrameMetres);
        const bool inwards = ray.origin.x * direction.x + ray.origin.z * direction.z < 0;
        if (inwards && ray.leave >= std::max(ray.enter, 0.0F))
            limit_m = std::min(limit_m, std::max(ray.enter, kInZoneDistanceMetres));
    }
    return limit_m;
}

float obstruction(const SceneView& view, const BodyView& body, float radius_m, const Camera& camera) {
    if (!camera.avatar_m || body.style == BodyStyle::projectile || body.position_m == *camera.avatar_m ||
        (body.player == camera.player && body.player != kNoSlot))
        return 0;
    const Vec3 avatar_m = *camera.avatar_m;
    const float length_m = glm::distance(avatar_m, camera.eye_m);
    if (length_m == 0 ||
        glm::distance(body.position_m, camera.eye_m) > radius_m + length_m + 2 * camera.scale)
        return 0;
    if (body.style != BodyStyle::scenery && !is_surface(body.shape)) {
        // A car's length says little of how much it hides from behind.
        const float girth_m = is_composite(body.shape) ? 0.4F * radius_m : 0.8F * radius_m;
        return share_in_cone(avatar_m, camera.eye_m, body.position_m, girth_m, camera.scale);
    }
    const bool is_pole = (body.shape == ShapeKind::capsule || body.shape == ShapeKind::cylinder ||
                          body.shape == ShapeKind::sphere) &&
                         body.size_m.x < kThinRadiusMetres;
    if (!is_pole) return share_of_rays(view, body, avatar_m, camera);

    const Vec3 axis = body.orientation * Vec3(0, 1, 0);
    const auto nearest_to = [&](Vec3 at_m) {
        return body.position_m +
               axis * std::clamp(glm::dot(at_m - body.position_m, axis), -body.size_m.y, body.size_m.y);
    };
    const Vec3 back = (camera.eye_m - avatar_m) / length_m;
    Vec3 nearest_m = nearest_to(camera.eye_m);
    const float away_m = glm::distance(nearest_m, camera.eye_m);
    const float close = glm::smoothstep(kThickRad, 1.3F * kThickRad, body.size_m.x / away_m) *
                        (1 - glm::smoothstep(length_m, length_m + 2 * camera.scale, away_m));
    for (int round = 0; round < 2; ++round)
        nearest_m = nearest_to(avatar_m + back * glm::dot(nearest_m - avatar_m, back));
    return std::max(close, share_in_cone(avatar_m, camera.eye_m, nearest_m, body.size_m.x, camera.scale));
}

}  // namespace backstep::client
