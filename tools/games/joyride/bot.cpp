// A bot walks to the nearest free car, and drives it at its next gate. Now and then it gets out.
#include "joyride/joyride.hpp"

namespace joyride {

Input Rules::bot(const Park& park, PlayerSlot self, Random& random) {
    const Player& player = park.players[self];
    if (player.mode != Mode::walking && player.mode != Mode::driving) return {};
    const physics::Motion& me = park.world.motion(player.body);
    const float speed = glm::length(me.velocity);
    stuck_ticks = stuck_ticks > 50 ? -70 : stuck_ticks < 0 || speed < 1 ? stuck_ticks + 1 : 0;

    Vec3 way_m = park.course.gates_m[player.gate] - me.position_m;
    if (player.mode == Mode::walking) {
        const BodyId car = park.free_car_near(me.position_m, 100);
        if (car != physics::kNoBody) way_m = park.world.motion(car).position_m - me.position_m;
        const int presses = (glm::length(way_m) < kReachM ? kUse : 0) | (stuck_ticks == 10 ? kJump : 0);
        return to_input({stuck_ticks < 0 ? 1 : 0, 1}, arc_tangent(way_m.x, way_m.z), kRun,
                        static_cast<std::uint16_t>(presses));
    }
    way_m = glm::conjugate(me.orientation) * way_m;
    const float turn_rad = arc_tangent(way_m.z, way_m.x);
    if (stuck_ticks < 0) return to_input({turn_rad > 0 ? -1 : 1, -1}, 0, 0, random.chance(0.002F) ? kUse : 0);
    const float wanted_speed = 14 + static_cast<float>(self % 3) - 6 * std::min(std::abs(turn_rad), 1.3F);
    // In coarse steps, as on keys, which others predict better than a stick that never rests.
    const Vec2 stick = glm::round(Vec2(6 * turn_rad, wanted_speed - speed)) / 3.0F;
    return to_input(stick, 0, 0, random.chance(0.0003F) ? kUse : 0);
}

}  // namespace joyride
