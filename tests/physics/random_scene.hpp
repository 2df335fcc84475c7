// Seeded scenes that use every feature, and seeded changes to them from tick to tick.
#pragma once

#include "physics/surfaces.hpp"

namespace backstep::physics::testing {

/// Few enough for bodies to share them, and enough for each to come and go.
inline const Hull& some_rock(Random& random) {
    static const std::vector<Hull> rocks = [] {
        Random shapes(1);
        std::vector<Hull> made;
        for (std::uint32_t corners = 6; corners <= 60; corners += 6)
            made.push_back(hull_of(rock_corners(shapes, corners)));
        return made;
    }();
    return rocks[random.below(static_cast<std::uint32_t>(rocks.size()))];
}

inline const AssetRef& some_compound(Random& random) {
    static const std::array compounds{
        asset_of(table_parts()),
        asset_of({{.shape = ShapeKind::cylinder, .radius_m = 0.1F},
                  {.shape = ShapeKind::sphere, .radius_m = 0.3F, .position_m = {0, 0.5F, 0}}})};
    return compounds[random.below(2)];
}

/// A bumpy tray.
inline const AssetRef& some_surface(Random& random) {
    static const std::array surfaces{asset_of(sheet(4, 3, hills)), asset_of(field(3, 3, hills))};
    return surfaces[random.below(2)];
}

/// Its bodies and joints have ids `first + i * stride` for i below kSlots, so that two can share pages.
struct RandomScene {
    static constexpr std::uint32_t kSlots = 60;

    std::uint64_t seed = 0;
    Vec3 origin_m{};
    std::uint32_t first = 0;
    std::uint32_t stride = 1;

    [[nodiscard]] BodyId id(std::uint32_t slot) const { return first + slot * stride; }

    [[nodiscard]] BodyDef random_body(Random& random) const {
        // Three heaps, so that islands sleep and wake apart from each other.
        Vec3 at = origin_m + random_vector(random, 1.5F);
        at += Vec3(8.0F * static_cast<float>(random.below(3)) - 8, 2, 0);
        Vec3 size = Vec3(0.4F) + random_vector(random, 0.25F);
        if (random.chance(0.1F)) size *= Vec3(0.1F, 2, 0.1F);
        const std::uint32_t kind = random.below(4);
        BodyDef def = kind < 2 ? box(at, size) : kind == 2 ? sphere(at, size.x) : capsule(at, size.x, size.y);
        if (random.chance(0.2F)) def = hull_body(at, some_rock(random));
        if (random.chance(0.12F)) def = cylinder(at, size.x, size.y);
        if (random.chance(0.1F)) def = body_of(some_compound(random), at);
        if (random.chance(0.04F)) def = body_of(some_surface(random), at);
        if (random.chance(0.7F)) def = turned(def, random_vector(random, 180));
        if (random.chance(0.3F)) def.velocity = random_vector(random, random.chance(0.2F) ? 60 : 3);
        if (random.chance(0.3F)) def.angular_velocity = random_vector(random, 4);
        if (random.chance(0.3F)) def.restitution = random.unit();
        if (random.chance(0.1F)) def.layers = 2;
        if (random.chance(0.1F)) def.collides_with = 1;
        def.friction = random.unit();
        def.linear_damping = def.angular_damping = 3 * random.unit();
        def.asleep = random.chance(0.3F);
        if (random.chance(0.06F)) def.locks = static_cast<Locks>(random.below(64));
        if (random.chance(0.06F)) def.gravity_scale = random.between(0, 2);
        if (random.chance(0.06F)) def.centre_of_mass_m = random_vector(random, 0.1F);
        if (random.chance(0.06F) && !is_surface(def.shape)) def.shape_offset_m = random_vector(random, 0.5F);
        if (random.chance(0.12F) || is_surface(def.shape)) {
            def.type = random.chance(0.5F) ? BodyType::fixed : BodyType::kinematic;
            def.sensor = random.chance(0.4F);
        }
        return def;
    }

    void join_at_random(World& world, Random& random) const {
        const JointId joint = id(random.below(kSlots));
        JointDef def;
        def.type = static_cast<JointType>(random.below(static_cast<std::uint32_t>(JointType::count)));
        def.a = id(1 + random.below(kSlots - 1));
        def.b = id(1 + random.below(kSlots - 1));
        def.axis = random_vector(random, 1);
        def.limited = random.chance(0.5F);
        def.lower_rad = -random.unit();
        def.upper_rad = random.unit();
        def.max_motor_torque = random.chance(0.3F) ? 500 : 0;
        def.motor_speed = random.chance(0.5F) ? 1 : 0;
        def.spring_hz = random.chance(0.5F) ? 3 : 0;
        def.spring_damping_ratio = 0.5F;
        def.lower_m = def.lower_rad;
        def.upper_m = def.cone_rad = def.upper_rad;
        def.max_motor_force = def.max_motor_torque;
        def.travel_axis = glm::cross(def.axis, {0, 0, 1});
        def.servo = random.chance(0.3F);
        def.break_force = random.chance(0.3F) ? 20000 * random.unit() : 0;
        def.collide = random.chance(0.2F);
        if (world.find_problem(def)) return;
        def.anchor_m = world.motion(def.a).position_m;
        def.anchor_b_m = world.motion(def.b).position_m;
        if (glm::length(def.anchor_m - def.anchor_b_m) > 3) return;
        world.remove_joint(joint);
        world.add_joint(joint, def);
    }

