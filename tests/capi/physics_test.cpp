// The same calls through backstep.h and through C++ must give the same bits.
#include <backstep/physics.hpp>

#include <iomanip>

#include "capi/handles.hpp"
#include "support/process.hpp"

namespace backstep::testing {
namespace {

using namespace physics;

class BothWorlds : public ::testing::Test {
protected:
    void add(backstep_body_def theirs, const std::shared_ptr<backstep_shape>& shape, const BodyDef& ours) {
        theirs.shape = shape.get();
        theirs.type = static_cast<std::uint32_t>(ours.type);
        theirs.pose.position = {ours.position_m.x, ours.position_m.y, ours.position_m.z};
        std::uint32_t id = 0;
        ok(backstep_body_add(c, &theirs, &id));
        EXPECT_EQ(id, world.add_body(ours));
    }
    void add_floor() {
        add(body, new_shape(backstep_shape_create_box, backstep_vec3{50, 0.5F, 50}),
            {.type = BodyType::fixed, .half_extents_m = {50, 0.5F, 50}, .position_m = {0, -0.5F, 0}});
    }
    void run(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            ok(backstep_world_step(c));
            stepper.step(world, events);
            ASSERT_EQ(hash_of(c), world.hash()) << "at tick " << world.tick();
        }
    }

