// How the default car drives, and other vehicles.
#include <backstep/scene_view.hpp>

#include "physics/course.hpp"
#include "physics/measure.hpp"

namespace backstep::physics::testing {
namespace {

struct Driver : Scene {
    explicit Driver(const VehicleDef& def = {},
                    const BodyDef& ground = fixed(box({0, -1, 0}, {3000, 1, 3000})),
                    const Settings& settings = {})
        : Scene(settings) {
        add(ground);
        id = add_vehicle(*this, def);
    }
    void drive(const VehicleControls& controls, float seconds) {
        world.drive(id, controls);
        run_s(seconds);
    }
    [[nodiscard]] Vec3 axis(Vec3 own) const { return world.motion(id).orientation * own; }
    [[nodiscard]] float speed() const { return glm::dot(velocity(id), axis({1, 0, 0})); }
    [[nodiscard]] float tilt_degrees() const {
        return glm::length(physics::level(axis({0, 1, 0}))) * 180 / kPi;
    }
    [[nodiscard]] float slide_degrees() const {
        return std::fabs(arc_tangent(glm::dot(velocity(id), axis({0, 0, 1})), speed())) * 180 / kPi;
    }

    BodyId id = 0;
};

TEST(Vehicle, RestsLevelWhereverItsCentreOfMassIsAndSleeps) {
    for (const Vec3 centre_m : {Vec3(0, 0.45F, 0), Vec3(0.6F, 0.5F, -0.15F)}) {
        VehicleDef def{.position_m = {0, 0.5F, 0}};
        def.chassis.centre_of_mass_m = centre_m;
        Driver car(def);
        car.run_s(5);
        EXPECT_TRUE(car.asleep(car.id));
        EXPECT_LT(car.tilt_degrees(), 0.05F);
        EXPECT_NEAR(car.position(car.id).y, 0, 0.002F);
        float load = 0;
        for (const Wheel& wheel : car.world.wheels(car.id))
            load += wheel.ground == kGround ? wheel.force.y : 0;
        EXPECT_NEAR(load, 12000, 30);
    }
}

TEST(Vehicle, HoldsAHillOnItsBrakesAndRollsWithout) {
    float most_m = 0;
    for (const float heading : {0.0F, 45.0F, 90.0F, 180.0F}) {
        for (const auto& [degrees, controls] :
             {std::pair(30.0F, VehicleControls{.brake = 1}), {12.0F, {.handbrake = 1}}}) {
            BodyDef hill = fixed(turned(box({}, {100, 1, 100}), {0, 0, degrees}));
            hill.position_m = hill.orientation * Vec3(0, -1, 0);
            Driver car({.orientation = hill.orientation * rotation_from_degrees({0, heading, 0})}, hill,
                       kNoSleep);
            car.drive(controls, 4);
            const Vec3 held_m = car.position(car.id);
            EXPECT_LT(glm::length(held_m), 0.08F);
            car.run_s(30);
            most_m = std::max(most_m, glm::distance(car.position(car.id), held_m));
            car.drive({}, 2);
            EXPECT_EQ(glm::distance(car.position(car.id), held_m) > 1, heading != 90);
        }
    }
    expect_at_most("a car on its brakes on 30 degrees for 30 s, creep in mm", 1000 * most_m, 1);
}

TEST(Vehicle, GoesStraightToItsTopSpeedBrakesAndReverses) {
    for (const int tick_rate : {20, 60, 144}) {
        Driver car({}, fixed(box({0, -1, 0}, {3000, 1, 3000})),
                   {.tick_rate_hz = static_cast<std::uint16_t>(tick_rate)});
        car.drive({.throttle = 1}, 5);
        EXPECT_NEAR(car.speed(), 27, 1.5F);
        car.run_s(30);
        EXPECT_NEAR(car.speed(), 60.5F, 1.5F);
        expect_at_most("a car at full throttle for 1.7 km, drift in m", std::fabs(car.position(car.id).z),
                       0.25);
        const float from_m = car.position(car.id).x;
        car.drive({.brake = 1}, 8);
        EXPECT_NEAR(car.position(car.id).x - from_m, 165, 20);
        EXPECT_LT(std::fabs(car.axis({1, 0, 0}).z), 0.01F);
        car.drive({.throttle = -1}, 6);
        EXPECT_NEAR(car.speed(), -12, 0.3F);
    }
}

TEST(Vehicle, TurnsRightAtAnySpeedWithoutSpinningOrRolling) {
    for (const float speed : {5.0F, 15.0F, 30.0F, 55.0F}) {
        for (const VehicleControls controls :
             {VehicleControls{.steer = 1}, {.throttle = 1, .steer = 1}, {.steer = 1, .brake = 0.5F}}) {
            SCOPED_TRACE(std::to_string(speed) + " m/s, " +
                         std::to_string(controls.throttle - controls.brake));
            Driver car({.velocity = {speed, 0, 0}});
            car.drive(controls, 0.7F);
            EXPECT_GT(car.axis({1, 0, 0}).z, 0.05F);
            EXPECT_LT(most_in(car, 2, [&] { return car.tilt_degrees(); }), 6);
            EXPECT_LT(most_in(car, 2, [&] { return car.speed() > 12 ? car.slide_degrees() : 0; }), 12);
        }
    }
    Driver car({.velocity = {2, 0, 0}});
    car.drive({.throttle = 0.03F, .steer = 1}, 2);
    EXPECT_NEAR(car.speed() / -car.spin(car.id).y, 2.7F / 0.7F, 0.1F);
}

TEST(Vehicle, TheHandbrakeSwingsItsTailOutAndAntiRollKeepsItFlat) {
    Driver car({.velocity = {20, 0, 0}});
    car.drive({.steer = 1, .handbrake = 1}, 1);
    EXPECT_GT(car.slide_degrees(), 30);
    EXPECT_EQ(car.world.wheels(car.id)[3].spin_speed, 0);
    EXPECT_GT(car.world.wheels(car.id)[3].skid_speed, 5);

    const auto roll_degrees = [](float anti_roll) {
        Driver turning({.velocity = {20, 0, 0}, .tuning = {.anti_roll = anti_roll}});
        turning.drive({.steer = 0.6F}, 2);
        return turning.tilt_degrees();
    };
    EXPECT_NEAR(roll_degrees(1) / roll_degrees(0), 1 / 3.0F, 0.05F);
}

TEST(Vehicle, HasLessGripOnIce) {
    BodyDef ice = fixed(box({0, -1, 0}, {3000, 1, 3000}));
    ice.friction = 0.02F;
    Driver car({}, ice);
    car.drive({.throttle = 1}, 2);
    EXPECT_NEAR(car.speed(), 2 * 10 * 0.9F * 1.2F * std::sqrt(0.02F / 0.6F), 0.1F);
}

TEST(Vehicle, CatchesOnNoEdgeAt200KilometresAnHour) {
    const MeshDef road = sheet(300, 300);
    float most = 0;
    for (const AssetRef& ground :
         {asset_of(road), asset_of(unwelded(road, 2e-4F)), asset_of(field(300, 300))}) {
        for (const float heading : {0.0F, 17.0F, 45.0F}) {
            const Quat turn = rotation_from_degrees({0, heading, 0});
            Driver car({.position_m = turn * Vec3(-140, 0, 0),
                        .orientation = turn,
                        .velocity = turn * Vec3(55.6F, 0, 0)},
                       body_of(ground));
            car.drive({.throttle = 0.7F}, 1);
            most = std::max(most, most_in(car, 3.8F, [&] {
                                return std::fabs(car.velocity(car.id).y) + glm::length(car.spin(car.id));
                            }));
            EXPECT_GT(car.speed(), 55);
        }
    }
    expect_at_most("a car at 200 km/h on a level mesh, vertical speed in mm/s", 1000 * most, 5);

    const auto waves = [](Vec2 at_m) {
        return 0.3F * sin_cos(0.05F * at_m.x).sin + 0.1F * sin_cos(0.2F * at_m.y).sin;
    };
    Driver car({.position_m = {-140, waves({-140, 0}), 0}, .velocity = {55.6F, 0, 0}},
               body_of(asset_of(sheet(300, 300, waves))));
    car.world.drive(car.id, {.throttle = 1});
    EXPECT_TRUE(events_in(car, 4.8F, ContactEvent::Kind::begin).empty());
    EXPECT_GT(car.speed(), 55);
}

TEST(Vehicle, RidesOverAKerbAndALogLandsAJumpAndIsStoppedByAWall) {
    for (const Build kind : {Build::solids, Build::mesh}) {
        for (const float speed : {3.0F, 30.0F}) {
            Driver car({.velocity = {speed, 0, 0}});
            Course().block({6, 0, -9}, {200, 0.15F, 9}).block({100, 0, -9}, {100.1F, 5, 9}).build(car, kind);
            car.add(fixed(turned(cylinder({14, 0.15F, 0}, 0.1F, 3), {90, 0, 0})));
            car.world.drive(car.id, {.throttle = 0.1F});
            EXPECT_LT(most_in(car, 45 / (speed + 2), [&] { return car.tilt_degrees(); }), 8);
            EXPECT_NEAR(car.position(car.id).y, 0.15F, 0.02F);
            EXPECT_GT(car.speed(), 0.9F * speed);
            car.drive({.throttle = 1}, 8);
            EXPECT_NEAR(car.world.bounds(car.id).high.x, 100, 0.01F);
        }
    }
    Driver car({.position_m = {0, 2, 0}, .velocity = {20, 0, 0}});
    EXPECT_TRUE(events_in(car, 0.9F, ContactEvent::Kind::begin).empty());
    EXPECT_LT(most_in(car, 2, [&] { return car.position(car.id).y; }), 0.15F);
}

TEST(Vehicle, PushesBackOnWhatItDrivesOver) {
    Scene scene;
    BodyDef ice = fixed(box({0, -1, 0}, {500, 1, 500}));
    ice.friction = 0;
    scene.add(ice);
    const BodyId raft = scene.add(weighing(box({0, 0.2F, 0}, {20, 0.2F, 3}), 600));
    const BodyId car = add_vehicle(scene, {.position_m = {0, 0.4F, 0}});
    scene.run_s(3);
    EXPECT_TRUE(scene.asleep(raft));
    scene.world.for_each_touch(raft,
                               [&](const Touch& touch) { EXPECT_NEAR(60 * touch.impulse, 18000, 100); });
    scene.world.drive(car, {.throttle = 0.5F});
    scene.run_s(1);
    EXPECT_NEAR(scene.velocity(car).x, 2.85F, 0.1F);
    EXPECT_NEAR(scene.velocity(raft).x, -2 * scene.velocity(car).x, 0.01F);
}

TEST(Vehicle, MayHaveAnyNumberOfWheels) {
    VehicleDef trike;
    trike.wheels.erase(trike.wheels.begin());
    trike.wheels[0].position_m.z = 0;
    VehicleDef lorry{.wheels = {}};
    lorry.chassis.half_extents_m.x = 6;
    lorry.chassis.mass_kg = 30000;
    for (const float x_m : {5.0F, 3.5F, -2.0F, -3.5F, -5.0F}) {
        for (const float z_m : {-1.2F, 1.2F})
            lorry.wheels.push_back({.position_m = {x_m, 0.34F, z_m}, .steer = x_m > 0 ? x_m / 5 : 0});
    }
    for (const VehicleDef& def : {trike, lorry}) {
        Driver driver(def);
        driver.run_s(2);
        EXPECT_LT(driver.tilt_degrees(), 0.05F);
        driver.drive({.throttle = 0.3F, .steer = -0.3F}, 4);
        EXPECT_GT(driver.speed(), 5);
        EXPECT_LT(driver.position(driver.id).z, -0.5F);
    }
    lorry.wheels.clear();
    EXPECT_THROW(World().add_vehicle(lorry), std::invalid_argument);
}

TEST(Vehicle, ItsWheelsAreInTheViewForAsLongAsItIs) {
    Driver car;
    WorldViewer viewer;
    SceneView view;
    car.drive({.throttle = 0.1F}, 1);
    viewer.update(car.world, view);
    car.world.teleport(car.id, {50, 0, 0}, kNoRotation);
    viewer.update(car.world, view);
    ASSERT_EQ(view.bodies.size(), 6U);
    EXPECT_EQ(view.find(car.id)->position_m, Vec3(50, 0.7F, 0));
    EXPECT_EQ(view.find(wheel_view_id(car.id, 3))->position_m, Vec3(50 - 1.35F, 0.34F, 0.8F));
    car.world.remove_body(car.id);
    viewer.update(car.world, view);
    EXPECT_EQ(view.bodies.size(), 1U);
}

}  // namespace
}  // namespace backstep::physics::testing
