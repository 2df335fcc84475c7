// Building hulls, and their contacts as pure geometry.
#include <gtest/gtest.h>

#include <limits>

#include "physics/collision/polyhedron.hpp"
#include "physics/hulls.hpp"

namespace backstep::physics::testing {
namespace {

bool same(const Hull& a, const Hull& b) {
    return same_bytes(std::span(&a, 1), std::span(&b, 1));
}

std::string refusal(const Points& points) {
    Hull hull;
    const auto problem = build_hull(points, hull);
    return problem ? std::string(problem->reason) : "accepted";
}

/// It is closed, holds the cloud, and is rebuilt exactly from its own points or from the cloud in reverse.
void expect_sound(const Points& cloud, float tolerance_m) {
    const Hull hull = hull_of(cloud);
    const Polyhedron solid = polyhedron_of(hull);
    EXPECT_EQ(hull.vertex_count + hull.face_count, hull.edge_count + 2);
    EXPECT_GT(hull.inner_radius_m, 0);
    for (const Vec3 point : cloud)
        EXPECT_LE(offset_from(solid, point - hull.centroid_m).distance_m, tolerance_m);
    for (const HullFace& face : solid.faces) {
        for (const std::uint8_t corner : solid.corners_of(face)) {
            EXPECT_NEAR(face.height_m(solid.vertices[corner]), 0, tolerance_m);
        }
    }
    EXPECT_TRUE(same(hull, hull_of({hull.points().begin(), hull.points().end()})));
    EXPECT_TRUE(same(hull, hull_of({cloud.rbegin(), cloud.rend()})));
}

TEST(HullBuilding, ALatticeWithRepeatsBecomesItsEightCorners) {
    Points lattice;
    for (int i = 0; i < 250; ++i) lattice.push_back(Vec3(i % 5, i / 5 % 5, i / 25 % 5) * 0.25F - 0.5F);
    EXPECT_TRUE(same(hull_of(lattice), hull_of(box_corners())));

    Random random(1);
    for (int trial = 0; trial < 100; ++trial) {
        const Pose pose = pose_within(random, trial % 2 == 0 ? 1 : 300);
        const float noise_m = trial % 3 == 0 ? 0 : trial % 3 == 1 ? 3e-6F : 1e-4F;
        Points cloud;
        for (const Vec3 point : lattice)
            cloud.push_back(pose.to_parent(point) + random_vector(random, noise_m));
        const Hull cube = hull_of(cloud);
        EXPECT_EQ(cube.vertex_count, 8U) << trial;
        EXPECT_EQ(cube.face_count, 6U) << trial;
        EXPECT_NEAR(cube.volume_m3, 1, 0.002) << trial;
        expect_sound(cloud, 0.002F);
    }
}

TEST(HullBuilding, FacesInOnePlaneMerge) {
    EXPECT_EQ(hull_of(prism_corners(32, 0.5F, 0.5F)).face_count, 34U);
    Points dodecahedron = box_corners(Vec3(1));  // to three decimals, as someone would type it
    for (const float a : {-0.618F, 0.618F}) {
        for (const float b : {-1.618F, 1.618F})
            dodecahedron.insert(dodecahedron.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    }
    EXPECT_EQ(hull_of(dodecahedron).face_count, 12U);
    EXPECT_EQ(hull_of(dodecahedron).vertex_count, 20U);
}

TEST(HullBuilding, RandomCloudsOfAnySizeAndProportionGiveSoundHulls) {
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Points cloud = rock_corners(random, 12 + random.below(53));
        const float size = std::array{0.02F, 1.0F, 200.0F}[seed % 3];
        const float thin = seed % 3 != 0 && random.chance(0.5F) ? 0.01F : 1;
        const Vec3 scale = Vec3(1, thin, random.chance(0.3F) ? thin : 1) * size;
        const Pose pose = pose_within(random, size);
        for (Vec3& point : cloud) {
            if (seed % 4 == 0) point = glm::round(point * 6.0F) / 6.0F;  // many in line and in plane
            point = pose.to_parent(point * scale);
        }
        expect_sound(cloud, std::min(0.003F * size, 0.01F));
    }
}

TEST(HullBuilding, AShallowDomeOnACubeCostsItNoCorner) {
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const float rise = std::array{0.02F, 0.004F, 0.001F, 0.0002F}[seed % 4];
        Points cloud = box_corners();
        for (std::uint32_t left = random.below(50); left > 0; --left) {
            const Vec3 at = random_vector(random, 0.5F);
            cloud.emplace_back(at.x, 0.5F + rise * (0.5F - at.x * at.x - at.z * at.z), at.z);
        }
        expect_sound(cloud, 0.003F);
    }
}

TEST(HullBuilding, UnusableCloudsAreRefusedInWords) {
    const std::string flat = "must enclose a volume, but lie in one plane or all but so";
    Random random(2);
    EXPECT_EQ(refusal({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}), "must be at least 4 points");
    EXPECT_EQ(refusal(Points(9, Vec3(1))), "must span at least 0.002 m");
    EXPECT_EQ(refusal(box_corners(Vec3(0.0005F))), "must span at least 0.002 m");
    EXPECT_EQ(refusal(box_corners(Vec3(0.001F))), "accepted");
    EXPECT_EQ(refusal(box_corners({1, 0, 0}, pose_within(random, 1))), flat);
    EXPECT_EQ(refusal(box_corners({1, 0.0002F, 1}, pose_within(random, 1))), flat);
    EXPECT_EQ(refusal(prism_corners(33, 1, 1)), "accepted");
    EXPECT_EQ(refusal(rock_corners(random, 2000)), "accepted");
    for (const float bad : {1e5F, std::numeric_limits<float>::quiet_NaN()}) {
        EXPECT_EQ(refusal(box_corners({1, bad, 1})), "must be from -10000 to 10000 on each axis");
    }
    EXPECT_EQ(find_problem(BodyDef{.shape = ShapeKind::hull}).value_or(Problem{}).key, "points");
}

Mat3 diagonal(Vec3 v) {
    return {v.x, 0, 0, 0, v.y, 0, 0, 0, v.z};
}

void expect_mass(const Points& points, float mass_kg, Vec3 centre_m, const Mat3& inertia) {
    const Hull hull = hull_of(points);
    const Properties body = make_properties(0, hull_body({}, hull));
    EXPECT_NEAR(body.mass_kg() / mass_kg, 1, 1e-5);
    EXPECT_LT(glm::length(body.mass.centre_m - centre_m), 1e-5);
    const Mat3 axes = glm::mat3_cast(body.mass.principal_axes);
    const Mat3 error = axes * diagonal(1.0F / body.mass.inverse_inertia) * glm::transpose(axes) - inertia;
    for (int column = 0; column < 3; ++column) EXPECT_LT(glm::length(error[column]), 2e-5F * inertia[0][0]);
}

TEST(HullMass, OfATetrahedron) {
    const float a = 1;
    const float b = 2;
    const float c = 3;
    const float mass = 1000 * a * b * c / 6;
    const Mat3 inertia(3 * (b * b + c * c), a * b, a * c, a * b, 3 * (a * a + c * c), b * c, a * c, b * c,
                       3 * (a * a + b * b));
    expect_mass({{0, 0, 0}, {a, 0, 0}, {0, b, 0}, {0, 0, c}}, mass, Vec3(a, b, c) / 4.0F,
                inertia * (mass / 80));
}

TEST(HullMass, OfAnOffsetAndTurnedBox) {
    const Pose pose{{3, -2, 5}, rotation_from_degrees({20, 50, -70})};
    const Mat3 axes = glm::mat3_cast(pose.orientation);
    const float mass = 1000 * 1 * 2 * 3;
    expect_mass(box_corners({0.5F, 1, 1.5F}, pose), mass, pose.position_m,
                axes * diagonal(Vec3(4 + 9, 1 + 9, 1 + 4) * (mass / 12)) * glm::transpose(axes));
}

Shape shape_from(const Hull& hull) {
    return {.kind = ShapeKind::hull, .hull = &hull};
}

float deepest(const Manifold& manifold) {
    float least_m = 1e9F;
    for (std::uint32_t i = 0; i < manifold.count; ++i)
        least_m = std::min(least_m, manifold.points[i].separation_m);
    return least_m;
}

TEST(HullContacts, ABoxGivenAsAHullMeetsRoundShapesAsTheBoxDoes) {
    const Vec3 half(0.5F, 0.3F, 0.8F);
    const Hull hull = hull_of(box_corners(half));
    Random random(3);
    int touching = 0;
    for (std::size_t trial = 0; trial < 6000; ++trial) {
        const Shape other =
            trial % 2 == 0 ? Shape::sphere(0.3F) : Shape{ShapeKind::capsule, {0.2F, 0.6F, 0.2F}};
        const Pose pose = pose_within(random, 1);
        Manifold expected;
        Manifold found;
        if (!collide({ShapeKind::box, half}, other, pose, 0.1F, expected) || expected.separation_m > 0.09F)
            continue;
        ++touching;
        ASSERT_TRUE(collide(shape_from(hull), other, pose, 0.1F, found)) << trial;
        if (other.kind == ShapeKind::capsule && expected.separation_m < -other.size_m.x) {
            // With the segment inside, either may settle for an axis that is a twentieth of the radius worse.
            ASSERT_NEAR(found.separation_m, expected.separation_m, 0.05F * other.size_m.x) << trial;
            continue;
        }
        ASSERT_NEAR(found.separation_m, expected.separation_m, 1e-4) << trial;
        ASSERT_GT(glm::dot(found.normal, expected.normal), 0.999F) << trial;
        ASSERT_NEAR(deepest(found), deepest(expected), 0.004) << trial;
    }
    EXPECT_GT(touching, 2000);
}

float gap_along(const Polyhedron& a, const Polyhedron& b, Vec3 axis) {
    return glm::dot(axis, b.vertices[b.lowest_vertex(axis)] - a.vertices[a.lowest_vertex(-axis)]);
}

/// Over every face and every pair of edges.
float widest_gap(const Polyhedron& a, const Polyhedron& b) {
    float widest = -1e9F;
    for (const HullFace& face : a.faces) widest = std::max(widest, gap_along(a, b, face.normal));
    for (const HullFace& face : b.faces) widest = std::max(widest, gap_along(a, b, -face.normal));
    for (const HullEdge& ours : a.edges) {
        for (const HullEdge& theirs : b.edges) {
            const Vec3 across = glm::cross(a.vertices[ours.to] - a.vertices[ours.from],
                                           b.vertices[theirs.to] - b.vertices[theirs.from]);
            if (length_squared(across) < 1e-12F) continue;
            const Vec3 axis = glm::normalize(across);
            widest = std::max({widest, gap_along(a, b, axis), gap_along(a, b, -axis)});
        }
    }
    return widest;
}

TEST(HullContacts, OverlapsAgreeWithATestOfEveryAxis) {
    int overlapping = 0;
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Hull first = hull_of(rock_corners(random, seed % 20 == 0 ? 64 : 6 + random.below(12)));
        const Hull second = hull_of(rock_corners(random, 6 + random.below(12)));
        const Shape other = seed % 3 == 0 ? Shape{ShapeKind::box, {0.2F, 0.3F, 0.4F}} : shape_from(second);
        const Pose pose = pose_within(random, 0.6F);
        const PlacedPolyhedron a(shape_from(first));
        const PlacedPolyhedron b(other, pose);
        const float gap = widest_gap(a, b);
        Manifold found;
        const bool hit = collide(shape_from(first), other, pose, 0, found);
        if (std::fabs(gap) < 0.004F) continue;
        ASSERT_EQ(hit, gap < 0);
        if (!hit) continue;
        ++overlapping;
        ASSERT_GT(found.count, 0U);
        EXPECT_NEAR(found.separation_m, gap_along(a, b, found.normal), 0.001);
        EXPECT_NEAR(deepest(found), gap, 0.002F - 0.3F * gap);
        for (std::uint32_t i = 0; i < found.count; ++i) {
            const float depth_m = 0.004F - 0.5F * found.points[i].separation_m;
            EXPECT_LE(offset_from(a, found.points[i].position_m).distance_m, depth_m);
            EXPECT_LE(offset_from(b, found.points[i].position_m).distance_m, depth_m);
        }
    }
    EXPECT_GT(overlapping, 500);
}

