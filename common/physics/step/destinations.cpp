#include "physics/step/destinations.hpp"

#include "physics/world/edits.hpp"

namespace backstep::physics {
namespace {

Vec3 angular_velocity_for(Quat from, Quat to, float ticks, const Settings& settings) {
    Quat turn = to * glm::conjugate(from);
    if (turn.w < 0) turn = -turn;
    const Vec3 along(turn.x, turn.y, turn.z);
    const float sine = glm::length(along);
    if (sine < 1e-7F) return {};
    // A substep turns a body by 2 atan(w h / 2).
    const auto substeps = static_cast<float>(settings.substep_count());
    const SinCos half = sin_cos(lowest(arc_tangent(sine, turn.w) / (ticks * substeps), 1));
    return along * (2 * half.sin / half.cos * substeps / (settings.tick_s() * sine));
}

}  // namespace

void steer_to_destinations(Tables& tables) {
    if (tables.destinations.size() == 0) return;
    const Table<Destination> all = tables.destinations;
    all.for_each([&](const Destination& destination) {
        Motion& motion = edit_awake(tables, destination.id);
        if (destination.ticks_left == 0) {
            motion.velocity = motion.angular_velocity = {};
            tables.destinations.erase(destination.id);
            return;
        }
        const auto ticks = static_cast<float>(tables.destinations.edit(destination.id)->ticks_left--);
        motion.velocity =
            limited((destination.pose.position_m - motion.position_m) / (ticks * tables.settings.tick_s()),
                    kMaxSpeed);
        motion.angular_velocity = limited(
            angular_velocity_for(motion.orientation, destination.pose.orientation, ticks, tables.settings),
            kMaxAngularSpeed);
    });
}

}  // namespace backstep::physics
