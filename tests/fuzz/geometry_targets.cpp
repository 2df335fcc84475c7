// Model files, and the assets that a server sends. Whatever loads is then collided with.
#include <backstep/archive.hpp>
#include <backstep/error.hpp>

#include "base/assert.hpp"
#include "model/image.hpp"
#include "model/model.hpp"
#include "seed_scenes.hpp"
#include "support/model_files.hpp"
#include "targets.hpp"

namespace backstep::fuzz {
namespace {

/// A few bytes may describe millions of triangles, which are valid and take seconds.
constexpr std::size_t kMaxBuiltTriangles = 10'000;

Bytes bytes_of(std::string_view text) {
    const ByteView bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

void collide_with(const Asset& asset) {
    using namespace physics;
    const ShapeKind kind = Shape::of(asset).kind;
    const BodyDef def{.type = kind == ShapeKind::compound ? BodyType::dynamic : BodyType::fixed,
                      .shape = kind,
                      .geometry = &asset};
    if (find_problem(def)) return;
    World world;
    world.add_body(0, def);
    BodyId id = 1;
    for (const ShapeKind shape :
         {ShapeKind::box, ShapeKind::sphere, ShapeKind::capsule, ShapeKind::cylinder}) {
        world.add_body(id, {.shape = shape,
                            .position_m = {0.6F * static_cast<float>(id) - 1, 0.6F, 0.2F},
                            .velocity = {1, -9, 0}});
        ++id;
    }
    Stepper stepper;
    std::vector<ContactEvent> events;
    for (int tick = 0; tick < 3; ++tick) stepper.step(world, events);
    for (const float radius_m : {0.0F, 0.3F})
        static_cast<void>(Queries(world, stepper).closest_hit({{0.2F, -5, 0.3F}, {0, 9, 0}, radius_m}));
    Bytes bytes;
    Writer writer(bytes);
    world.save(writer);
    Reader reader(bytes);
    World().load(reader);
}

bool run_model(ByteView input) {
    const std::string text(reinterpret_cast<const char*>(input.data()), input.size());
    model::File file(text.starts_with("glTF") || text.starts_with('{') ? "fuzz.glb" : "fuzz.obj", text);
    AssetRef asset;
    try {
        if (text.starts_with("\x89PNG")) {
            HeightFieldDef def;
            model::read_heights(file, 1, def);
            if (2 * def.heights_m.size() > kMaxBuiltTriangles || build_height_field(def, asset)) return false;
        } else {
            const MeshDef def = model::read_model(file).mesh;
            if (def.triangles.size() > kMaxBuiltTriangles || build_mesh(def, asset)) return false;
        }
    } catch (const UsageError& error) {
        BACKSTEP_ASSERT(std::string_view(error.what()).find('\n') == std::string_view::npos);
        return false;
    }
    collide_with(*asset);
    return true;
}

std::vector<Bytes> model_seeds() {
    const std::string picture = testing::png(2, 2, {0, 0xFFFF, 900, 0xFFFF, 0x8000, 0xFFFF, 0, 0xFFFF});
    testing::Gltf gltf;
    gltf.add_texture({{"bufferView", gltf.add_view(picture)}, {"mimeType", "image/png"}});
    gltf.json["nodes"].push_back({{"name", "spawn"}, {"children", {0}}, {"scale", {-1, 2, 3}}});
    // Without a binary chunk, any change of length leaves a file that parses.
    constexpr std::string_view kText = R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"mesh":0,"rotation":[0,0,0,1],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":0,"COLOR_0":0},"indices":1,"mode":6,"material":0}]}],
"materials":[{"extras":{"friction":1}}],"bufferViews":[{"buffer":0,"byteLength":12}],
"buffers":[{"byteLength":12,"uri":"data:application/octet-stream;base64,AAECAAABAQAAAAAA"}],
"accessors":[{"bufferView":0,"componentType":5120,"count":3,"type":"VEC3"},{"bufferView":0,"componentType":5121,"count":3,
"type":"SCALAR","sparse":{"count":1,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":0}}}]})";
    return {
        bytes_of(gltf.glb()), bytes_of(kText), bytes_of(picture),
        bytes_of(
            "mtllib a.mtl\nusemtl a\nv 0 0 0 1 0 0\nv 0 0 2\nv 1 0 1\nv 2 0 2\nv 2 0 0\nvt 0 1\nvn 0 1 0\n"
            "f 1/1/1 2/1/1 3//1 -2 -1\n")};
}

bool run_asset(ByteView input) {
    try {
        const AssetRef asset = Asset::from_bytes({input.begin(), input.end()});
        if (asset->kind() == AssetKind::data) return arena::Scene::load(*asset) != nullptr;
        static_cast<void>(physics::Shape::of(*asset));
    } catch (const DecodeError&) {
        return false;
    }
    collide_with(*Asset::from_bytes({input.begin(), input.end()}));
    return true;
}

std::vector<Bytes> asset_seeds() {
    MeshDef mesh{.positions_m = {{-2, 0, -2}, {-2, 0, 2}, {2, 0, -2}, {2, 1, 2}},
                 .triangles = {{0, 1, 2}, {2, 1, 3}},
                 .materials = {{.name = "ice", .friction = 0}, {}},
                 .triangle_materials = {0, 1}};
    std::vector<AssetRef> assets(1);
    BACKSTEP_ASSERT(!build_mesh(mesh, assets[0]));
    for (const auto& scene : seed_scenes()) assets.push_back(scene->asset());
    std::vector<Bytes> seeds;
    for (const AssetRef& asset : with_needs(assets))
        seeds.emplace_back(asset->bytes().begin(), asset->bytes().end());
    return seeds;
}

}  // namespace

const Target kModels{"models", run_model, model_seeds};
const Target kAssets{"assets", run_asset, asset_seeds};

}  // namespace backstep::fuzz
