// Writes the levels of the benchmarks, and measures what is no step: building a mesh, rays, and loading.
#include <backstep/error.hpp>
#include <backstep/scene_file.hpp>

#include <fmt/core.h>
#include <sys/resource.h>

#include <ctime>

#include "engines.hpp"
#include "level_files.hpp"
#include "runtime/program/program.hpp"

namespace backstep::peers {
namespace {

constexpr int kPairs = 5;
constexpr std::size_t kRays = 200'000;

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
