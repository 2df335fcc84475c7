// glTF and OBJ files: what is taken from them, and what is refused.
#include "model/folder.hpp"

namespace backstep::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using Json = nlohmann::json;

constexpr const char* kObjCorners = "v 0 0 0\nv 0 0 1\nv 1 0 0\n";
const std::string kRedPixel = png(1, 3, {0xFFFF, 0, 0});

class Formats : public Folder {
protected:
    MeshDef mesh_of(const Gltf& gltf) { return load_model(dir.write("m.glb", gltf.glb())); }
    MeshDef mesh_of(const std::string& obj) { return load_model(dir.write("m.obj", obj)); }
    /// The patch is a JSON pointer and a value.
    std::string refusal_with(const char* pointer, const char* value) {
        Gltf gltf;
        gltf.json[Json::json_pointer(pointer)] = Json::parse(value);
        return refusal("m.glb", gltf.glb());
    }
};

/// Of the triangles as seen from above; one that faces down counts against it.
float area_of(const MeshDef& mesh) {
    float area = 0;
    for (const auto [a, b, c] : mesh.triangles) {
        const auto& at = mesh.positions_m;
        area += glm::cross(at[b] - at[a], at[c] - at[a]).y / 2;
    }
    return area;
}

TEST_F(Formats, NodesScaleTurnAndMoveTheirChildren) {
    Gltf gltf;
    gltf.json["nodes"] = Json::parse(R"([
        {"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1]},
        {"children": [0], "translation": [0, 5, 0], "rotation": [0, 0.70710678, 0, 0.70710678], "scale": [2, 1, 3]},
        {"mesh": 0, "name": "in no scene"}])");
    gltf.json["scenes"][0]["nodes"] = {1};
    EXPECT_THAT(mesh_of(gltf).positions_m,
                ElementsAre(IsAt(Vec3(0, 5, -2)), IsAt(Vec3(3, 5, -2)), IsAt(Vec3(0, 5, -4))));
}

TEST_F(Formats, InstancesCountAndAMirroredOneStillFacesUp) {
    Gltf gltf;
    const std::size_t places = gltf.add_accessor<float>({0, 1, 0, 0, 2, 0, 0, 3, 0}, 3);
    gltf.json["nodes"].push_back({{"mesh", 0}, {"scale", {-2, 1, 1}}});
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = places;
    const MeshDef mesh = mesh_of(gltf);
    EXPECT_EQ(area_of(mesh), 3 * 0.5F + 1);
    EXPECT_THAT(mesh.positions_m, ::testing::IsSupersetOf({Vec3(1, 3, 0), Vec3(-2, 0, 0)}));
}

TEST_F(Formats, StripsFansAndListsGiveTheSameSquare) {
    for (const auto& [mode, indices] : std::map<int, std::vector<std::uint16_t>>{
             {4, {0, 1, 2, 2, 1, 3}}, {5, {0, 1, 2, 3, 3}}, {6, {0, 1, 3, 2}}}) {
        Gltf gltf = gltf_floor(1);
        const std::size_t accessor = gltf.add_accessor(indices, 1);
        gltf.primitive().update({{"mode", mode}, {"indices", accessor}});
        EXPECT_EQ(area_of(mesh_of(gltf)), 4) << mode;
    }
}

TEST_F(Formats, ASparseAccessorReplacesElements) {
    Gltf gltf;
    const std::size_t places = gltf.add_view(std::vector<std::uint16_t>{2});
    const std::size_t values = gltf.add_view(std::vector<float>{7, 0, 0});
    gltf.json["accessors"][0]["sparse"] = {{"count", 1},
                                           {"indices", {{"bufferView", places}, {"componentType", 5123}}},
                                           {"values", {{"bufferView", values}}}};
    EXPECT_THAT(mesh_of(gltf).positions_m, ElementsAre(Vec3(0), Vec3(0, 0, 1), Vec3(7, 0, 0)));
}

