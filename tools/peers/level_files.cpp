#include "level_files.hpp"

#include <backstep/geometry.hpp>
#include <backstep/math.hpp>

#include <fmt/core.h>

#include <fstream>
#include <functional>

namespace backstep::peers {
namespace {

/// Adds a sheet of cells. `point_at` gets a corner's column and row, counted from the middle.
void add_sheet(MeshDef& mesh, std::uint32_t columns, std::uint32_t rows,
               const std::function<Vec3(Vec2)>& point_at) {
    for (std::uint32_t row = 0; row <= rows; ++row) {
        for (std::uint32_t column = 0; column <= columns; ++column) {
            const auto here = static_cast<std::uint32_t>(mesh.positions_m.size());
            mesh.positions_m.push_back(point_at(Vec2(column, row) - 0.5F * Vec2(columns, rows)));
            if (row == rows || column == columns) continue;
            mesh.triangles.push_back({here, here + columns + 1, here + columns + 2});
            mesh.triangles.push_back({here, here + columns + 2, here + 1});
        }
    }
}

MeshDef terrain(std::uint32_t cells, float cell_m) {
    MeshDef mesh;
    add_sheet(mesh, cells, cells, [&](Vec2 corner) {
        const Vec2 at_m = corner * cell_m;
        return Vec3(at_m.x, height_m(at_m.x, at_m.y), at_m.y);
    });
    return mesh;
}

void write_glb(const std::string& path, const MeshDef& mesh) {
    const auto points = std::as_bytes(std::span(mesh.positions_m));
    const auto corners = std::as_bytes(std::span(mesh.triangles));
    const std::size_t data = points.size() + corners.size();
    std::string json = fmt::format(
        R"({{"asset":{{"version":"2.0"}},"nodes":[{{"mesh":0}}],"buffers":[{{"byteLength":{0}}}],
"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],"bufferViews":[{{"buffer":0,"byteLength":{0}}}],
"accessors":[{{"bufferView":0,"componentType":5126,"count":{1},"type":"VEC3"}},
{{"bufferView":0,"byteOffset":{2},"componentType":5125,"count":{3},"type":"SCALAR"}}]}})",
        data, mesh.positions_m.size(), points.size(), 3 * mesh.triangles.size());
    json.resize((json.size() + 3) / 4 * 4, ' ');
    std::ofstream file(path, std::ios::binary);
    const auto put = [&](std::size_t number) { file.write(reinterpret_cast<const char*>(&number), 4); };
    file << "glTF";
    for (const std::size_t number : {std::size_t{2}, 28 + json.size() + data, json.size()}) put(number);
    file << "JSON" << json;
    put(data);
    file << "BIN" << '\0';
    for (const auto part : {points, corners})
        file.write(reinterpret_cast<const char*>(part.data()), std::ssize(part));
}

void write_obj(const std::string& path, const MeshDef& mesh) {
    std::ofstream file(path);
    for (const Vec3 at : mesh.positions_m) file << fmt::format("v {:.6f} {:.6f} {:.6f}\n", at.x, at.y, at.z);
    for (const auto [a, b, c] : mesh.triangles) file << fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
}

void write_scene(const std::string& path, const std::string& ground) {
    std::ofstream(path) << "sleep = false\n[[body]]\n"
                        << ground << R"(
[[grid]]
count = [25, 2, 20]
spacing = [3, 3, 3]
position = [0, 8, 0]
scatter = [180, 180, 180]
angular_velocity = [1, 2, 3]
shapes = [
    { shape = "box" },
    { shape = "sphere" },
    { shape = "capsule", radius = 0.35, half_height = 0.35 },
    { shape = "cylinder", radius = 0.45, half_height = 0.45 },
    { shape = "hull", points = [[-0.5, -0.3, -0.4], [0.5, -0.4, -0.3], [0.4, -0.3, 0.5], [-0.4, -0.4, 0.4], [0, 0.55, 0.1],
        [-0.5, 0.2, 0], [0.55, 0.25, 0], [0, 0.2, -0.55], [0.1, 0.25, 0.55], [0, -0.55, 0]] },
]
)";
}

