// The world's own bodies, with limbs drawn over each character and windows over each car.
#include "joyride/joyride.hpp"

namespace joyride {
namespace {

using namespace physics;

constexpr std::uint32_t kSkin = 0xE3B98F;
constexpr std::uint32_t kTrousers = 0x2E3A55;
constexpr std::uint32_t kGlass = 0x1B2733;
/// Past the ids of all wheels.
constexpr std::uint32_t kFirstDrawnId = wheel_view_id(0, kMaxWheels);

/// Adds a shape that has no body, at a pose in the frame of one that has.
void attach(SceneView& view, const BodyView& to, std::uint32_t number, ShapeKind shape, Vec3 size_m,
            const Pose& pose, std::uint32_t colour) {
    BodyView part{kFirstDrawnId + 8 * to.id + number, shape, BodyStyle::prop, BodyFinish::opaque, to.player};
    part.dynamic = false;
    part.size_m = size_m;
    part.colour = colour;
    part.position_m = to.position_m + to.orientation * (to.origin_m + pose.position_m);
    part.orientation = to.orientation * pose.orientation;
    part.velocity = to.velocity;
    view.put(part);
}

void draw_figure(SceneView& view, const BodyView& body, const Character& character, float stride_rad) {
    const float drop_m = character.crouched ? 0.62F : 0;
    const float pace = std::min(glm::length(body.velocity - character.ground_velocity) / 7, 0.8F);
    const float swing_rad = character.on_ground() ? pace * sin_cos(stride_rad).sin : 0.5F;
    attach(view, body, 0, ShapeKind::sphere, Vec3(0.13F), {{0.03F, 1.67F - drop_m, 0}}, kSkin);
    attach(view, body, 1, ShapeKind::capsule, {0.17F, 0.17F, 0.17F}, {{0, 1.22F - drop_m, 0}}, body.colour);
    const auto limb = [&](std::uint32_t number, Vec3 top_m, float angle_rad, Vec3 size_m,
                          std::uint32_t colour) {
        const Quat turn = rotation_about({0, 0, 1}, angle_rad);
        attach(view, body, number, ShapeKind::capsule, size_m,
               {top_m - Vec3(0, drop_m, 0) - turn * Vec3(0, size_m.y, 0), turn}, colour);
    };
    for (const std::uint32_t right : {0U, 1U}) {
        const float side = right != 0 ? 1 : -1;
        limb(2 + right, {0, 1.44F, 0.23F * side}, -side * swing_rad, {0.055F, 0.27F, 0.055F}, kSkin);
        limb(4 + right, {0, 0.92F, 0.1F * side}, side * swing_rad, {0.08F, 0.42F - drop_m / 2, 0.08F},
             kTrousers);
    }
}

}  // namespace

void Rules::view(const Park& park, SceneView& view) {
    apply_looks(park.looks, view);
    Board board{park.course, park.players};
    for (PlayerSlot slot = 0; slot < kSeats; ++slot) {
        const Player& player = park.players[slot];
        if (player.mode == Mode::absent) continue;
        for (std::uint32_t i = 0; player.mode == Mode::limp && i < kLimbs; ++i) {
            BodyView* limb = view.find(player.body + i);
            if (limb == nullptr) continue;
            limb->player = slot;
            limb->colour = i < 2 ? kColours[slot % kColours.size()] : i < 7 ? kSkin : kTrousers;
        }
        BodyView& avatar = *view.find(player.body);
        avatar.style = BodyStyle::avatar;
        avatar.player = slot;
        avatar.colour = kColours[slot % kColours.size()];
        if (player.mode != Mode::walking) continue;
        avatar.finish = BodyFinish::invisible;
        draw_figure(view, BodyView(avatar), park.world.character(player.body), player.stride_rad);
        if (park.free_car_near(park.world.motion(player.body).position_m, kReachM) != kNoBody)
            board.near_a_car |= 1U << slot;
    }
    park.world.vehicles().for_each([&](const Vehicle& vehicle) {
        const BodyView car = *view.find(vehicle.id);
        for (const Wheel& wheel : park.world.wheels(car.id))
            view.find(wheel_view_id(car.id, wheel.index))->player = car.player;
        attach(view, car, 0, ShapeKind::box, {0.68F, 0.14F, 0.755F}, {{-0.32F, 1.12F, 0}}, kGlass);
        const Vec3 screen_m(0.015F, 0.24F, 0.64F);
        attach(view, car, 1, ShapeKind::box, screen_m, {{0.64F, 1.13F, 0}, rotation_about({0, 0, 1}, 0.85F)},
               kGlass);
        attach(view, car, 2, ShapeKind::box, screen_m,
               {{-1.235F, 1.13F, 0}, rotation_about({0, 0, 1}, -0.75F)}, kGlass);
    });
    view.set_data(board);
}

std::string Rules::body_name(const Park& park, std::uint32_t id) {
    const std::uint32_t offset = id - park.first_ids.first_body;
    if (offset >= kSeats * kIdsPerPlayer || offset % kIdsPerPlayer > kLimbs) return name_in(park.names, id);
    const std::string player = "player " + std::to_string(offset / kIdsPerPlayer);
    const std::uint32_t part = offset % kIdsPerPlayer;
    return part == 0 ? player : std::string(name_of(static_cast<Limb>(part - 1))) + " of " + player;
}

}  // namespace joyride
