#include "view/bodies.hpp"

namespace backstep::client {
namespace {

using arena::ArenaView;
using arena::BodyView;

template <class Predicate>
const BodyView* find_first(const ArenaView& view, const Predicate& wanted) {
    const auto found = std::find_if(view.bodies.begin(), view.bodies.end(), wanted);
    return found == view.bodies.end() ? nullptr : &*found;
}

}  // namespace

const BodyView* find_avatar(const ArenaView& view, PlayerSlot player) {
    return find_first(view, [&](const BodyView& body) {
        return body.role == arena::Role::avatar && body.player == player;
    });
}

const BodyView* find_ball(const ArenaView& view) {
    return find_first(view, [](const BodyView& body) { return body.role == arena::Role::ball; });
}

float bounding_radius_m(const ArenaView& view, const BodyView& body) {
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
