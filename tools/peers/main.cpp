// Runs one scene in Backstep and in other engines, in turns, and prints their figures and the ratios.
#include <backstep/error.hpp>

#include <fmt/core.h>

#include "arena/arena.hpp"
#include "arena/state.hpp"
#include "engines.hpp"
#include "runtime/program/program.hpp"

namespace backstep::peers {
namespace {

using commands::Figures;

struct Peer {
    const char* name;
    std::unique_ptr<commands::Engine> (*make)(const physics::World& world);
    ShapeKind last_shape;  ///< It sits out a scene with a later one.
};
/// Targets are set against the first.
const std::vector<Peer> kPeers{{"Jolt", make_jolt, ShapeKind::height_field},
                               {"Bullet", make_bullet, ShapeKind::capsule}};

/// Zero: none.
struct Targets {
    double step = 0;
    double rollback = 0;
    double rollback_over_full = 0;
    double snapshot = 0;

    void add_to(runtime::CommandLine& command_line) {
        command_line.number("--step-target", "X", step, 0, 1e6, "Times as fast as Jolt's step");
        command_line.number("--rollback-target", "X", rollback, 0, 1e6, "Times as fast as Jolt's rollback");
        command_line.number("--overhead-target", "X", rollback_over_full, 0, 1e6,
                            "The most that a rollback may take, in full rollbacks");
        command_line.number("--snapshot-target", "X", snapshot, 0, 1e6,
                            "The most that a snapshot may take, in Jolt's");
    }
};

/// Returns the last kind of shape that a peer must take.
ShapeKind require_portable(const physics::World& world) {
    ShapeKind last = ShapeKind::box;
    // Bullet sits these out.
    if (world.joints().size() + world.characters().size() + world.vehicles().size() > 0)
        last = ShapeKind::hull;
    bool portable = true;
    world.joints().for_each([&](const physics::Joint& joint) {
        portable = portable && joint.type <= physics::JointType::ball && joint.motor_speed == 0 &&
                   !joint.servo && joint.spring_hz == 0;
    });
    world.properties().for_each([&](const physics::Properties& body) {
        last = std::max(last, body.shape);
        if (body.type == physics::BodyType::kinematic) last = std::max(last, ShapeKind::hull);
        portable = portable && !body.sensor;
    });
    if (!portable)
        throw UsageError("the peers take no sensors, and only hinges and ball joints without drives");
    return last;
}

void print_row(const char* name, const Figures& figures, const Figures& ours) {
    fmt::print("  {:<10}{:>10.3f}{:>7.2f}x", name, figures.step_ms, figures.step_ms / ours.step_ms);
    if (figures.snapshot_bytes == 0) {
        fmt::print("   no exact rollback\n");
        return;
    }
    fmt::print("{:>13.3f}{:>8.2f}x{:>10.3f}{:>13.0f}{:>9.0f}\n", figures.rollback_ms,
               figures.rollback_ms / ours.rollback_ms, figures.full_rollback_ms,
               static_cast<double>(figures.snapshot_bytes) / 1000,
               static_cast<double>(figures.compressed_bytes) / 1000);
}

void print_verdicts(const Targets& targets, const Figures& ours, const Figures& theirs) {
    const auto verdict = [](bool met, const char* what, double ratio, const char* bound, double target) {
        if (target == 0) return;
        fmt::print("  {:<7}{}: {:.2f}x (target: {} {}x)\n", met ? "met" : "MISSED", what, ratio, bound,
                   target);
    };
    const double step = theirs.step_ms / ours.step_ms;
    verdict(step >= targets.step, "speed of the step against Jolt", step, "at least", targets.step);
    const double rollback = theirs.rollback_ms / ours.rollback_ms;
    verdict(rollback >= targets.rollback, "speed of the rollback against Jolt", rollback, "at least",
            targets.rollback);
    const double overhead = ours.rollback_ms / ours.full_rollback_ms;
    verdict(overhead <= targets.rollback_over_full, "time of the rollback against a full one", overhead,
            "at most", targets.rollback_over_full);
    if (targets.snapshot == 0) return;
    const double raw = static_cast<double>(ours.snapshot_bytes) / static_cast<double>(theirs.snapshot_bytes);
    verdict(raw <= targets.snapshot, "size of the snapshot against Jolt", raw, "at most", targets.snapshot);
    const double compressed =
        static_cast<double>(ours.compressed_bytes) / static_cast<double>(theirs.compressed_bytes);
    verdict(compressed < 1, "the same, compressed", compressed, "under", 1);
}

int compare(std::span<char*> arguments) {
    const GameDefinition game = arena::definition();
    commands::BenchOptions options;
    Targets targets;
    runtime::CommandLine command_line("compare", "Measures a scene in Backstep, Jolt and Bullet, in turns.",
                                      {"compare pyramids --step-target 3"});
    options.add_to(command_line, game);
    targets.add_to(command_line);
    bool jolt_only = false;
    command_line.flag("--jolt-only", jolt_only, "Leave Bullet out");
    if (!command_line.parse(arguments)) return 0;
    if (options.bots != 0) throw UsageError("--bots: the peers have no players");
    if (options.threads != 1) throw UsageError("--threads: the peers are compared on one thread");

    commands::Benchmark benchmark(game, options);
    const physics::World& world = arena::ArenaState::of(benchmark.state()).world;
    const ShapeKind last_shape = require_portable(world);
    std::vector<std::unique_ptr<commands::Engine>> owned;
    std::vector<commands::Engine*> engines;
    for (const Peer& peer : kPeers) {
        if (last_shape <= peer.last_shape) engines.push_back(owned.emplace_back(peer.make(world)).get());
        if (jolt_only) break;
    }
    const std::vector<Figures> figures = benchmark.run(engines);
    if (figures.empty()) return 1;

    fmt::print("{:<12}{:>10}{:>21}{:>19}{:>13}{:>9}\n", options.setup.scene, "step ms", "rollback ms",
               "full ms", "snapshot KB", "zstd KB");
    print_row("Backstep", figures[0], figures[0]);
    for (std::size_t i = 0; i < engines.size(); ++i) print_row(kPeers[i].name, figures[i + 1], figures[0]);
    print_verdicts(targets, figures[0], figures[1]);
    return 0;
}

}  // namespace
}  // namespace backstep::peers

int main(int argc, char** argv) {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    return backstep::runtime::run_program("compare", [&] { return backstep::peers::compare(arguments); });
}
