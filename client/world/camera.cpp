#include "world/camera.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

#include "world/sight.hpp"

namespace backstep::client {
namespace {

constexpr float kFieldOfViewRad = radians(58);
constexpr float kNearMetres = 0.1F;
constexpr float kMinDistanceMetres = 2.5F;
constexpr float kMaxDistanceMetres = 250;
/// An avatar that is this far from the focus, beyond what it can have rolled since the last frame, has been
/// teleported. The camera cuts to it.
constexpr float kCutMetres = 6;
constexpr float kTopSpeed = 30;
constexpr float kFocusLagS = 0.06F;
/// How long after the player has turned it the camera returns to its heading.
constexpr float kLookAroundS = 1;
constexpr float kFlightSpeed = 12;
constexpr float kMetresPerZoomStep = 2;

/// The share of a gap that closes in `elapsed_s`, the same at any frame rate.
float ease(float elapsed_s, float time_constant_s) {
    return 1 - std::exp(-elapsed_s / time_constant_s);
}

float yaw_towards(Vec3 offset) {
    return std::atan2(offset.x, offset.z);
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
    camera_.player = avatar != nullptr ? avatar->player : kNoSlot;
    camera_.avatar_m = avatar != nullptr ? avatar->position_m : input.watch_m;
}

}  // namespace backstep::client
