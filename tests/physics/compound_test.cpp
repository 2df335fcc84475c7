// Compounds, cylinders and large hulls.
#include <gtest/gtest.h>

#include "physics/convex/convex.hpp"
#include "physics/surfaces.hpp"

namespace backstep::physics::testing {
namespace {

Mat3 inertia_of(const MassData& mass) {
    const Mat3 axes = glm::mat3_cast(mass.principal_axes);
    const Vec3 moments = 1.0F / mass.inverse_inertia;
    return Mat3(axes[0] * moments.x, axes[1] * moments.y, axes[2] * moments.z) * glm::transpose(axes);
}

TEST(Compounds, PartsThatFillABoxHaveItsMassCentreAndInertia) {
    const Pose pose{{1, 2, 3}, rotation_from_degrees({20, 50, 10})};
    const Hull whole = hull_of(box_corners({1, 2, 3}, pose));
    const Hull slab = hull_of(box_corners({1, 2, 1}));
    const AssetRef parts = asset_of({{.half_extents_m = {1, 2, 2},
                                      .position_m = pose.to_parent({0, 0, 1}),
                                      .orientation = pose.orientation},
                                     {.shape = ShapeKind::hull,
                                      .hull = &slab,
                                      .position_m = pose.to_parent({0, 0, -2}),
                                      .orientation = pose.orientation}});
    const MassData expected = make_properties(0, hull_body({}, whole)).mass;
    const Properties body = make_properties(0, body_of(parts));
    EXPECT_NEAR(body.mass_kg(), 48'000, 1);
    EXPECT_LT(glm::distance(body.mass.centre_m, pose.position_m), 1e-4F);
    for (int column = 0; column < 3; ++column)
        EXPECT_LT(glm::distance(inertia_of(body.mass)[column], inertia_of(expected)[column]), 50);
}

TEST(Compounds, ADenserPartPullsTheCentre) {
    const AssetRef hammer =
        asset_of({{.position_m = {-1, 0, 0}}, {.position_m = {1, 0, 0}, .relative_density = 3}});
    const Properties body = make_properties(0, body_of(hammer));
    EXPECT_NEAR(body.mass_kg(), 4000, 0.1F);
    EXPECT_NEAR(body.mass.centre_m.x, 0.5F, 1e-5F);
}

TEST(Compounds, ATableCarriesACrateAndABallRollsUnderIt) {
    Scene scene;
    scene.add_ground();
    const BodyId table = scene.add(body_of(asset_of(table_parts())));
    const BodyId crate = scene.add(box({0.3F, 1.3F, 0}, Vec3(0.25F)));
    const BodyId ball = scene.add(moving(sphere({0, 0.3F, -3}, 0.3F), {0, 0, 4}));
    scene.run_s(3);
    EXPECT_TRUE(scene.asleep(table));
    EXPECT_LT(glm::length(scene.position(table)), 0.005F);
    EXPECT_NEAR(scene.position(crate).y, 1.25F, 0.005F);
    EXPECT_GT(scene.position(ball).z, 3);
    std::vector<std::uint32_t> parts;
    scene.world.for_each_touch(table, [&](const Touch& touch) { parts.push_back(touch.part); });
    std::ranges::sort(parts);
    ASSERT_EQ(parts.size(), 2U) << "the top, and one leg for all four";
    EXPECT_EQ(parts[0], 0U);
    EXPECT_GT(parts[1], 0U);
    const Queries queries(scene.world, scene.stepper);
    EXPECT_EQ(queries.closest_hit({{-5, 0.5F, 0.4F}, {9, 0, 0}}).value().part, 2U);
    EXPECT_FALSE(queries.closest_hit({{-5, 0.5F, 0}, {9, 0, 0}, 0.2F}));
}

TEST(Compounds, ACupKeepsABallThatIsShotIntoIt) {
    std::vector<PartDef> parts{{.shape = ShapeKind::cylinder,
                                .radius_m = 0.6F,
                                .half_height_m = 0.03F,
                                .position_m = {0, 0.03F, 0}}};
    for (int side = 0; side < 12; ++side) {
        const Quat turn = rotation_from_degrees({0, 30 * side, 0});
        parts.push_back({.half_extents_m = {0.03F, 0.5F, 0.16F},
                         .position_m = turn * Vec3(0.55F, 0.56F, 0),
                         .orientation = turn});
    }
    Scene scene;
    scene.add(body_of(asset_of(sheet(20, 30))));
    const BodyId cup = scene.add(body_of(asset_of(parts)));
    const BodyId ball = scene.add(moving(sphere({-0.2F, 3, 0}, 0.08F), {12, -100, 0}));
    scene.run_s(4);
    const Vec3 at_m = scene.world.motion(cup).pose().to_local(scene.position(ball));
    EXPECT_LT(glm::length(Vec2(at_m.x, at_m.z)), 0.5F);
    EXPECT_NEAR(at_m.y, 0.14F, 0.01F);
}

TEST(Compounds, TablesStack) {
    Scene scene;
    scene.add_ground();
    for (int level = 0; level < 5; ++level)
        scene.add(body_of(asset_of(table_parts()), {0, 1.01F * static_cast<float>(level), 0}));
    scene.run_s(4);
    EXPECT_EQ(scene.report.awake_bodies, 0U);
    EXPECT_LT(glm::distance(scene.position(5), Vec3(0, 4, 0)), 0.02F);
}

TEST(Cylinders, HaveTheMassAndInertiaOfTheFormulas) {
    const Properties body = make_properties(0, cylinder({}, 0.5F, 1));
    const float mass_kg = 1000 * kPi * 0.25F * 2;
    EXPECT_NEAR(body.mass_kg(), mass_kg, 0.01F);
    EXPECT_NEAR(inertia_of(body.mass)[1][1], mass_kg * 0.125F, 0.01F);
    EXPECT_NEAR(inertia_of(body.mass)[0][0], mass_kg * (0.75F + 4) / 12, 0.01F);
}

TEST(Cylinders, RollSmoothlyAndStraightDownASlope) {
    const AssetRef mesh = asset_of(sheet(70, 100));
    for (const BodyDef& ground : {fixed(box({0, -1, 0}, {50, 1, 50})), body_of(mesh)}) {
        for (const float half_height_m : {0.05F, 0.5F, 2.0F}) {
            SCOPED_TRACE(::testing::Message() << static_cast<int>(ground.shape) << ' ' << half_height_m);
            Scene scene({.gravity = {1.5F, -10, 0}, .sleep = false});
            scene.add(ground);
            const BodyId wheel =
                scene.add(turned(cylinder({-20, 0.5F, 0.3F}, 0.5F, half_height_m), {90, 0, 0}));
            scene.step(20);
            float hop = 0;
            for (int tick = 20; tick < 360; ++tick) {
                scene.step();
                hop = std::max(hop, std::fabs(scene.velocity(wheel).y));
            }
            EXPECT_LT(hop, 0.01F);
            EXPECT_NEAR(scene.velocity(wheel).x, 6, 0.06F) << "two thirds of the pull, for six seconds";
            EXPECT_NEAR(scene.position(wheel).y, 0.5F, 0.004F);
            EXPECT_NEAR(scene.position(wheel).z, 0.3F, 0.02F);
        }
    }
}

TEST(Cylinders, StackOnTheirEnds) {
    const AssetRef mesh = asset_of(sheet(57, 40));
    for (const BodyDef& ground : {fixed(box({0, -1, 0}, {50, 1, 50})), body_of(mesh)}) {
        Scene scene;
        scene.add(ground);
        for (int level = 0; level < 10; ++level) {
            const Vec3 at_m(0.03F * static_cast<float>(level % 2), 0.2F + 0.41F * static_cast<float>(level),
                            0);
            scene.add(turned(cylinder(at_m, 0.5F, 0.2F), {0, 17 * level, 0}));
        }
        scene.run_s(5);
        EXPECT_EQ(scene.report.awake_bodies, 0U);
        EXPECT_LT(glm::distance(scene.position(10), Vec3(0.03F, 3.8F, 0)), 0.02F);
    }
}

/// The least overlap along any direction, by a search that knows nothing of GJK or EPA.
float searched_depth_m(const Convex& a, const Convex& b, Random& random) {
    const auto depth_along = [&](Vec3 normal) {
        return glm::dot(a.support(normal) - b.support(-normal), normal) + b.radius_m();
    };
    float least_m = 1e9F;
    for (int start = 0; start < 20; ++start) {
        Vec3 best = glm::normalize(random_vector(random, 1));
        float step = 1;
        for (int trial = 0; trial < 300; ++trial, step *= 0.98F) {
            const Vec3 normal = glm::normalize(best + random_vector(random, step));
            if (depth_along(normal) < depth_along(best)) best = normal;
        }
        least_m = std::min(least_m, depth_along(best));
    }
    return std::max(least_m, 0.0F);
}

TEST(Cylinders, OverlapEveryShapeByTheLeastDepth) {
    const Hull rock = hull_of(box_corners({0.3F, 0.5F, 0.2F}));
    const Shape round = Shape::cylinder(0.5F, 0.4F);
    Random random(9);
    Scene scene;
    const BodyId body = scene.add(cylinder({}, 0.5F, 0.4F));
    int overlapping = 0;
    for (int trial = 0; trial < 150; ++trial) {
        const Pose pose = pose_within(random, 0.9F);
        for (const Shape& shape : {Shape::sphere(0.3F), Shape::box(Vec3(0.3F)), Shape::capsule(0.2F, 0.3F),
                                   Shape::cylinder(0.3F, 0.2F), Shape::of(rock)}) {
            const float depth_m = scene.world.overlap_m(body, shape, pose);
            ASSERT_NEAR(depth_m, searched_depth_m(Convex(round), Convex(shape, pose), random), 0.005F)
                << trial << ' ' << static_cast<int>(shape.kind);
            overlapping += depth_m > 0 ? 1 : 0;
        }
    }
    EXPECT_GT(overlapping, 150);
}

TEST(LargeHulls, AreSimplifiedAndKeepMostOfTheirVolume) {
    Random random(4);
    Points points;
    while (points.size() < 50'000) points.push_back(glm::normalize(random_vector(random, 1)));
    const Hull hull = hull_of(points);
    const float share = make_properties(0, hull_body({}, hull)).mass_kg() / (4000 * kPi / 3);
    EXPECT_GT(share, 0.87F);
    EXPECT_LT(share, 1);
}

/// Each part looks only as far as its own motion takes it, and none may be caught out by the landing.
TEST(Compound, ALongTrunkThatTopplesOnAMeshStaysAboveIt) {
    const Hull log = hull_of(prism_corners(6, 0.4F, 1));
    std::vector<PartDef> logs;
    logs.reserve(15);
    for (int i = 0; i < 15; ++i)
        logs.push_back(
            {.shape = ShapeKind::hull, .hull = &log, .position_m = {0, 1 + 2 * static_cast<float>(i), 0}});
    const AssetRef trunk = asset_of(logs);
    const AssetRef waves = asset_of(sheet(
        200, 100, [](Vec2 at_m) { return 0.4F * sin_cos(0.6F * at_m.x).sin * sin_cos(0.3F * at_m.y).cos; }));
    float deepest_m = 0;
    for (int heading = 0; heading < 360; heading += 45) {
        Scene scene;
        scene.add(body_of(waves));
        const BodyId tree = scene.add(turned(body_of(trunk, {0, 0.5F, 0}), {20, heading, 0}));
        for (int tick = 0; tick < 420; ++tick) {
            scene.step();
            deepest_m = std::max(deepest_m, scene.world.overlap_m(kGround, tree));
        }
        EXPECT_LT(scene.world.bounds(tree).high.y, 2);
        EXPECT_LT(scene.world.overlap_m(kGround, tree), 0.005F);
    }
    EXPECT_LT(deepest_m, 0.1F);
}

TEST(Compound, ATurningDrumKeepsSmallCubesInAndLiftsThem) {
    std::vector<PartDef> staves;
    for (int i = 0; i < 16; ++i) {
        const Quat turn = rotation_from_degrees({0, 0, 22.5F * static_cast<float>(i)});
        staves.push_back(
            {.half_extents_m = {1.1F, 0.05F, 3}, .position_m = turn * Vec3(0, -5, 0), .orientation = turn});
        if (i % 4 == 0)
            staves.push_back({.half_extents_m = {0.05F, 0.5F, 3},
                              .position_m = turn * Vec3(0, -4.5F, 0),
                              .orientation = turn});
    }
    for (const float end_m : {-3.5F, 3.5F})
        staves.push_back({.half_extents_m = {5, 5, 0.5F}, .position_m = {0, 0, end_m}});
    const AssetRef parts = asset_of(staves);
    BodyDef drum = moving(body_of(parts), {}, {0, 0, 1});
    drum.type = BodyType::kinematic;
    Scene scene;
    scene.add(drum);
    Random random(1);
    for (int i = 0; i < 40; ++i) scene.add(box(random_vector(random, 2), Vec3(0.1F)));
    float highest_m = -5;
    for (int tick = 0; tick < 600; ++tick) {
        scene.step();
        for (BodyId cube = 1; cube <= 40; ++cube) {
            ASSERT_LT(glm::length(Vec2(scene.position(cube))), 5.05F) << tick;
            if (tick > 120) highest_m = std::max(highest_m, scene.position(cube).y);
        }
    }
    EXPECT_GT(highest_m, 0);
}

}  // namespace
}  // namespace backstep::physics::testing