/// `count` tables in a square on the mesh, each facing its own way. `keys` gives what else each has.
void write_actors(const std::string& path, const char* table, int count, float spacing_m, float above_m,
                  const std::function<std::string(Random&)>& keys) {
    std::ofstream file(path);
    file << "sleep = false\n[[body]]\nshape = 'mesh'\nfile = 'mesh.glb'\n";
    Random random(1);
    const int across = static_cast<int>(std::ceil(std::sqrt(count)));
    for (int i = 0; i < count; ++i) {
        const Vec2 at_m = (Vec2(i % across, i / across) - 0.5F * static_cast<float>(across - 1)) * spacing_m;
        file << fmt::format("[[{}]]\nposition = [{:.2f}, {:.2f}, {:.2f}]\n{}\n", table, at_m.x,
                            height_m(at_m.x, at_m.y) + above_m, at_m.y, keys(random));
    }
}

void write_crowds(const std::string& folder) {
    const auto walk = [](Random& random) {
        const SinCos way = sin_cos(random.between(-kPi, kPi));
        return fmt::format("walk = [{:.2f}, 0, {:.2f}]", 4 * way.cos, 4 * way.sin);
    };
    write_actors(folder + "/characters.toml", "character", 200, 5, 0.2F, walk);
    write_actors(folder + "/far-apart.toml", "character", 64, 20, 0.2F, walk);
    write_actors(folder + "/vehicles.toml", "vehicle", 100, 12, 1, [](Random& random) {
        const float heading = random.between(-180, 180);
        return fmt::format("rotation = [0, {:.0f}, 0]\nthrottle = 0.4\nsteer = {:.2f}", heading,
                           random.between(0.3F, 0.8F));
    });
    write_actors(folder + "/ragdolls.toml", "ragdoll", 200, 4, 3, [](Random& random) {
        const Vec3 degrees{random.between(-180, 180), random.between(-180, 180), random.between(-180, 180)};
        return fmt::format("rotation = [{:.0f}, {:.0f}, {:.0f}]", degrees.x, degrees.y, degrees.z);
    });
}

/// 50 trunks of 22 six-sided logs, 66 m tall, topple onto waves with cells of so many centimetres.
void write_trees(const std::string& folder, std::uint32_t cell_cm) {
    MeshDef waves;
    add_sheet(waves, 15'000 / cell_cm, 20'000 / cell_cm, [&](Vec2 corner) {
        const Vec2 at_m = corner * (0.01F * static_cast<float>(cell_cm));
        return Vec3(at_m.x, 0.4F * std::sin(0.2F * kPi * at_m.x) * std::sin(0.1F * kPi * at_m.y), at_m.y);
    });
    write_glb(fmt::format("{}/waves{}.glb", folder, cell_cm), waves);

    std::string logs;
    float radius_m = 0.75F;
    float foot_m = 1;
    Vec2 moments{};  // of the volume: the zeroth and the first
    for (int log = 0; log < 22; ++log, radius_m *= 0.95F) {
        const float length_m = 1.5F + 2 * radius_m;
        logs += "{ shape = 'hull', points = [";
        for (int corner = 0; corner < 12; ++corner) {
            const SinCos way = sin_cos(static_cast<float>(corner % 6) * kPi / 3);
            logs += fmt::format("[{:.4f}, {:.4f}, {:.4f}], ", radius_m * way.cos,
                                foot_m - radius_m + (corner < 6 ? 0 : length_m), radius_m * way.sin);
        }
        logs += "] },\n";
        moments += radius_m * radius_m * length_m * Vec2(1, foot_m - radius_m + length_m / 2);
        foot_m += length_m;
    }
    std::ofstream file(fmt::format("{}/trees{}.toml", folder, cell_cm));
    file << fmt::format("[[body]]\nshape = 'mesh'\nfile = 'waves{}.glb'\n", cell_cm);
    for (int tree = 0; tree < 50; ++tree) {
        const float spin = (tree % 2 == 0 ? -0.25F : 0.25F) * (1 + static_cast<float>(tree) / 50);
        file << fmt::format(
            "[[body]]\nposition = [0, 1, {}]\nvelocity = [{:.3f}, 0, 0]\nangular_velocity = [0, 0, {:.3f}]\n"
            "density = 1\nfriction = 0.9\nrolling_resistance = 0.05\nshape = 'compound'\nparts = [\n{}]\n",
            3 * tree - 70, -spin * moments.y / moments.x, spin, logs);
    }
}