    /// A body; or now and then a character or a small vehicle.
    void add_at_random(World& world, BodyId body, Random& random) const {
        const BodyDef def = random_body(random);
        if (random.chance(0.1F)) {
            world.add_character(body, {.position_m = def.position_m, .velocity = def.velocity});
        } else if (random.chance(0.05F)) {
            static VehicleDef kart = [] {
                VehicleDef small;
                small.chassis.half_extents_m *= 0.4F;
                for (WheelDef& wheel : small.wheels) wheel.position_m *= Vec3(0.5F, 1, 0.7F);
                return small;
            }();
            kart.position_m = def.position_m;
            kart.velocity = def.velocity;
            world.add_vehicle(body, kart);
        } else {
            world.add_body(body, def);
        }
    }

    /// Its ids are side by side, past those of any scene's slots.
    void throw_ragdoll(World& world, Random& random) const {
        const Ragdoll doll{2048 + first % 64 * kLimbs, 2048 + first % 64 * kLimbs};
        const BodyDef def = random_body(random);
        world.remove_ragdoll(doll);
        world.add_ragdoll(doll, {def.position_m, def.orientation, def.velocity});
    }

    /// What suits the body.
    void operate(World& world, BodyId body, Random& random) const {
        const Vec3 push = random_vector(random, random.chance(0.7F) ? 1 : 0);
        const Properties properties = world.properties(body);
        if (properties.role == BodyRole::character) {
            world.walk(body, 5.0F * push);
            world.crouch(body, push.y > 0.3F);
            if (push.y < -0.5F) world.jump(body, 5);
        } else if (properties.role == BodyRole::vehicle) {
            world.drive(body, {0.3F * push.x, push.y, push.z, -push.z});
        } else if (properties.type == BodyType::kinematic) {
            world.move_to(body, {world.motion(body).position_m + push}, 10);
        } else if (random.chance(0.5F)) {
            world.apply_force_at(body, 5000.0F * push, world.motion(body).position_m + 0.1F);
        } else {
            BodyDef changed = random_body(random);
            changed.position_m = world.motion(body).position_m;
            world.change_body(body, [&](BodyDef& def) {
                def.half_extents_m = glm::max(def.half_extents_m + 0.1F * push, 0.05F);
                if (push.x > 0.5F) def = changed;
            });
        }
    }

    void build(World& world) const {
        Random random(seed);
        static const std::array grounds{asset_of(sheet(40, 200)), asset_of(field(60, 60, hills))};
        world.add_body(id(0), seed % 3 == 2 ? fixed(box(origin_m - Vec3(0, 1, 0), {100, 1, 100}))
                                            : body_of(grounds[seed % 3], origin_m - Vec3(0, seed % 3, 0)));
        for (std::uint32_t slot = 1; slot < kSlots * 3 / 4; ++slot) add_at_random(world, id(slot), random);
        for (int attempt = 0; attempt < 40; ++attempt) join_at_random(world, random);
        throw_ragdoll(world, random);
    }

    /// What a game might do before a step. Another `guess` makes other changes, as a misprediction does.
    void meddle(World& world, std::uint64_t guess = 0) const {
        Random random(seed, world.tick(), guess);
        for (int attempt = 0; attempt < (guess == 0 ? 1 : 6); ++attempt) {
            const BodyId actor = id(1 + random.below(kSlots - 1));
            if (world.has_body(actor) && world.properties(actor).role != BodyRole::plain &&
                random.chance(0.5F))
                operate(world, actor, random);
        }
        if (!random.chance(guess == 0 ? 0.08F : 0.7F)) return;
        if (random.chance(0.03F)) throw_ragdoll(world, random);
        const BodyId body = id(1 + random.below(kSlots - 1));
        const std::uint32_t action = world.has_body(body) ? random.below(8) : 0;
        const Vec3 push = random_vector(random, 3);
        if (action <= 1) world.remove_body(body);
        if (action == 0) add_at_random(world, body, random);
        if (action == 2) world.set_velocity(body, random.chance(0.5F) ? push : Vec3(0));
        if (action == 3) world.teleport(body, random_body(random).position_m, kNoRotation);
        if (action == 4) world.apply_impulse_at(body, push * 200.0F, world.motion(body).position_m + 0.1F);
        if (action == 5) join_at_random(world, random);
        if (action >= 6) operate(world, body, random);
    }
};

}  // namespace backstep::physics::testing
