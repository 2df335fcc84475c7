// The scene keys of meshes, height fields, compounds and cylinders, and where players start.
#include "model/folder.hpp"

namespace backstep::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Levels : public Folder {
protected:
    SceneFile body(const std::string& keys) { return load("s.toml", "[[body]]\n" + keys); }
};

/// Of what a ray from above meets.
std::optional<float> height_at(const SceneFile& scene, float x, float z) {
    physics::Stepper stepper;
    const auto hit = physics::Queries(scene.start, stepper).closest_hit({{x, 100, z}, {0, -200, 0}});
    return hit ? std::optional(std::round(1000 * hit->point_m.y) / 1000) : std::nullopt;
}

TEST_F(Levels, AMeshLiesBesideItsSceneIsStaticAndScales) {
    Gltf gltf = gltf_floor(1);
    gltf.json["materials"][0]["name"] = "ice";
    gltf.primitive()["material"] = 0;
    put("art/floor.glb", gltf.glb());
    const SceneFile scene = body(
        "shape = 'mesh'\nfile = 'art/floor.glb'\nscale = 10\nposition = [0, 2, 0]\n"
        "materials = [{ name = 'ice', friction = 0.25 }]");
    EXPECT_EQ(scene.start.properties(0).type, physics::BodyType::fixed);
    EXPECT_EQ(height_at(scene, 9.9F, -9.9F), 2);
    EXPECT_EQ(height_at(scene, 10.1F, 0), std::nullopt);
    EXPECT_EQ(scene.start.material(0, 1)->friction, 0.25F);
}

TEST_F(Levels, BodiesOfOneFileShareItsGeometry) {
    put("floor.glb", gltf_floor(1).glb());
    const SceneFile scene = load(
        "s.toml", "[[grid]]\nshape = 'mesh'\nfile = 'floor.glb'\ncount = [9, 1, 9]\nspacing = [2, 0, 2]");
    std::vector<AssetRef> assets;
    scene.start.list_assets(assets);
    EXPECT_EQ(scene.start.body_count(), 81U);
    EXPECT_EQ(assets.size(), 1U);
}

TEST_F(Levels, HeightsAreRowsAlongZAndCentred) {
    const SceneFile scene = body(
        "shape = 'heightfield'\nheights = [[0, 1, 2], [4, 5, nan]]\nsize = [20, 6]\nposition = [100, 1, 0]");
    EXPECT_EQ(height_at(scene, 91, -2.7F), 1.3F);
    EXPECT_EQ(height_at(scene, 95, 1.5F), 4.5F);
    EXPECT_EQ(height_at(scene, 109, 2), std::nullopt);
}

TEST_F(Levels, APngGivesAllSixteenBitsAndHolesWhereItIsClear) {
    put("h.png", png(2, 1, {0x8081, 0x8081, 0x8081, 0x8081}));
    const std::string keys = "shape = 'heightfield'\nfile = 'h.png'\nsize = [4, 4]\nheight = 65.535";
    EXPECT_EQ(height_at(body(keys), 0, 0), 32.897F);
    put("h.png", png(2, 2, {0, 0xFFFF, 0, 0, 0, 0xFFFF, 0, 0xFFFF}));
    EXPECT_EQ(height_at(body(keys), -1, 1), 0);
    EXPECT_EQ(height_at(body(keys), 1, -1), std::nullopt);
}

TEST_F(Levels, CylindersCompoundsAndHullsOfFilesHaveTheirMass) {
    const auto mass_kg = [&](const std::string& keys) { return body(keys).start.properties(0).mass_kg(); };
    EXPECT_NEAR(mass_kg("shape = 'cylinder'\nradius = 1\nhalf_height = 2"), 4000 * kPi, 0.1F);
    put("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4");
    EXPECT_NEAR(mass_kg("shape = 'hull'\nfile = 'rock.obj'\nscale = [1, 2, 3]"), 1000, 0.1F);
    const SceneFile scene = body(
        "shape = 'compound'\nparts = [{ shape = 'box' }, "
        "{ half_extents = [2, 0.5, 0.5], position = [3, 0, 0], rotation = [0, 0, 90] }]");
    EXPECT_NEAR(scene.start.properties(0).mass_kg(), 5000, 0.1F);
    EXPECT_EQ(height_at(scene, 3, 0), 2);
}