/// 300 ragdolls fall in threes from 20 m and more, onto 100 tiles that each have an upright ring.
void write_rain(const std::string& folder) {
    MeshDef tile;
    add_sheet(tile, 8, 8, [](Vec2 corner) { return 1.875F * Vec3(corner.x, 0, corner.y); });
    add_sheet(tile, 16, 16, [](Vec2 corner) {
        const SinCos tube = sin_cos(std::fmod(corner.y + 8, 16.0F) * kPi / 8);
        const SinCos ring = sin_cos(std::fmod(corner.x + 8, 16.0F) * kPi / 8);
        return Vec3((3.75F + tube.cos) * ring.cos, (3.75F + tube.cos) * ring.sin, -tube.sin);
    });
    write_glb(folder + "/tile.glb", tile);
    std::ofstream file(folder + "/rain.toml");
    file << "[[grid]]\nshape = 'mesh'\nfile = 'tile.glb'\ncount = [10, 1, 10]\nspacing = [15, 0, 15]\n";
    for (int doll = 0; doll < 30; ++doll) {
        const int column = doll / 3;
        file << fmt::format(
            "[[ragdoll]]\nposition = [{:.2f}, {}, 0]\ncount = [1, 1, 10]\nspacing = [0, 0, 15]\n",
            15 * (column - 4.5) + 0.75 * (doll % 3), 20 + 2 * column);
    }
}

}  // namespace

/// Slopes of up to 25 degrees, with bumps on them, in a wide bowl that keeps the bodies together.
float height_m(float x, float z) {
    const float rim = std::min((x * x + z * z) / 3600, 1.0F);
    return 2 * std::sin(0.17F * x) * std::cos(0.13F * z) + 0.15F * std::sin(0.9F * x + 0.7F * z) + 8 * rim;
}

void write_levels(const std::string& folder) {
    for (const auto& [name, cells, cell_m] :
         {std::tuple("mesh", 224, 1.0F), {"wide", 708, 1.0F}, {"fine", 708, 224.0F / 708}}) {
        const MeshDef mesh = terrain(cells, cell_m);
        write_glb(fmt::format("{}/{}.glb", folder, name), mesh);
        if (cell_m == 1) write_obj(fmt::format("{}/{}.obj", folder, name), mesh);
        write_scene(fmt::format("{}/{}.toml", folder, name),
                    fmt::format("shape = 'mesh'\nfile = '{}.glb'", name));
    }
    std::string field = "shape = 'heightfield'\nsize = [511, 511]\nheights = [\n";
    int count = 0;
    for (const Vec3 at : terrain(511, 1).positions_m) {
        field +=
            fmt::format("{}{:.4f}{}", count % 512 == 0 ? "[" : "", at.y, count % 512 == 511 ? "],\n" : ",");
        ++count;
    }
    write_scene(folder + "/field.toml", field + "]");
    write_crowds(folder);
    for (const std::uint32_t cell_cm : {100, 50, 25}) write_trees(folder, cell_cm);
    write_rain(folder);
}

}  // namespace backstep::peers