    const std::shared_ptr<backstep_world> handle = new_world();
    backstep_world* const c = handle.get();
    backstep_body_def body = defaults(backstep_default_body_def);
    World world;
    Stepper stepper;
    std::vector<ContactEvent> events;
};

TEST_F(BothWorlds, HaveEveryShape) {
    const std::array<backstep_vec3, 4> points{{{-9, 0, -9}, {9, 0, -9}, {0, 0, 9}, {0, 1, 0}}};
    const std::vector<Vec3> our_points{{-9, 0, -9}, {9, 0, -9}, {0, 0, 9}, {0, 1, 0}};
    const std::array<std::uint32_t, 3> triangle{0, 1, 2};
    const std::vector<float> heights{0, 0, 1, 0, 0, 2};
    const auto ball = new_shape(backstep_shape_create_sphere, 0.25F);
    const std::array<backstep_part, 2> parts{
        {{sizeof(backstep_part), 1, ball.get(), {{1, 0, 0}, {0, 0, 0, 1}}},
         {sizeof(backstep_part), 3, ball.get(), {{0, 0, 0}, {0, 0, 0, 1}}}}};
    const std::array our_parts{
        PartDef{.shape = ShapeKind::sphere, .radius_m = 0.25F, .position_m = {1, 0, 0}},
        PartDef{.shape = ShapeKind::sphere, .radius_m = 0.25F, .relative_density = 3}};
    std::shared_ptr<const Hull> hull;
    std::array<AssetRef, 3> assets;
    ASSERT_FALSE(build_hull(our_points, hull) || build_mesh({our_points, {triangle}}, assets[0]) ||
                 build_height_field({3, heights, {8, 4}}, assets[1]) || build_compound(our_parts, assets[2]));

    add(body, new_shape(backstep_shape_create_mesh, points.data(), points.size(), triangle.data(), 1U),
        {.type = BodyType::fixed, .shape = ShapeKind::mesh, .geometry = assets[0].get()});
    add(body, new_shape(backstep_shape_create_height_field, heights.data(), 3U, 2U, 8.0F, 4.0F),
        {.type = BodyType::fixed, .shape = ShapeKind::height_field, .geometry = assets[1].get()});
    add(body, new_shape(backstep_shape_create_compound, parts.data(), parts.size()),
        {.shape = ShapeKind::compound, .geometry = assets[2].get(), .position_m = {0, 2, 0}});
    add(body, new_shape(backstep_shape_create_capsule, 0.2F, 0.4F),
        {.shape = ShapeKind::capsule, .radius_m = 0.2F, .half_height_m = 0.4F, .position_m = {1, 4, 0}});
    add(body, new_shape(backstep_shape_create_cylinder, 0.3F, 0.1F),
        {.shape = ShapeKind::cylinder, .radius_m = 0.3F, .half_height_m = 0.1F, .position_m = {2, 4, 1}});
    add(body, new_shape(backstep_shape_create_hull, points.data(), points.size()),
        {.shape = ShapeKind::hull, .hull = hull.get(), .position_m = {0, 8, 0}});
    run(120);

    std::size_t size = 0;
    ok(backstep_world_save(c, nullptr, 0, &size));
    std::vector<char> bytes(size);
    ok(backstep_world_save(c, bytes.data(), size, &size));
    const auto other = new_world();
    const std::uint64_t empty = hash_of(other.get());
    for (std::size_t cut = 0; cut < size; cut += 7)
        ASSERT_EQ(backstep_world_load(other.get(), bytes.data(), cut), BACKSTEP_BAD_DATA) << cut;
    EXPECT_EQ(hash_of(other.get()), empty);
    ok(backstep_world_load(other.get(), bytes.data(), size));
    EXPECT_EQ(hash_of(other.get()), world.hash());
}

TEST_F(BothWorlds, HaveEachMemberOfABody) {
    add_floor();
    const backstep_body_def theirs{.struct_size = sizeof theirs,
                                   .user = 77,
                                   .pose = {{}, {0, 0.6F, 0, 0.8F}},
                                   .velocity = {1, 2, 3},
                                   .angular_velocity = {4, 5, 6},
                                   .density = 500,
                                   .mass = 7,
                                   .friction = 0.1F,
                                   .restitution = 0.2F,
                                   .rolling_resistance = 0.3F,
                                   .linear_damping = 0.4F,
                                   .angular_damping = 0.5F,
                                   .gravity_scale = 0.6F,
                                   .layers = 3,
                                   .collides_with = 5,
                                   .locks = BACKSTEP_LOCK_TURN_X,
                                   .soft = 1,
                                   .shape_offset = {0.1F, 0, 0},
                                   .has_centre_of_mass = 1};
    add(theirs, nullptr,
        {.position_m = {0, 3, 0},
         .orientation = {0.8F, 0, 0.6F, 0},
         .velocity = {1, 2, 3},
         .angular_velocity = {4, 5, 6},
         .density = 500,
         .friction = 0.1F,
         .restitution = 0.2F,
         .linear_damping = 0.4F,
         .angular_damping = 0.5F,
         .layers = 3,
         .collides_with = 5,
         .rolling_resistance = 0.3F,
         .mass_kg = 7,
         .centre_of_mass_m = Vec3(0),
         .shape_offset_m = {0.1F, 0, 0},
         .gravity_scale = 0.6F,
         .locks = kLockTurnX,
         .soft = true,
         .user = 77});
    ok(backstep_body_apply_impulse_at(c, 1, {1, 0, 0}, {0, 3.5F, 0}));
    world.apply_impulse_at(1, {1, 0, 0}, {0, 3.5F, 0});
    ok(backstep_body_apply_torque(c, 1, {0, 9, 0}));
    world.apply_torque(1, {0, 9, 0});
    while (events.empty() && !HasFailure()) run(1);

    auto event = sized<backstep_contact_event>();
    std::size_t count = 0;
    ok(backstep_world_get_events(c, &event, 1, &count));
    EXPECT_EQ(count, 1U);
    EXPECT_EQ(event.approach_speed, events.at(0).approach_speed);
    auto found = sized<backstep_body>();
    ok(backstep_body_get(c, 1, &found));
    EXPECT_EQ(found.user, 77U);
    EXPECT_EQ(found.pose.orientation.w, world.motion(1).orientation.w);
    EXPECT_FLOAT_EQ(found.mass, 7);
}

TEST_F(BothWorlds, HaveEveryJoint) {
    add_floor();
    for (std::uint32_t type = 0; type <= BACKSTEP_JOINT_WHEEL; ++type) {
        const auto x = 4 * static_cast<float>(type);
        add(body, nullptr, {.position_m = {x, 3, 0}});
        auto def = defaults(backstep_default_joint_def);
        def.type = type;
        def.a = 0;
        def.b = type + 1;
        def.anchor = {x + 1, 4, 0};
        def.anchor_b = {x, 3, 0};
        def.axis = {0, 0, 1};
        def.limited = 1;
        def.lower_angle = -0.5F;
        def.upper_angle = 0.25F;
        def.lower_travel = -0.1F;
        def.upper_travel = 0.2F;
        ok(backstep_joint_add(c, &def, nullptr));
        world.add_joint({.type = static_cast<JointType>(type),
                         .a = 0,
                         .b = type + 1,
                         .anchor_m = {x + 1, 4, 0},
                         .anchor_b_m = {x, 3, 0},
                         .axis = {0, 0, 1},
                         .limited = true,
                         .lower_rad = -0.5F,
                         .upper_rad = 0.25F,
                         .lower_m = -0.1F,
                         .upper_m = 0.2F});
    }
    ok(backstep_joint_set_motor(c, 0, 1, 50));
    world.set_motor(0, 1, 50);
    run(60);

    auto hinge = sized<backstep_joint>();
    ok(backstep_joint_get(c, 0, &hinge));
    EXPECT_EQ(hinge.angle, world.hinge_angle_rad(0));
    EXPECT_NE(hinge.angle, 0);
}

TEST_F(BothWorlds, HaveCharactersVehiclesAndRagdolls) {
    add_floor();
    auto character = defaults(backstep_default_character_def);
    character.position = {0, 0, 9};
    character.acceleration = 20;
    ok(backstep_character_add(c, &character, nullptr));
    world.add_character({.position_m = {0, 0, 9}, .tuning = {.acceleration = 20}});
    auto vehicle = defaults(backstep_default_vehicle_def);
    std::array<backstep_wheel_def, 3> wheels{};
    std::vector<WheelDef> our_wheels = car_wheels();
    our_wheels.pop_back();
    for (std::size_t i = 0; i < wheels.size(); ++i) {
        const Vec3 at = our_wheels[i].position_m;
        our_wheels[i] = {.position_m = at};
        (wheels[i] = defaults(backstep_default_wheel_def)).position = {at.x, at.y, at.z};
    }
    vehicle.wheels = wheels.data();
    vehicle.wheel_count = 3;
    ok(backstep_vehicle_add(c, &vehicle, nullptr));
    world.add_vehicle({.wheels = our_wheels});
    auto ragdoll = defaults(backstep_default_ragdoll_def);
    ragdoll.pose.position = {0, 1, -9};
    ok(backstep_ragdoll_add(c, &ragdoll, nullptr));
    world.add_ragdoll({.position_m = {0, 1, -9}});

    ok(backstep_character_walk(c, 1, {2, 0, 1}));
    world.walk(1, {2, 0, 1});
    ok(backstep_vehicle_drive(c, 2, 1, 0.5F, 0, 0));
    world.drive(2, {1, 0.5F});
    run(60);
    backstep_bool jumped = 0;
    ok(backstep_character_jump(c, 1, 4, &jumped));
    EXPECT_TRUE(jumped != 0 && world.jump(1, 4));
    run(10);

    auto state = sized<backstep_character>();
    ok(backstep_character_get(c, 1, &state));
    EXPECT_EQ(state.footing, BACKSTEP_FOOTING_AIR);
    auto wheel = sized<backstep_wheel>();
    std::size_t count = 0;
    ok(backstep_vehicle_get_wheels(c, 2, &wheel, 1, &count));
    EXPECT_EQ(count, 3U);
    EXPECT_EQ(wheel.spin_speed, world.wheels(2)[0].spin_speed);
}

TEST_F(BothWorlds, AnswerQueriesAlike) {
    add_floor();
    add(body, nullptr, {.position_m = {0, 2, 0}});
    const auto ball = new_shape(backstep_shape_create_sphere, 0.25F);
    const backstep_pose above{{0, 5, 0}, {0, 0, 0, 1}};
    std::array<backstep_hit, 3> hits{sized<backstep_hit>()};
    std::size_t count = 0;

    ok(backstep_cast_ray(c, {0, 5, 0}, {0, -9, 0}, nullptr, hits.data(), hits.size(), &count));
    EXPECT_EQ(count, 2U);
    EXPECT_EQ(hits[0].distance, Queries(world, stepper).closest_hit({{0, 5, 0}, {0, -9, 0}})->distance_m);
    EXPECT_EQ(hits[1].body, 0U);

    auto filter = defaults(backstep_default_filter);
    filter.ignored = 1;
    ok(backstep_cast_shape(c, ball.get(), above, {0, -9, 0}, &filter, hits.data(), 1, &count));
    EXPECT_EQ(count, 1U);
    EXPECT_NEAR(hits[0].distance, 4.75F, 1e-3F);

    ok(backstep_find_near(c, ball.get(), above, 3, nullptr, hits.data(), hits.size(), &count));
    EXPECT_EQ(count, 1U);
    EXPECT_NEAR(hits[0].distance, 2.25F, 1e-3F);
}

// Python cannot load a sanitized library.
#if !defined(SANITIZED)
TEST(PythonExample, RollsBackToTheHashesOfCpp) {
    World world;
    Stepper stepper;
    std::vector<ContactEvent> events;
    std::ostringstream expected;
    const auto run = [&](World& which, int ticks, const char* label) {
        for (int tick = 0; tick < ticks; ++tick) stepper.step(which, events);
        expected << label << ' ' << std::hex << std::setw(16) << std::setfill('0') << which.hash() << '\n';
    };
    world.add_body({.type = BodyType::fixed, .half_extents_m = {20, 0.5F, 20}, .position_m = {0, -0.5F, 0}});
    for (const float level : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F})
        world.add_body({.position_m = {0.25F * level, 1 + 1.5F * level, 0}});
    run(world, 30, "saved");
    World shoved = world;
    run(world, 60, "straight");
    shoved.apply_impulse(1, {4000, 0, 0});
    run(shoved, 60, "shoved");
    run(world, 0, "again");

    const Outcome python = run_to_end({EXAMPLE_SOURCES "/rollback.py", LIBRARY});
    EXPECT_EQ(python.status, 0) << python.err;
    EXPECT_EQ(python.out, expected.str());
}
#endif

}  // namespace
}  // namespace backstep::testing
