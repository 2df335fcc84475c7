// Writes the levels of the benchmarks, and measures what is no step: building a mesh, rays, and loading.
#include <backstep/error.hpp>
#include <backstep/scene_file.hpp>

#include <fmt/core.h>
#include <sys/resource.h>

#include <ctime>
#include <fstream>

#include "engines.hpp"
#include "runtime/program/program.hpp"

namespace backstep::peers {
namespace {

constexpr int kPairs = 5;
constexpr std::size_t kRays = 200'000;

/// Slopes of up to 25 degrees, with bumps on them, in a wide bowl that keeps the bodies together.
float height_m(float x, float z) {
    const float rim = std::min((x * x + z * z) / 3600, 1.0F);
    return 2 * std::sin(0.17F * x) * std::cos(0.13F * z) + 0.15F * std::sin(0.9F * x + 0.7F * z) + 8 * rim;
}

MeshDef terrain(std::uint32_t cells, float cell_m) {
    MeshDef mesh;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const Vec2 at_m = (Vec2(column, row) - 0.5F * static_cast<float>(cells)) * cell_m;
            const auto here = static_cast<std::uint32_t>(mesh.positions_m.size());
            mesh.positions_m.emplace_back(at_m.x, height_m(at_m.x, at_m.y), at_m.y);
            if (row == cells || column == cells) continue;
            mesh.triangles.push_back({here, here + cells + 1, here + cells + 2});
            mesh.triangles.push_back({here, here + cells + 2, here + 1});
        }
    }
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
}

class OurTarget final : public RayTarget {
public:
    explicit OurTarget(const MeshDef& mesh) {
        AssetRef asset;
        if (const auto problem = build_mesh(mesh, asset))
            throw std::runtime_error(std::string(problem->reason));
        world_.add_body(
            0, {.type = physics::BodyType::fixed, .shape = ShapeKind::mesh, .geometry = asset.get()});
    }
    std::size_t cast(std::span<const physics::Cast> rays) override {
        const physics::Queries queries(world_, stepper_);
        return std::ranges::count_if(
            rays, [&](const physics::Cast& ray) { return queries.closest_hit(ray).has_value(); });
    }

private:
    physics::World world_;
    physics::Stepper stepper_;
};

double now_ms() {
    return 1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// Jolt's line and then ours, several times. Half of the rays look down, and half all but level, as shots do.
void measure_mesh(const std::string& path) {
    const MeshDef mesh = load_model(path);
    Random random(1);
    std::vector<physics::Cast> rays(kRays);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Vec2 at_m{random.between(-100, 100), random.between(-100, 100)};
        const Vec3 direction{random.between(-1, 1), i % 2 == 0 ? -1 : random.between(-0.2F, 0.05F),
                             random.between(-1, 1)};
        rays[i] = {{at_m.x, height_m(at_m.x, at_m.y) + random.between(1, 10), at_m.y},
                   100.0F * glm::normalize(direction)};
    }
    std::array<std::size_t, 2> hits{};
    for (int turn = 0; turn < 2 * kPairs; ++turn) {
        const double start_ms = now_ms();
        const auto target = turn % 2 == 0 ? make_jolt_target(mesh) : std::make_unique<OurTarget>(mesh);
        const double built_ms = now_ms();
        hits[turn % 2] = target->cast(rays);
        fmt::print("{{\"build_ms\": {:.3f}, \"rays_ms\": {:.3f}}}\n", built_ms - start_ms,
                   now_ms() - built_ms);
    }
    if (std::max(hits[0], hits[1]) - std::min(hits[0], hits[1]) > kRays / 1000)
        throw std::runtime_error(fmt::format("Jolt has {} hits, and we have {}", hits[0], hits[1]));
}

void measure_load(const std::string& path) {
    const double start_ms = now_ms();
    const SceneFile scene = load_scene(path, 60);
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("{{\"load_ms\": {:.3f}, \"peak_memory_bytes\": {}}}", now_ms() - start_ms,
               1024 * usage.ru_maxrss);
}

}  // namespace
}  // namespace backstep::peers

int main(int argc, char** argv) {
    using namespace backstep;
    return runtime::run_program("levels", [&] {
        const std::string job = argc == 3 ? argv[1] : "";
        if (job != "write" && job != "mesh" && job != "load")
            throw UsageError("usage: levels write FOLDER | mesh MODEL | load SCENE");
        (job == "write"  ? peers::write_levels
         : job == "mesh" ? peers::measure_mesh
                         : peers::measure_load)(argv[2]);
        return 0;
    });
}
