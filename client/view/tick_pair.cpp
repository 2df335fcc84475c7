#include "view/tick_pair.hpp"

#include <algorithm>

namespace backstep::client {
namespace {

/// A tick is published some time after it was due. Running on a little hides that wait, which would
/// otherwise show as a hitch in every tick.
constexpr float kMaxBlend = 1.5F;
/// The solver also moves bodies apart, which their velocities do not show.
constexpr float kTeleportSlackMetres = 0.5F;

bool continues(const arena::BodyView& before, const arena::BodyView& after, float period_s) {
    const float speed = std::max(glm::length(before.velocity), glm::length(after.velocity));
    return before.shape == after.shape && before.role == after.role &&
           glm::distance(before.position_m, after.position_m) <= 2 * speed * period_s + kTeleportSlackMetres;
}

template <class Predicate>
const arena::BodyView* find_body(const arena::ArenaView& view, const Predicate& wanted) {
    const auto found = std::find_if(view.bodies.begin(), view.bodies.end(), wanted);
    return found == view.bodies.end() ? nullptr : &*found;
}

}  // namespace

void interpolate(const TickPair& ticks, Micros now, arena::ArenaView& out) {
    out = ticks.current;
    if (ticks.empty()) return;
    const auto period = static_cast<float>(ticks.tick_period);
    const float blend = std::clamp(static_cast<float>(now - ticks.due_time) / period, 0.0F, kMaxBlend);

    auto before = ticks.previous.bodies.begin();
    const auto end = ticks.previous.bodies.end();
    for (arena::BodyView& body : out.bodies) {
        while (before != end && before->id < body.id) ++before;
        if (before == end || before->id != body.id || !continues(*before, body, period / kSecond)) continue;
        body.position_m = before->position_m + (body.position_m - before->position_m) * blend;
        if (body.orientation != before->orientation) {
            body.orientation = glm::normalize(glm::slerp(before->orientation, body.orientation, blend));
        }
    }
}

const arena::BodyView* find_avatar(const arena::ArenaView& view, PlayerSlot player) {
    return find_body(view, [&](const arena::BodyView& body) {
        return body.role == arena::Role::avatar && body.player == player;
    });
}

const arena::BodyView* find_ball(const arena::ArenaView& view) {
    return find_body(view, [](const arena::BodyView& body) { return body.role == arena::Role::ball; });
}

float bounding_radius_m(const arena::ArenaView& view, const arena::BodyView& body) {
    switch (body.shape) {
        case arena::ViewShape::box: return glm::length(body.size_m);
        case arena::ViewShape::sphere: return body.size_m.x;
        case arena::ViewShape::capsule: return body.size_m.x + body.size_m.y;
        case arena::ViewShape::hull: break;
    }
    float radius_m = 0;
    for (const Vec3& corner : view.hulls[body.hull].corners_m)
        radius_m = std::max(radius_m, glm::length(corner));
    return radius_m;
}

}  // namespace backstep::client
