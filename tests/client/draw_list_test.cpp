// What is drawn, in which order, and what a large scene costs.
#include "render/draw_list.hpp"
#include "render/ground_marks.hpp"

#include <backstep/geometry.hpp>

#include <gtest/gtest.h>

#include <algorithm>

#include "arena/arena.hpp"
#include "arena/view_of.hpp"

namespace backstep::client {
namespace {

constexpr Camera kLookingAlongZ{.eye_m = {0, 0, 0}};

std::vector<float> depths_drawn(const DrawList& list, Material material) {
    std::vector<float> depths;
    for (const Batch& batch : list.batches()) {
        if (batch.material != material) continue;
        for (const DrawInstance& instance :
             list.instances().subspan(batch.first_instance, batch.instance_count)) {
            depths.push_back(instance.origin_m.z);
        }
    }
    return depths;
}

TEST(DrawList, DrawCallsDoNotGrowWithBodiesOrHulls) {
    const auto build = [](std::uint32_t count) {
        SceneView view;
        for (std::uint32_t id = 0; id < count; ++id) {
            view.meshes.push_back({id, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}});
            view.bodies.push_back({.id = id,
                                   .shape = static_cast<ShapeKind>(id % 4),
                                   .finish = id % 5 == 0 ? BodyFinish::transparent : BodyFinish::opaque,
                                   .size_m = Vec3(0.5F),
                                   .mesh = id,
                                   .position_m = {0, 0, 10}});
        }
        DrawList list;
        list.build(view, kLookingAlongZ, 1, kLowQuality);
        return list;
    };
    const DrawList many = build(10'000);
    EXPECT_EQ(many.batches().size(), build(20).batches().size());
    EXPECT_GT(many.instances().size(), 10'000U);
}

TEST(DrawList, CullsWhatIsOutOfSightAndKeepsItsShadow) {
    const SceneView view{{{.size_m = Vec3(0.5F), .position_m = {0, 0, 10}},
                          {.size_m = Vec3(0.5F), .position_m = {0, 0, -3}},
                          {.size_m = Vec3(0.5F), .position_m = {500, 0, 11}},
                          {.size_m = {20, 1, 1}, .position_m = {22, 0, 12}}}};
    DrawList list;
    list.build(view, kLookingAlongZ, 1, kLowQuality);
    EXPECT_EQ(depths_drawn(list, Material::flat), (std::vector<float>{10, 12}));
    std::vector<float> casters = depths_drawn(list, Material::shadow);
    std::sort(casters.begin(), casters.end());
    EXPECT_EQ(casters, (std::vector<float>{-3, 10, 12}));
}

TEST(DrawList, OnlyThePiecesOfALevelThatAreInSightAreDrawn) {
    AssetRef field;
    ASSERT_FALSE(build_height_field({257, std::vector<float>(std::size_t{257} * 257), Vec2(256)}, field));
    const SceneView view{
        {{.shape = ShapeKind::height_field, .size_m = {128, 0, 128}, .position_m = {0, -2, 0}}},
        {{.asset = field}}};
    DrawList list;
    list.build(view, kLookingAlongZ, 1, kLowQuality);
    std::size_t triangles = 0;
    for (const Batch& batch : list.batches()) {
        if (batch.material != Material::model) continue;
        triangles += batch.piece->range.index_count / 3;
        EXPECT_GT(batch.piece->centre_m.z + batch.piece->radius_m, -30);
    }
    EXPECT_GT(triangles, 2U * 256 * 256 / 8);
    EXPECT_LT(triangles, 2U * 256 * 256 / 2);
}

TEST(DrawList, OpaqueGoesFrontToBackAndGlassLastFromBehind) {
    SceneView view;
    for (const bool glass : {true, false}) {
        for (const float z : {20.0F, 10.0F, 30.0F}) {
            view.bodies.push_back({.finish = glass ? BodyFinish::transparent : BodyFinish::opaque,
                                   .size_m = Vec3(1),
                                   .position_m = {0, 0, z}});
        }
    }
    DrawList list;
    list.build(view, kLookingAlongZ, 1, kLowQuality);
    EXPECT_EQ(depths_drawn(list, Material::flat), (std::vector<float>{10, 20, 30}));
    EXPECT_EQ(depths_drawn(list, Material::glass), (std::vector<float>{30, 20, 10}));
    EXPECT_EQ(list.batches().back().material, Material::glass);
}

TEST(DrawList, AnInvisibleBodyAndOneWhoseMeshIsMissingDrawNothing) {
    const SceneView view{{{.finish = BodyFinish::invisible, .size_m = Vec3(1), .position_m = {0, 0, 5}},
                          {.shape = ShapeKind::hull, .mesh = 7, .position_m = {0, 0, 5}}}};
    DrawList list;
    list.build(view, kLookingAlongZ, 1, kLowQuality);
    ASSERT_EQ(list.batches().size(), 1U);
    EXPECT_EQ(list.batches()[0].material, Material::backdrop);
}

TEST(DrawList, ACrateThatHidesTheAvatarFadesAndKeepsItsShadow) {
    const SceneView view{{{.size_m = Vec3(0.5F), .position_m = {0, 0, 5}},
                          {.size_m = Vec3(0.5F), .position_m = {2.5F, 0, 6}},
                          {.size_m = Vec3(0.5F), .position_m = {0, 0, 11}}}};
    DrawList list;
    list.build(view, {.eye_m = {0, 0, 0}, .avatar_m = Vec3(0, 0, 9)}, 1, kLowQuality);
    EXPECT_EQ(depths_drawn(list, Material::fading_flat), (std::vector<float>{5}));
    EXPECT_LT(list.instances().back().opacity, 0.5F);
    EXPECT_EQ(depths_drawn(list, Material::flat), (std::vector<float>{6, 11}));
    EXPECT_EQ(depths_drawn(list, Material::shadow).size(), 3U);
}

TEST(DrawList, ChunksCullMostSceneryUnseenAndLoseNoneThatShows) {
    SceneView view;
    for (int i = 0; i < 10'000; ++i) {
        const int row = i / 100;
        view.bodies.push_back({.style = BodyStyle::scenery,
                               .size_m = {1, 3, 2},
                               .position_m = 7.0F * Vec3(i % 100 - 50, 0, row - 50)});
    }
    DrawList chunked;
    DrawList singly;
    for (const float yaw_rad : {0.0F, 1.0F, 2.5F, 4.0F}) {
        view.bodies[0].position_m = 300.0F * Camera{.yaw_rad = yaw_rad}.forward();  // another scene
        SceneView loose = view;
        for (BodyView& body : loose.bodies) body.style = BodyStyle::prop;
        chunked.build(view, {.yaw_rad = yaw_rad}, 1.5F, kLowQuality);
        singly.build(loose, {.yaw_rad = yaw_rad}, 1.5F, kLowQuality);
        EXPECT_EQ(chunked.instances().size(), singly.instances().size());
        EXPECT_LT(chunked.bodies_tested(), singly.bodies_tested() / 2);
    }
}

TEST(DrawList, ACrossbarBeforeTheCameraFadesAndAFarOneDoesNot) {
    for (const auto& [distance_m, material] :
         {std::pair(3.0F, Material::fading_round), std::pair(20.0F, Material::round)}) {
        const SceneView view{.bodies = {{.shape = ShapeKind::capsule,
                                         .style = BodyStyle::scenery,
                                         .size_m = {0.3F, 6, 0.3F},
                                         .position_m = {4, 2.5F, distance_m},
                                         .orientation = glm::angleAxis(kPi / 2, Vec3(0, 0, 1))}}};
        DrawList list;
        list.build(view, {.avatar_m = Vec3(0, 1, 9)}, 1.5F, kLowQuality);
        EXPECT_EQ(std::ranges::count(list.batches(), material, &Batch::material), 1) << distance_m;
    }
}

TEST(DrawList, ASmallSceneIsDrawnAsItsLargeTwin) {
    const auto drawn = [](float scale) {
        SceneView view;
        view.bodies = {{.size_m = Vec3(0.5F * scale), .position_m = Vec3(1, 0, 8) * scale}};
        DrawList list;
        list.build(view, {.eye_m = Vec3(0, 2, 0) * scale, .scale = scale}, 1, kLowQuality);
        const Vec3 origin_m = list.instances().front().origin_m;
        return std::tuple(origin_m, list.uniforms().world_to_clip * glm::vec4(origin_m, 1),
                          list.uniforms().world_to_shadow * glm::vec4(origin_m, 1));
    };
    EXPECT_EQ(drawn(1), drawn(1.0F / 64));
}

TEST(DrawList, TheCityAndAThousandSparksTakeAFewCalls) {
    SceneView view;
    view = arena::view_of(*arena::load_match({.scene = "city"}));
    DrawList list;
    list.build(view, {.eye_m = {0, 60, -150}, .pitch_rad = 0.4F}, 1.8F, kHighQuality,
               {.streaks = std::vector<Streak>(1000), .surroundings = true});
    EXPECT_GT(list.instances().size(), 4000U);
    EXPECT_LE(list.batches().size(), 16U + 4) << "four are for occlusion, water, land and trees";
}

TEST(DrawList, APitchGetsStandsOffItsGroundAndOtherGroundOnlyALandscape) {
    const auto build = [](const SceneView& view, bool surroundings) {
        DrawList list;
        list.build(view, {.eye_m = {0, 9, -20}}, 2, kLowQuality, {.surroundings = surroundings});
        return list;
    };
    SceneView view{{{.style = BodyStyle::scenery, .size_m = {30, 1, 25}, .position_m = {0, -1, 0}}}};
    EXPECT_FALSE(depths_drawn(build(view, true), Material::land).empty());
    EXPECT_TRUE(depths_drawn(build(view, true), Material::stand).empty());
    EXPECT_TRUE(depths_drawn(build(view, false), Material::land).empty());
    EXPECT_TRUE(depths_drawn(build({}, true), Material::land).empty());

    view.zones = {{.centre_m = {-25, 2, 0}, .half_extents_m = Vec3(2)},
                  {.centre_m = {25, 2, 0}, .half_extents_m = Vec3(2)}};
    const DrawList list = build(view, true);
    const auto stands = std::ranges::find(list.batches(), Material::stand, &Batch::material);
    ASSERT_NE(stands, list.batches().end());
    for (const DrawInstance& part : list.instances().subspan(stands->first_instance, stands->instance_count))
        EXPECT_TRUE(std::abs(part.origin_m.x) > 30 || std::abs(part.origin_m.z) > 25);
}

TEST(Meshes, SolidsAreClosedAndFaceOutwards) {
    const MeshSet set = build_meshes();
    const auto volume = [&](Mesh mesh, float stretch) {
        const MeshSet::Range range = set.ranges[static_cast<std::size_t>(mesh)];
        const auto corner = [&](std::uint32_t i) {
            const Vertex& vertex = set.vertices[set.indices[range.first_index + i]];
            return vertex.position +
                   Vec3(3, 5 + vertex.cap * stretch, 7);  // off centre, so that a hole counts
        };
        float sum = 0;
        for (std::uint32_t i = 0; i < range.index_count; i += 3) {
            sum += glm::dot(corner(i), glm::cross(corner(i + 1), corner(i + 2))) / 6;
        }
        return sum;
    };
    EXPECT_NEAR(volume(Mesh::cube, 0), 8, 1e-3F);
    EXPECT_NEAR(volume(Mesh::fine_round, 0), 4 * kPi / 3, 0.1F);
    EXPECT_NEAR(volume(Mesh::fine_round, 2), 4 * kPi / 3 + 4 * kPi, 0.2F);
    EXPECT_NEAR(volume(Mesh::coarse_round, 0), 4 * kPi / 3, 0.5F);
}

TEST(GroundMarks, AreDrawnOnlyOnTheSlabsThatTheyReach) {
    const BodyView slab{.size_m = {5, 1, 5}, .position_m = {100, 2, 0}};
    std::vector<DrawInstance> pieces;
    append_mark({.radius_m = 3}, slab, pieces);
    append_mark({.from_m = {0, 20}, .to_m = {200, 20}}, slab, pieces);
    EXPECT_TRUE(pieces.empty());

    append_mark({.from_m = {0, 1}, .to_m = {200, 1}}, slab, pieces);
    ASSERT_FALSE(pieces.empty());
    for (const DrawInstance& piece : pieces) {
        EXPECT_EQ(piece.origin_m.y, 3);
        EXPECT_LT(std::abs(piece.axis_x.x), 5.1F);
    }
}

}  // namespace
}  // namespace backstep::client