TEST_F(Levels, EachMistakeNamesItsLineAndKey) {
    put("floor.glb", gltf_floor(1).glb());
    for (const auto& [keys, cause] : std::map<std::string, std::string>{
             {"shape = 'mesh'", "1: file: missing"},
             {"shape = 'mesh'\nfile = 'flor.glb'", "3: file: there is no file"},
             {"shape = 'mesh'\nfile = 'floor.glb'\ntype = 'dynamic'", "4: type: "},
             {"shape = 'mesh'\nfile = 'floor.glb'\nscale = 0", "4: scale: must not be zero"},
             {"shape = 'mesh'\nfile = 'floor.glb'\nmaterials = [{ name = 'ice' }]",
              "4: name: the model has no"},
             {"shape = 'hull'\nfile = 'floor.glb'", "3: file: \"floor.glb\": its points"},
             {"shape = 'heightfield'\nheights = [[0, 0], [0, 0]]", "1: size: missing"},
             {"shape = 'heightfield'\nsize = [1, 1]\nheights = [[0, 0], [0]]", "4: heights: "},
             {"shape = 'heightfield'\nsize = [1, 1]\nfile = 'floor.glb'", "must be a PNG file"},
             {"shape = 'compound'\nparts = []", "3: parts: "},
             {"shape = 'compound'\nparts = [{ shape = 'compound' }]", "3: shape: a part must be"},
             {"shape = 'cylinder'\nhalf_extents = [1, 1, 1]", "3: half_extents: has no meaning"}})
        EXPECT_THAT(refusal("s.toml", "[[body]]\n" + keys), HasSubstr(cause));
}

TEST_F(Levels, EmptyNodesCalledSpawnAreSpawnPoints) {
    Gltf gltf = gltf_floor(20);
    gltf.json["nodes"] = nlohmann::json::parse(R"([{"mesh": 0, "name": "spawn area"},
        {"name": "Spawns", "children": [2, 3], "translation": [0, 1, 0]},
        {"name": "Spawn.002", "translation": [2, 0, 0]}, {"name": "Spawn.001", "translation": [1, 0, 0]}])");
    EXPECT_THAT(load("m.glb", gltf.glb()).spawn_points_m, ElementsAre(Vec3(1, 1, 0), Vec3(2, 1, 0)));
    EXPECT_THAT(body("shape = 'mesh'\nfile = 'm.glb'\nscale = 2\nrotation = [0, 180, 0]").spawn_points_m,
                ElementsAre(IsAt(Vec3(-2, 2, 0)), IsAt(Vec3(-4, 2, 0))));
}

TEST_F(Levels, WithoutAnyPlayersStartOnTheFloorAndNotOnTheRoofOrInTheVoid) {
    Gltf gltf = gltf_floor(10);
    gltf.json["nodes"] = nlohmann::json::parse(
        R"([{"mesh": 0, "translation": [300, -40, 0]}, {"mesh": 0, "translation": [300, -35, 0]}])");
    const std::vector<Vec3> points_m = load("m.glb", gltf.glb()).spawn_points_m;
    EXPECT_GE(points_m.size(), 8U);
    for (const Vec3 point_m : points_m) {
        EXPECT_NEAR(point_m.y, -40, 1e-3F);
        EXPECT_LT(std::max(std::fabs(point_m.x - 300), std::fabs(point_m.z)), 9.1F);
    }
}

}  // namespace
}  // namespace backstep::testing
