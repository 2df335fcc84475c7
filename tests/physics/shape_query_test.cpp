// Shape casts and closest points, against overlap tests of the same shapes.
#include "physics/course.hpp"
#include "physics/measure.hpp"
#include "physics/random_scene.hpp"

namespace backstep::physics::testing {
namespace {

Shape some_shape(Random& random) {
    const Vec3 size_m = Vec3(0.4F) + random_vector(random, 0.3F);
    switch (random.below(6)) {
        case 0: return Shape::sphere(size_m.x);
        case 1: return Shape::box(size_m);
        case 2: return Shape::capsule(size_m.x, size_m.y);
        case 3: return Shape::cylinder(size_m.x, size_m.y);
        case 4: return Shape::of(some_rock(random));
        default: return Shape::of(*some_compound(random));
    }
}

/// One body of any kind near the origin, and a shape some metres from it.
struct Pairing : Scene {
    explicit Pairing(std::uint64_t seed) : random(seed), shape(some_shape(random)) {
        BodyDef def = RandomScene().random_body(random);
        def.position_m = {};
        def.sensor = false;
        add(def);
        pose.position_m = 5.0F * glm::normalize(random_vector(random, 1));
        pose.orientation = rotation_from_degrees(random_vector(random, 180));
    }
    [[nodiscard]] float overlap_after(Vec3 travel_m) const {
        return world.overlap_m(0, shape, {pose.position_m + travel_m, pose.orientation});
    }

    Random random;
    Shape shape;
    Pose pose;
    Queries queries{world, stepper};
};

TEST(ShapeQueries, ACastStopsWhereTheShapesFirstTouch) {
    int hits = 0;
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        Pairing pair(seed);
        const Vec3 travel_m = 2.0F * (random_vector(pair.random, 0.8F) - pair.pose.position_m);
        const std::optional<Hit> hit = pair.queries.cast_shape({pair.shape, pair.pose, travel_m});
        const Vec3 gone_m = hit ? glm::normalize(travel_m) * hit->distance_m : travel_m;
        for (int i = 1; i <= 20; ++i)
            ASSERT_LT(pair.overlap_after(gone_m * (static_cast<float>(i) / 20)), 1e-3F) << seed;
        if (!hit) continue;
        ++hits;
        ASSERT_GT(pair.overlap_after(gone_m - hit->normal * 0.003F), 0) << seed;
        ASSERT_GT(pair.world.overlap_m(0, Shape::sphere(0.003F), {hit->point_m}), 0) << seed;
        ASSERT_LT(glm::dot(hit->normal, travel_m), 0) << seed;
    }
    EXPECT_GT(hits, 700);
}

TEST(ShapeQueries, ClosestPointsAreOnBothSurfacesAndSpanTheGap) {
    std::vector<Proximity> found;
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        const Pairing pair(seed);
        pair.queries.closest_points(pair.shape, pair.pose, 100, found);
        ASSERT_EQ(found.size(), 1U) << seed;
        const Proximity near = found[0];
        ASSERT_EQ(pair.overlap_after(near.normal * (0.002F - near.distance_m)), 0) << seed;
        ASSERT_GT(pair.overlap_after(near.normal * (-0.003F - near.distance_m)), 0) << seed;
        ASSERT_GT(pair.world.overlap_m(0, Shape::sphere(0.003F), {near.point_m}), 0) << seed;
        pair.queries.closest_points(pair.shape, pair.pose, near.distance_m - 0.005F, found);
        ASSERT_TRUE(found.empty()) << seed;
    }
}

TEST(ShapeQueries, OverlapsHaveDepthAndNormalAndCastsAreInOrder) {
    Scene scene;
    scene.add(body_of(asset_of(sheet(10, 20))));
    const BodyId crate = scene.add(box({1.2F, 0.6F, 0}));
    const Queries queries(scene.world, scene.stepper);
    std::vector<Proximity> found;
    for (const Shape& shape :
         {Shape::box(Vec3(1)), Shape::cylinder(1, 1), Shape::sphere(1), Shape::capsule(1, 0)}) {
        queries.overlaps(shape, {{0, 0.9F, 0}}, found);
        ASSERT_EQ(found.size(), 2U);
        EXPECT_EQ(found[0].body, crate);
        EXPECT_NEAR(found[0].distance_m, -0.3F, 1e-3F);
        EXPECT_NEAR(found[0].normal.x, -1, 1e-3F);
        EXPECT_NEAR(found[1].distance_m, -0.1F, 1e-3F);
        EXPECT_NEAR(found[1].normal.y, 1, 1e-3F);
        EXPECT_NEAR(found[1].point_on_shape_m().y, -0.1F, 1e-3F);

        const Hit inside = queries.cast_shape({shape, {{0, 0.9F, 0}}, {0, 5, 0}}, {.ignored = crate}).value();
        EXPECT_EQ(inside.distance_m, 0);
        EXPECT_NEAR(inside.normal.y, 1, 1e-3F);
        EXPECT_FALSE(queries.cast_shape({shape, {{-3, 1, 0}}, {-5, 0, 1}}));

        std::vector<Hit> hits;
        queries.cast_shape_all({shape, {{1.2F, 5, 0}}, {0, -9, 0}}, hits);
        ASSERT_EQ(hits.size(), 2U);
        EXPECT_NEAR(hits[0].distance_m, 2.9F, 1e-4F);
        EXPECT_NEAR(hits[1].distance_m, 4, 1e-4F);
    }
    EXPECT_FALSE(queries.cast_shape({Shape::box(Vec3(1)), {{0, 5, 0}}, {0, std::nanf(""), 0}}));
}

}  // namespace
}  // namespace backstep::physics::testing
