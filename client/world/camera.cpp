#include "world/camera.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

#include "geometry/surface.hpp"
#include "view/bodies.hpp"

namespace backstep::client {
namespace {

constexpr float kFieldOfViewRad = radians(58);
constexpr float kNearMetres = 0.1F;
constexpr float kMinDistanceMetres = 2.5F;
constexpr float kMaxDistanceMetres = 250;
/// Keeps the near plane's corners out of walls.
constexpr float kClearanceMetres = 0.25F;
/// Round scenery thinner than this, such as a post, hides too little to make the camera jump.
constexpr float kThinRadiusMetres = 1;
/// An avatar that is this far from the focus, beyond what it can have rolled since the last frame, has been
/// teleported. The camera cuts to it.
constexpr float kCutMetres = 6;
constexpr float kTopSpeed = 30;
constexpr float kFocusLagS = 0.06F;
/// How long after the player has turned it the camera returns to its heading.
constexpr float kLookAroundS = 1;
/// A zone's frame, if it has one, stands within this of its volume.
constexpr float kZoneFrameMetres = 1.5F;
/// From this close, the camera looks out from under a crossbar.
constexpr float kInZoneDistanceMetres = 4;
constexpr float kFlightSpeed = 12;
constexpr float kMetresPerZoomStep = 2;

/// The share of a gap that closes in `elapsed_s`, the same at any frame rate.
float ease(float elapsed_s, float time_constant_s) {
    return 1 - std::exp(-elapsed_s / time_constant_s);
}

float yaw_towards(Vec3 offset) {
    return std::atan2(offset.x, offset.z);
}

/// A ray, cut down plane by plane to the part that is inside a convex body.
struct ClippedRay {
    Vec3 origin;
    Vec3 direction;
    float enter = -1;
    float leave = kMaxDistanceMetres;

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

struct Sphere {
    Vec3 centre_m{};
    float radius_m = 0;
};

/// Where most of the loose bodies are. The mean distance, unlike the largest, forgives one that falls away.
Sphere crowd_of(const SceneView& view) {
    Sphere crowd;
    float count = 0;
    const auto counts = [](const BodyView& body) {
        return body.style != BodyStyle::scenery && body.position_m.y > -20;
    };
    for (const BodyView& body : view.bodies) {
        if (counts(body)) crowd.centre_m += (body.position_m - crowd.centre_m) / ++count;
    }
    for (const BodyView& body : view.bodies) {
        if (counts(body)) crowd.radius_m += glm::distance(body.position_m, crowd.centre_m) / count;
    }
    return crowd;
}

}  // namespace

Vec3 Camera::forward() const {
    const float level = std::cos(pitch_rad);
    return {std::sin(yaw_rad) * level, -std::sin(pitch_rad), std::cos(yaw_rad) * level};
}

bool Camera::is_blocked_by(Vec3 centre_m, float radius_m) const {
    if (!avatar_m) return false;
    const Vec3 sight = eye_m - *avatar_m;
    const Vec3 offset = centre_m - *avatar_m;
    const float length_m = glm::length(sight);
    const float along_m = glm::dot(offset, sight) / length_m;
    // A cone from the avatar to the eye, which opens a window around the avatar and not just a peephole.
    return along_m > radius_m && along_m < length_m + radius_m &&
           glm::distance(offset, sight * (along_m / length_m)) < 0.7F * radius_m + 0.2F * along_m;
}

glm::mat4 Camera::world_to_clip(float aspect) const {
    // The angle holds for the shorter side, so that a tall window does not become a keyhole.
    const float focal = std::min(1.0F, aspect) / std::tan(kFieldOfViewRad / 2);
    glm::mat4 projection(0);
    projection[0][0] = focal / aspect;
    projection[1][1] = -focal;
    projection[2][3] = -1;
    projection[3][2] = kNearMetres * scale;
    return projection * glm::lookAt(eye_m, eye_m + forward(), Vec3(0, 1, 0));
}

void fly(Camera& camera, Vec3 move, const CameraInput& input, float elapsed_s) {
    camera.yaw_rad = std::remainder(camera.yaw_rad - input.turn_rad.x, 2 * kPi);
    camera.pitch_rad = std::clamp(camera.pitch_rad + input.turn_rad.y, radians(-85), radians(85));
    const Vec3 right(-std::cos(camera.yaw_rad), 0, std::sin(camera.yaw_rad));
    const Vec3 step_m = move * (kFlightSpeed * camera.scale * elapsed_s);
    camera.eye_m += right * step_m.x + Vec3(0, step_m.y, 0) +
                    camera.forward() * (step_m.z + kMetresPerZoomStep * camera.scale * input.zoom_steps);
    camera.avatar_m.reset();
}

Vec3 crowd_centre_m(const SceneView& view) {
    return crowd_of(view).centre_m;
}

void FollowCamera::frame(Subject subject, const CameraTarget& wanted, float radius_m) {
    subject_ = subject;
    camera_.scale = wanted.scale;
    camera_.pitch_rad = subject == Subject::body ? wanted.pitch_rad : radians(27);
    switch (subject) {
        case Subject::watched:
        case Subject::body: wanted_distance_m_ = wanted.distance_m * wanted.scale; break;
        case Subject::interest: wanted_distance_m_ = 27 * wanted.scale; break;
        case Subject::scene:
            wanted_distance_m_ = std::min(12 * wanted.scale + 3 * radius_m, kMaxDistanceMetres);
            break;
    }
    distance_m_ = wanted_distance_m_;
}

void FollowCamera::update(const SceneView& view, const CameraTarget& wanted, const CameraInput& input,
                          float elapsed_s) {
    if (view.bodies.empty()) return;
    const BodyView* avatar = input.watch_m || !wanted.body ? nullptr : view.find(*wanted.body);
    const Subject subject = input.watch_m       ? Subject::watched
                            : avatar != nullptr ? Subject::body
                            : wanted.interest_m ? Subject::interest
                                                : Subject::scene;
    Sphere target = avatar != nullptr ? Sphere{avatar->position_m, 0} : crowd_of(view);
    if (input.watch_m) target.centre_m = *input.watch_m;
    // Following it only part of the way keeps the rest in the picture when it flies into a corner.
    if (subject == Subject::interest && wanted.interest_m)
        target.centre_m += (*wanted.interest_m - target.centre_m) * Vec3(0.85F, 0.3F, 0.55F);

    // The focus is above the subject, so that the subject does not hide what lies ahead of it.
    const Vec3 up(0, 1, 0);
    const Vec3 focus_m =
        target.centre_m + up * clear_distance_m(view, target.centre_m, up, 1.3F * wanted.scale, wanted.scale);
    const bool teleported =
        avatar != nullptr &&
        glm::distance(focus_m, focus_m_) > (kCutMetres + kTopSpeed * elapsed_s) * wanted.scale +
                                               glm::length(avatar->velocity) * (kFocusLagS + elapsed_s);
    const bool changed = subject != subject_ || wanted.scale != camera_.scale;
    const bool cut = changed || teleported;
    if (cut) {
        if (changed) frame(subject, wanted, target.radius_m);
        if (!input.watch_m)
            camera_.yaw_rad =
                avatar != nullptr
                    ? yaw_towards(wanted.ahead_m.value_or(crowd_centre_m(view)) - avatar->position_m)
                    : kPi;
        focus_m_ = focus_m;
    }
    focus_m_ +=
        (focus_m - focus_m_) * ease(elapsed_s, avatar != nullptr || input.watch_m ? kFocusLagS : 0.5F);

    if (input.face_interest && avatar != nullptr && wanted.interest_m) {
        const Vec3 offset = *wanted.interest_m - avatar->position_m;
        // Close to it, its bearing swings wildly, so the camera turns less eagerly there.
        const float eagerness = std::min(1.0F, std::hypot(offset.x, offset.z) / 8);
        const float gap_rad = std::remainder(yaw_towards(offset) - camera_.yaw_rad, 2 * kPi);
        camera_.yaw_rad += gap_rad * ease(elapsed_s * eagerness, 0.35F);
    }
    since_turn_s_ = input.turn_rad.x != 0 ? 0 : since_turn_s_ + elapsed_s;
    if (avatar != nullptr && wanted.heading && !input.face_interest && since_turn_s_ > kLookAroundS) {
        const float gap_rad = std::remainder(yaw_towards(*wanted.heading) - camera_.yaw_rad, 2 * kPi);
        camera_.yaw_rad += gap_rad * ease(elapsed_s, 0.25F);
    }
    if (avatar != nullptr && !changed && asked_distance_m_ > 0)
        wanted_distance_m_ *= wanted.distance_m / asked_distance_m_;
    asked_distance_m_ = wanted.distance_m;
    camera_.yaw_rad = std::remainder(camera_.yaw_rad - input.turn_rad.x, 2 * kPi);
    camera_.pitch_rad = std::clamp(camera_.pitch_rad + input.turn_rad.y, radians(-10), radians(85));
    wanted_distance_m_ = std::clamp(wanted_distance_m_ * std::pow(0.88F, input.zoom_steps),
                                    kMinDistanceMetres * wanted.scale, kMaxDistanceMetres);

    // It comes in at once, because one frame inside a wall is a flash, and backs out gently.
    const Vec3 back = -camera_.forward();
    const float aim_m = avatar != nullptr ? distance_before_zones_m(view, focus_m_, back, wanted_distance_m_)
                                          : wanted_distance_m_;
    distance_m_ += (aim_m - distance_m_) * (cut ? 1 : ease(elapsed_s, 0.2F));
    distance_m_ = clear_distance_m(view, focus_m_, back, distance_m_, wanted.scale);
    camera_.eye_m = focus_m_ + back * distance_m_;
    camera_.avatar_m = avatar != nullptr ? avatar->position_m : input.watch_m;
}

}  // namespace backstep::client