TEST_F(Formats, ColoursTexturesAndFrictionReachTheMesh) {
    Gltf gltf;
    gltf.add_texture({{"bufferView", gltf.add_view(kRedPixel)}, {"mimeType", "image/png"}});
    const std::size_t colours = gltf.add_accessor<float>({1, 0, 0, 0, 1, 0, 0, 0, 1}, 3);
    gltf.primitive()["attributes"]["COLOR_0"] = colours;
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = {0.5, 0.25, 1, 1};
    gltf.json["materials"][0].update({{"name", "ice"}, {"extras", {{"friction", 0.125}}}});
    const MeshDef mesh = mesh_of(gltf);
    EXPECT_EQ(mesh.colours.at(1), Vec3(0, 1, 0));
    EXPECT_EQ(mesh.uvs.at(2), Vec2(1, 0));
    const SurfaceMaterial& material = mesh.materials.at(0);
    EXPECT_EQ(material.name, "ice");
    EXPECT_EQ(material.friction, 0.125F);
    EXPECT_EQ(material.colour, Vec3(0.5F, 0.25F, 1));
    AssetRef red;
    ASSERT_FALSE(build_texture({1, 1, {{255, 0, 0, 255}}}, red));
    EXPECT_EQ(material.texture, red);
}

TEST_F(Formats, EachFaultOfAGltfFileIsOneLineWithItsCause) {
    for (const auto& [pointer, value, cause] : std::vector<std::array<const char*, 3>>{
             {"/nodes/0/children", "[0]", "cycle"},
             {"/nodes/0/children", "[9]", "node"},
             {"/nodes/0/mesh", "4", "mesh"},
             {"/nodes/0/scale", "[1e300, 1, 1]", "not finite"},
             {"/nodes/0/translation", "[1e6, 0, 0]", "within 100000 m"},
             {"/nodes/0/scale", "[0, 0, 0]", "has an area"},
             {"/accessors/0/count", "6", "past the end"},
             {"/accessors/0/count", "4000000000", "4,000,000 triangles"},
             {"/bufferViews/0/byteOffset", "1000", "past the end"},
             {"/meshes/0/primitives/0/mode", "1", "no triangles"},
             {"/extensionsRequired", R"(["KHR_draco_mesh_compression"])", "KHR_draco_mesh_compression"},
             {"/asset/version", R"("1.0")", "not glTF 2"}})
        EXPECT_THAT(refusal_with(pointer, value), AllOf(StartsWith("m.glb: "), HasSubstr(cause)));

    Gltf gltf;
    EXPECT_THAT(refusal("m.glb", gltf.glb().substr(0, 100)), HasSubstr("cut short"));
    const std::size_t indices = gltf.add_accessor<std::uint16_t>({0, 1, 3}, 1);
    gltf.primitive()["indices"] = indices;
    EXPECT_THAT(refusal("m.glb", gltf.glb()), HasSubstr("out of range for 3 vertices"));
    EXPECT_THAT(refusal("m.glb", Gltf({0, 0, 0, 0, 0, 1, NAN, 0, 0}).glb()), HasSubstr("not finite"));
    EXPECT_THAT(refusal("m.gltf", std::string(100'000, '[')), HasSubstr("nesting"));
}

TEST_F(Formats, InstancesPastTheLimitAreRefusedBeforeTheyAreMade) {
    Gltf gltf;
    gltf.json["accessors"].push_back({{"componentType", 5126}, {"count", 4'000'001}, {"type", "VEC3"}});
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 1;
    EXPECT_THAT(refusal("m.glb", gltf.glb()), HasSubstr("at most 4,000,000 triangles"));
}

TEST_F(Formats, AModelReadsOnlyInsideItsFolder) {
    Gltf gltf;
    gltf.add_texture({{"uri", "../secret.png"}});
    put("secret.png", kRedPixel);
    put("secret.bin", gltf.buffer);
    put("map/data/my mesh.bin", gltf.buffer);
    std::filesystem::create_symlink(dir.file("secret.bin"), dir.file("map/link.bin"));
    for (const std::string& uri : std::vector<std::string>{
             "../secret.bin", "%2E%2E/secret.bin", "..\\secret.bin", "link.bin", dir.file("secret.bin")}) {
        gltf.json["buffers"][0]["uri"] = uri;
        EXPECT_THAT(refusal("map/m.gltf", gltf.json.dump()), HasSubstr("outside the model's folder")) << uri;
    }
    gltf.json["buffers"][0]["uri"] = "data/my%20mesh.bin";
    EXPECT_EQ(load("map/m.gltf", gltf.json.dump()).start.material(0, 0)->texture, nullptr);
    put("secret.mtl", "newmtl a\nKd 1 0 0\n");
    const std::string obj = std::string("mtllib ../secret.mtl\nusemtl a\n") + kObjCorners + "f 1 2 3";
    EXPECT_EQ(load("map/m.obj", obj).start.material(0, 0)->colour, Vec3(1));
    EXPECT_THAT(warnings,
                ElementsAre(HasSubstr("secret.png\" lies outside"), HasSubstr("secret.mtl\" lies outside")));
}

TEST_F(Formats, AnObjFileHasConcaveFacesRelativeIndicesAndMaterials) {
    put("my look.mtl", "newmtl grass\nKd 0 1 0\nnewmtl brick\nmap_Kd C:\\art\\brick.png\n");
    put("brick.png", kRedPixel);
    const MeshDef mesh = mesh_of(
        "mtllib my look.mtl\nusemtl grass\nv 2 0 1\nv 2 0 0\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 1\n"
        "f 1 2 3 4 5 6\nusemtl brick\nvt 0 0.25\n" +
        std::string(kObjCorners) + "f -3/1 -2/1 -1/1\n");
    EXPECT_EQ(area_of(mesh), 3.5F);
    for (const auto& triangle : mesh.triangles) EXPECT_GE(area_of({mesh.positions_m, {triangle}}), 0);
    EXPECT_EQ(mesh.materials.at(mesh.triangle_materials.front()).colour, Vec3(0, 1, 0));
    EXPECT_NE(mesh.materials.at(mesh.triangle_materials.back()).texture, nullptr);
    EXPECT_EQ(mesh.uvs.back(), Vec2(0, 0.75F));
}

TEST_F(Formats, AFaceMayBeAStarOfAThousandCorners) {
    std::string text = "f";
    for (int i = 1; i <= 1000; ++i) text += ' ' + std::to_string(i);
    for (int i = 0; i < 1000; ++i) {
        const SinCos turn = sin_cos(2 * kPi * static_cast<float>(i) / 1000);
        const float radius_m = i % 2 == 0 ? 10 : 5;
        text += "\nv " + std::to_string(radius_m * turn.sin) + " 0 " + std::to_string(radius_m * turn.cos);
    }
    const MeshDef mesh = mesh_of(text + "\nf 1 2\nf 1 1 1");
    EXPECT_NEAR(area_of(mesh), 50 * kPi, 0.01F);
    for (const auto& triangle : mesh.triangles) ASSERT_GE(area_of({mesh.positions_m, {triangle}}), 0);
}

TEST_F(Formats, AnObjFileAsPeopleSaveItIsTheCleanOne) {
    const AssetId clean = load("m.obj", std::string(kObjCorners) + "f 1 2 3\n").start.geometry(0)->id();
    for (const char* text : {"\xEF\xBB\xBFv 0 0 0\r\nv 0 0 1\r\nv 1 0 0\r\nf 1 2 3",
                             "v 0 0 0\rv\t0\t0\t+1 # far\r  v 1e0 0 0\rf 1 \\\r 2 3\r\r"})
        EXPECT_EQ(load("M.OBJ", text).start.geometry(0)->id(), clean);
}

TEST_F(Formats, EachFaultOfAnObjFileIsOneLineWithItsCause) {
    for (const auto& [rest, line] : std::map<std::string, std::string>{
             {"v 0,5 0 0", "m.obj:4: v: write decimals with a point, not a comma"},
             {"v inf 0 0", R"(m.obj:4: v: "inf" is not a finite number)"},
             {"v 1 2", "m.obj:4: v: expected three numbers"},
             {"f 0 1 2", R"(m.obj:4: f: "0" names no vertex)"},
             {"f 1 2 -4", R"(m.obj:4: f: "-4" names no vertex)"},
             {"f 1 2 4", "m.obj: a face names vertex 4 of 3"},
             {"l 1 2", "m.obj: the model has no triangles"}})
        EXPECT_EQ(refusal("m.obj", kObjCorners + rest), line);
}

}  // namespace
}  // namespace backstep::testing