TEST(HullContacts, ACapsuleIsAsFarAsTheNearestSphereAlongIt) {
    for (std::uint64_t seed = 0; seed < 500; ++seed) {
        Random random(seed);
        const Hull hull = hull_of(rock_corners(random, 6 + random.below(59)));
        const Pose pose = pose_within(random, 0.9F);
        float least_m = 1e9F;
        for (int i = -200; i <= 200; ++i) {
            const Vec3 core = pose.to_parent({0, 0.0025F * static_cast<float>(i), 0});
            least_m = std::min(least_m, offset_from(polyhedron_of(hull), core).distance_m);
        }
        Manifold found;
        ASSERT_TRUE(collide(shape_from(hull), {ShapeKind::capsule, {0.2F, 0.5F, 0.2F}}, pose, 5, found));
        ASSERT_GT(found.count, 0U);
        if (least_m > 0.002F) {
            EXPECT_NEAR(found.separation_m, least_m - 0.2F, 0.001) << seed;
        } else {
            EXPECT_LT(found.separation_m, least_m - 0.199F) << seed;
        }
    }
}

TEST(HullContacts, FlatRestsHaveSeveralPoints) {
    const Hull drum = hull_of(prism_corners(32, 0.5F, 0.5F));
    Manifold found;
    ASSERT_TRUE(collide(shape_from(drum), shape_from(drum), {{0.1F, 1.01F, 0}}, 0.02F, found));
    EXPECT_EQ(found.count, 4U);
    EXPECT_NEAR(deepest(found), 0.01, 1e-5);
    EXPECT_NEAR(found.normal.y, 1, 1e-6);
    const Pose lying{{0, 0.6F, 0}, rotation_from_degrees({0, 0, 90})};
    ASSERT_TRUE(collide(shape_from(drum), {ShapeKind::capsule, {0.1F, 2, 0.1F}}, lying, 0.02F, found));
    ASSERT_EQ(found.count, 2U);
    EXPECT_NEAR(glm::length(found.points[0].position_m - found.points[1].position_m), 1, 1e-3);
}

}  // namespace
}  // namespace backstep::physics::testing
