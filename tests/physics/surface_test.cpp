// Bodies on meshes and height fields.
#include <gtest/gtest.h>

#include "physics/surfaces.hpp"

namespace backstep::physics::testing {
namespace {

/// Level ground from -20 to 20 m, made in each way that has inner edges.
const std::vector<std::pair<const char*, std::function<void(Scene&)>>> kFloors{
    {"welded", [](Scene& scene) { scene.add(body_of(asset_of(sheet(57, 40)))); }},
    {"unwelded", [](Scene& scene) { scene.add(body_of(asset_of(unwelded(sheet(57, 40), 0.0002F)))); }},
    {"field", [](Scene& scene) { scene.add(body_of(asset_of(field(57, 40)))); }},
    {"tiles",
     [](Scene& scene) {
         for (int tile = -5; tile < 5; ++tile)
             scene.add(body_of(asset_of(sheet(tile % 2 == 0 ? 3 : 4, 4)), {4 * tile + 2, 0, 0}));
     }},
    {"closed blocks",
     [](Scene& scene) {
         for (int block = -5; block < 5; ++block) {
             const Vec3 at_m(4 * block + 2, -1, 0);
             const AssetRef skin = asset_of(skin_of(box_corners({2, 1, 2})));
             scene.add(block % 3 == 0 ? fixed(box(at_m, {2, 1, 2})) : body_of(skin, at_m));
         }
     }},
};

/// Each lies on y = 0.
std::vector<BodyDef> lying_bodies(Vec3 foot_m) {
    static const Hull prism = hull_of(prism_corners(7, 0.5F, 0.3F));
    static const AssetRef table = asset_of(table_parts());
    const auto up = [&](float height_m) { return foot_m + Vec3(0, height_m, 0); };
    return {box(up(0.5F)),
            turned(box(up(0.1F), {0.6F, 0.1F, 0.3F}), {0, 30, 0}),
            sphere(up(0.5F)),
            sphere(up(0.05F), 0.05F),
            turned(capsule(up(0.35F)), {90, 0, 0}),
            turned(capsule(up(0.35F)), {0, 0, 90}),
            cylinder(up(0.2F), 0.5F, 0.2F),
            turned(cylinder(up(0.5F)), {90, 20, 0}),
            hull_body(up(0.3F), prism),
            body_of(table, foot_m)};
}

TEST(Surfaces, NothingCatchesOrHopsOnAnInnerEdgeOrAJoin) {
    for (const auto& [name, add_floor] : kFloors) {
        for (const float speed : {1.0F, 8.0F, 55.0F}) {
            int kind = 0;
            for (BodyDef def : lying_bodies({-17, 0, 0.13F})) {
                SCOPED_TRACE(::testing::Message() << name << ", body " << kind++ << " at " << speed);
                Scene scene(kNoSleep);
                add_floor(scene);
                def.friction = 0;
                const BodyId body = scene.add(def);
                scene.step(30);
                scene.world.set_velocity(body, {speed, 0, 0});
                float worst = 0;
                for (int tick = 0; tick < 240 && scene.position(body).x < 17; ++tick) {
                    scene.step();
                    worst = std::max(worst, glm::distance(scene.velocity(body), Vec3(speed, 0, 0)));
                }
                EXPECT_LT(worst, 0.02F);
            }
        }
    }
}

TEST(Surfaces, EveryShapeComesToRestOnEveryFloorAndSleeps) {
    for (const auto& [name, add_floor] : kFloors) {
        int kind = 0;
        for (const BodyDef& def : lying_bodies({0.01F, 0.3F, 0})) {
            SCOPED_TRACE(::testing::Message() << name << ", body " << kind++);
            Scene scene;
            add_floor(scene);
            const BodyId body = scene.add(def);
            scene.run_s(3);
            EXPECT_TRUE(scene.asleep(body));
            EXPECT_LT(glm::distance(scene.position(body), def.position_m - Vec3(0, 0.3F, 0)), 0.01F);
        }
    }
}

TEST(Surfaces, ARealStepStillStopsWhatSlides) {
    Scene scene(kNoSleep);
    scene.add(body_of(asset_of(sheet(10, 20))));
    scene.add(body_of(asset_of(skin_of(box_corners({2, 0.05F, 2}))), {2, 0, 0}));
    BodyDef def = moving(box({-3, 0.1F, 0}, {0.5F, 0.1F, 0.5F}), {2, 0, 0});
    def.friction = 0;
    const BodyId body = scene.add(def);
    scene.run_s(3);
    EXPECT_LT(scene.position(body).x, -0.49F);
}

TEST(Surfaces, NothingFastPassesASingleTriangleFromEitherSide) {
    const AssetRef triangle = asset_of(MeshDef{{{-60, 0, -40}, {0, 0, 70}, {60, 0, -40}}, {{0, 1, 2}}});
    Random random(5);
    for (int round = 0; round < 40; ++round) {
        for (BodyDef def : lying_bodies({})) {
            const float side = round % 2 == 0 ? 1 : -1;
            Scene scene(kWeightless);
            scene.add(body_of(triangle));
            def.position_m = Vec3(0, side * random.between(3, 12), 0);
            const float speed = random.between(30, 480);
            def = moving(turned(def, random_vector(random, 180)),
                         speed * glm::normalize(random_vector(random, 0.1F) - Vec3(0, side, 0)),
                         random_vector(random, 20));
            const BodyId body = scene.add(def);
            for (int tick = 0;
                 tick < 30 && glm::length(Vec2(scene.position(body).x, scene.position(body).z)) < 20;
                 ++tick) {
                scene.step();
                const Vec3 centre_m =
                    scene.world.motion(body).pose().to_parent(scene.world.properties(body).mass.centre_m);
                ASSERT_GT(side * centre_m.y, 0)
                    << "round " << round << ", shape " << static_cast<int>(def.shape) << ", tick " << tick;
            }
        }
    }
}

TEST(Surfaces, AHeapOnHillsStaysAboveThemAndGainsNoEnergy) {
    for (const AssetRef& ground : {asset_of(sheet(60, 40, hills)), asset_of(field(130, 40, hills)),
                                   asset_of(unwelded(sheet(30, 40, hills), 0.0001F))}) {
        Scene scene;
        scene.add(body_of(ground));
        Random random(3);
        for (int place = 0; place < 120; ++place) {
            const Vec3 at_m = 2.5F * Vec3(glm::ivec3(place % 7, place / 49, place / 7 % 7)) + Vec3(-7, 4, -7);
            BodyDef def =
                turned(lying_bodies(at_m)[static_cast<std::size_t>(place % 10)], random_vector(random, 180));
            def.rolling_resistance = 0.1F;
            def.angular_damping = 0.3F;
            scene.add(def);
        }
        for (int tick = 0; tick < 1500; ++tick) {
            scene.step();
            for (BodyId id = 1; id < scene.next_body; ++id) {
                const Vec3 at_m =
                    scene.world.motion(id).pose().to_parent(scene.world.properties(id).mass.centre_m);
                ASSERT_GT(at_m.y, hills({at_m.x, at_m.z}) - 0.1F) << id << " at tick " << tick;
            }
        }
        for (BodyId id = 1; id < scene.next_body; ++id) {
            EXPECT_LT(glm::length(scene.velocity(id)), 0.005F) << id;
            EXPECT_LT(scene.world.overlap_m(0, id), 0.003F) << id;
        }
    }
}

TEST(Surfaces, NothingRocksOrCreepsForEverOnAFinelyCurvedSlope) {
    const AssetRef ground = asset_of(sheet(200, 40, hills));
    Random random(3);
    for (std::size_t round = 0; round < 150; ++round) {
        Scene scene;
        scene.add(body_of(ground));
        const Vec3 at_m = random_vector(random, 8) * Vec3(1, 0, 1) + Vec3(0, 3.5F, 0);
        BodyDef def = turned(lying_bodies(at_m)[round % 10], random_vector(random, 180));
        if (def.shape != ShapeKind::box && def.shape != ShapeKind::hull && def.shape != ShapeKind::compound)
            def.rolling_resistance = 0.1F;
        const BodyId body = scene.add(def);
        scene.run_s(30);
        EXPECT_TRUE(scene.asleep(body)) << round;
    }
}

TEST(Surfaces, WhatIsThrownOverHillsNeverSinksInFar) {
    for (const AssetRef& ground : {asset_of(sheet(40, 40, hills)), asset_of(field(130, 40, hills))}) {
        Random random(8);
        for (std::size_t round = 0; round < 300; ++round) {
            Scene scene;
            scene.add(body_of(ground));
            const Vec3 at_m = random_vector(random, 6) * Vec3(1, 0, 1) + Vec3(0, 3.5F, 0);
            const BodyId body =
                scene.add(moving(turned(lying_bodies(at_m)[round % 10], random_vector(random, 180)),
                                 random_vector(random, 8) - Vec3(0, 8, 0)));
            float deepest_m = 0;
            for (int tick = 0; tick < 60; ++tick) {
                scene.step();
                deepest_m = std::max(deepest_m, scene.world.overlap_m(0, body));
            }
            EXPECT_LT(deepest_m, 0.03F) << round;
        }
    }
}

TEST(Surfaces, ABallKeepsItsEnergyInABowl) {
    const auto bowl = [](Vec2 at_m) { return 0.08F * glm::dot(at_m, at_m); };
    Scene scene(kNoSleep);
    scene.add(body_of(asset_of(sheet(80, 16, bowl))));
    const BodyId ball = scene.add(sphere({-4.73F, 2.4F, 0.03F}));
    float highest_m = 0;
    for (int tick = 0; tick < 300; ++tick) {
        scene.step();
        if (scene.position(ball).x > 0) highest_m = std::max(highest_m, scene.position(ball).y);
    }
    EXPECT_GT(highest_m, 2.2F);
    EXPECT_LT(highest_m, 2.41F);
}

TEST(Surfaces, AHoleLetsThroughWhatFits) {
    Scene scene;
    HeightFieldDef def = field(10, 10);
    def.heights_m[5 * 11 + 5] = NAN;
    scene.add(body_of(asset_of(def)));
    const BodyId small = scene.add(sphere({0, 1, 0}, 0.3F));
    const BodyId large = scene.add(box({0, 3, 0}, {1.5F, 0.2F, 1.5F}));
    EXPECT_FALSE(Queries(scene.world, scene.stepper).closest_hit({{0.1F, 0.5F, 0}, {0, -2, 0}}));
    scene.run_s(2);
    EXPECT_LT(scene.position(small).y, -5);
    EXPECT_NEAR(scene.position(large).y, 0.2F, 0.005F);
}

TEST(Surfaces, EachTriangleHasItsMaterialAndEventsNameIt) {
    MeshDef def = sheet(2, 40);
    def.materials = {{.name = "ice", .friction = 0}, {.name = "rubber", .restitution = 0.9F}};
    def.triangle_materials = {0, 0, 0, 0, 1, 1, 1, 1};
    Scene scene;
    scene.add(body_of(asset_of(def)));
    const BodyId on_ice = scene.add(moving(box({-5, 0.5F, -10}), {3, 0, 0}));
    const BodyId on_rubber = scene.add(moving(box({-5, 0.5F, 10}), {3, 0, 0}));
    const BodyId ball = scene.add(sphere({15, 2.5F, 5}));
    std::optional<ContactEvent> bounce;
    float rebound = 0;
    for (int tick = 0; tick < 60; ++tick) {
        scene.step();
        rebound = std::max(rebound, scene.velocity(ball).y);
        for (const ContactEvent& event : scene.events) {
            if (event.b == ball && !bounce) bounce = event;
        }
    }
    EXPECT_NEAR(scene.velocity(on_ice).x, 3, 0.01F);
    EXPECT_NEAR(scene.velocity(on_rubber).x, 0, 0.01F);
    EXPECT_NEAR(rebound, 0.9F * std::sqrt(40.0F), 0.3F);
    EXPECT_EQ(bounce.value().part_a, 7U);
    EXPECT_EQ(scene.world.material(0, 7)->name, "rubber");
}

TEST(Surfaces, ABallThatRollsAgainstAWallOfItsFloorMakesAHit) {
    Scene scene;
    scene.add(body_of(asset_of(skin_of(box_corners(Vec3(4))))));
    scene.add(moving(sphere({0, -3.5F, 1}), {8, 0, 0}));
    std::vector<ContactEvent> hits;
    for (int tick = 0; tick < 90; ++tick) {
        scene.step();
        std::ranges::copy_if(scene.events, std::back_inserter(hits), [](const ContactEvent& event) {
            return event.kind == ContactEvent::Kind::hit && event.approach_speed > 3;
        });
    }
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_NEAR(hits[0].normal.x, -1, 1e-3F);
}

TEST(Surfaces, AKinematicMeshCarriesAndWakesWhatLiesOnIt) {
    Scene scene;
    const AssetRef deck = asset_of(sheet(6, 12));
    BodyDef def = body_of(deck);
    def.type = BodyType::kinematic;
    const BodyId platform = scene.add(def);
    const BodyId crate = scene.add(box({3, 0.5F, 0}));
    scene.run_s(2);
    ASSERT_TRUE(scene.asleep(crate));
    scene.world.set_velocity(platform, {0.3F, 0.5F, 0});
    scene.world.set_angular_velocity(platform, {0, 0.2F, 0});
    scene.run_s(5);
    EXPECT_LT(
        glm::distance(scene.world.motion(platform).pose().to_local(scene.position(crate)), Vec3(3, 0.5F, 0)),
        0.1F);
}

TEST(Surfaces, CastsAndOverlapsNameTheTriangleAndFindNoCrack) {
    for (const AssetRef& ground : {asset_of(sheet(16, 16, hills)), asset_of(field(16, 16, hills))}) {
        Scene scene;
        const Pose pose{{3, 2, 1}, rotation_from_degrees({10, 40, 5})};
        BodyDef def = body_of(ground, pose.position_m);
        def.orientation = pose.orientation;
        scene.add(def);
        const Queries queries(scene.world, scene.stepper);
        const MeshDef mesh = sheet(16, 16, hills);
        const Vec3 up = pose.orientation * Vec3(0, 1, 0);
        std::vector<BodyId> found;
        for (std::uint32_t triangle = 70; triangle < 440; ++triangle) {
            const auto corner = [&](std::size_t i) {
                return pose.to_parent(mesh.positions_m[mesh.triangles[triangle][i]]);
            };
            const Vec3 middle_m = (corner(0) + corner(1) + corner(2)) / 3.0F;
            const Vec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
            const Hit ray = queries.closest_hit({middle_m + 5.0F * up, -9.0F * up}).value();
            ASSERT_EQ(ray.part, triangle);
            ASSERT_NEAR(ray.distance_m, 5, 1e-4F);
            ASSERT_GT(glm::dot(ray.normal, normal), 0.9999F);
            const Hit ball = queries.closest_hit({middle_m + normal, -2.0F * normal, 0.2F}).value();
            ASSERT_EQ(ball.part, triangle);
            ASSERT_NEAR(ball.distance_m, 0.8F, 1e-3F);
            const bool inner = triangle / 2 % 16 != 0;
            ASSERT_TRUE(!inner || queries.closest_hit({corner(0) + 5.0F * up, -9.0F * up}));
            for (const Shape& shape :
                 {Shape::sphere(0.1F), Shape::cylinder(0.1F, 0.1F), Shape::box(Vec3(0.1F))}) {
                queries.overlaps(shape, {middle_m + 0.09F * normal}, found);
                ASSERT_EQ(found.size(), 1U);
                queries.overlaps(shape, {middle_m + 0.2F * normal}, found);
                ASSERT_EQ(found.size(), 0U);
            }
        }
    }
}

TEST(Surfaces, ASnapshotNamesItsLevelAndDoesNotGrowWithIt) {
    const auto snapshot = [](const AssetRef& ground) {
        Scene scene;
        scene.add(body_of(ground));
        scene.add(sphere({0.2F, 0.5F, 0.1F}));
        scene.step(5);
        std::vector<std::byte> bytes = bytes_of(scene.world);
        EXPECT_EQ(loaded_from(bytes).hash(), scene.world.hash());
        return bytes;
    };
    const std::vector<std::byte> small = snapshot(asset_of(sheet(2, 2)));
    EXPECT_EQ(snapshot(asset_of(sheet(300, 300))).size(), small.size());
    EXPECT_THROW(loaded_from(small), DecodeError) << "nothing holds that mesh any more";
}

TEST(Surfaces, DegenerateAndRepeatedTrianglesChangeNothing) {
    MeshDef messy = sheet(8, 8, hills);
    for (std::uint32_t i = 0; i < 128; ++i) {
        const auto [a, b, c] = messy.triangles[i];
        messy.triangles.insert(messy.triangles.end(), {{c, b, a}, {a, a, b}, {a, b, c}});
    }
    std::vector<Vec3> ends_m;
    for (const MeshDef& mesh : {sheet(8, 8, hills), messy}) {
        Scene scene;
        scene.add(body_of(asset_of(mesh)));
        scene.add(box({1, 3, 0}));
        scene.run_s(2);
        ends_m.push_back(scene.position(1));
    }
    EXPECT_EQ(ends_m[0], ends_m[1]);
}

TEST(Surfaces, UnusableDefinitionsAreRefusedInWords) {
    AssetRef out;
    EXPECT_EQ(build_mesh({{{0, 0, 0}, {1, 0, 0}}, {{0, 1, 2}}}, out).value().reason,
              "must name only vertices that exist");
    EXPECT_EQ(build_mesh({{{0, 0, 0}, {1, 0, 0}}, {{0, 1, 1}}}, out).value().reason,
              "must include one that has an area");
    EXPECT_EQ(build_mesh({{{0, NAN, 0}}}, out).value().key, "positions");
    EXPECT_EQ(build_height_field({2, {0, 0, 0}}, out).value().key, "heights");
    EXPECT_EQ(out, nullptr);
    const AssetRef mesh = asset_of(sheet(1, 1));
    EXPECT_EQ(find_problem(BodyDef{.shape = ShapeKind::mesh, .geometry = mesh.get()}).value().key, "type");
}

}  // namespace
}  // namespace backstep::physics::testing
