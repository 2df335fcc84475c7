// Someone who walks: an upright capsule whose origin is at its feet, and which faces its own +x. It is a
// dynamic body, so it pushes, is pushed, sleeps and triggers sensors as any other. Up is the world's +y.
#pragma once

#include <backstep/physics/body.hpp>

namespace backstep::physics {

struct CharacterTuning {
    float radius_m = 0.3F;
    float height_m = 1.8F;         ///< At least twice the radius.
    float crouch_height_m = 1.1F;  ///< It is cut to lie between those two.
    float step_height_m = 0.35F;   ///< It climbs a step up to this, and stays on the ground going down one.
    float max_slope_rad = radians(50);  ///< It slides on steeper ground. Up to 85 degrees.
    float acceleration = 40;            ///< Towards the velocity that it tries for, on the ground.
    float air_acceleration = 8;
    float push_force = 800;  ///< The most that it has against dynamic bodies, and just after a knock.
    float turn_speed = 12;   ///< In radians a second, to face the way that it walks. Zero: it does not.

    static constexpr void fields(auto&& visit, auto&... tuning) {
        visit("radius", tuning.radius_m...);
        visit("height", tuning.height_m...);
        visit("crouch_height", tuning.crouch_height_m...);
        visit("step_height", tuning.step_height_m...);
        visit("max_slope", tuning.max_slope_rad...);
        visit("acceleration", tuning.acceleration...);
        visit("air_acceleration", tuning.air_acceleration...);
        visit("push_force", tuning.push_force...);
        visit("turn_speed", tuning.turn_speed...);
    }
};

/// See BodyDef for the meanings.
struct CharacterDef {
    Vec3 position_m{};     ///< Of its feet.
    Vec3 facing{1, 0, 0};  ///< Only x and z count.
    Vec3 velocity{};
    float mass_kg = 80;
    float gravity_scale = 1;
    std::uint32_t layers = 1;
    std::uint32_t collides_with = 0xFFFFFFFF;
    std::uint64_t user = 0;
    CharacterTuning tuning{};
};

std::optional<Problem> find_problem(const CharacterTuning& tuning);
std::optional<Problem> find_problem(const CharacterDef& def);

enum class Footing : std::uint8_t {
    air,
    ground,  ///< It can walk and jump.
    steep,   ///< It slides.
    count
};

/// What a character has beside its body's Motion and Properties.
struct Character : detail::PerBody {
    BodyId id = 0;
    CharacterTuning tuning;
    Vec3 walk{};  ///< The level velocity over its ground that it keeps trying for.
    bool wants_crouch = false;
    bool crouched = false;
    bool can_stand = false;  ///< While it is crouched: whether there is room above it.

    // Where the last step left it. A new or teleported character is in the air until it has been stepped.

    Footing footing = Footing::air;
    /// What it stands or slides on, or kNoBody. That body may have been removed since.
    BodyId ground = kNoBody;
    std::uint32_t ground_part = 0;  ///< As Hit::part.
    Vec3 ground_point_m{};
    Vec3 ground_normal{0, 1, 0};
    Vec3 ground_velocity{};  ///< In the air, that of the ground which it left.
    float climb_speed = 0;   ///< Internal. How much of its upward speed comes from following a slope.
    float stagger_s = 0;     ///< How long it is still off balance from a knock.
    float leg_impulse = 0;   ///< Internal. Its weight on dynamic ground in a tick.

    [[nodiscard]] BodyId key() const { return id; }
    [[nodiscard]] bool on_ground() const { return footing == Footing::ground; }

    static constexpr void fields(auto&& visit, auto&... character) {
        visit("id", character.id...);
        visit("tuning", character.tuning...);
        visit("walk", character.walk...);
        visit("wants_crouch", character.wants_crouch...);
        visit("crouched", character.crouched...);
        visit("can_stand", character.can_stand...);
        visit("footing", character.footing...);
        visit("ground", character.ground...);
        visit("ground_part", character.ground_part...);
        visit("ground_point", character.ground_point_m...);
        visit("ground_normal", character.ground_normal...);
        visit("ground_velocity", character.ground_velocity...);
        visit("climb_speed", character.climb_speed...);
        visit("stagger", character.stagger_s...);
        visit("leg_impulse", character.leg_impulse...);
    }
};

}  // namespace backstep::physics
