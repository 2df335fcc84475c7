#include <fmt/core.h>

#include "commands/benchmark.hpp"
#include "commands/commands.hpp"
#include "runtime/platform/process.hpp"

namespace backstep::commands {
namespace {

void print_json(const Figures& figures) {
    fmt::print(
        "{{\"step_ms\": {:.6f}, \"save_ms\": {:.6f}, \"restore_ms\": {:.6f}, \"rollback_ms\": {:.6f}, "
        "\"full_rollback_ms\": {:.6f}, \"snapshot_bytes\": {}, \"compressed_bytes\": {}, "
        "\"peak_memory_bytes\": {}}}\n",
        figures.step_ms, figures.save_ms, figures.restore_ms, figures.rollback_ms, figures.full_rollback_ms,
        figures.snapshot_bytes, figures.compressed_bytes, runtime::peak_memory_bytes());
}

void print_text(const Figures& figures, Benchmark& benchmark) {
    const auto print_time = [](const char* what, double ms, const std::string& note) {
        fmt::print("{:<14}{:>10.4f} ms{}\n", what, ms, note);
    };
    print_time("step", figures.step_ms, fmt::format("  {} bodies", benchmark.body_count()));
    print_time("save", figures.save_ms, "");
    print_time("restore", figures.restore_ms, "");
    print_time("rollback", figures.rollback_ms,
               fmt::format("  {} ticks, after a push to {}", kRollbackTicks, benchmark.pushed()));
    print_time("full rollback", figures.full_rollback_ms, "  the same, reusing nothing");
    fmt::print("{:<14}{:>10} bytes, {} compressed\n", "snapshot", figures.snapshot_bytes,
               figures.compressed_bytes);
    fmt::print("{:<14}{:>10.1f} MB\n", "peak memory",
               static_cast<double>(runtime::peak_memory_bytes()) / 1e6);
}

}  // namespace

int bench_command(const GameDefinition& game, std::span<char*> arguments) {
    BenchOptions options;
    bool json = false;
    const std::string example = "bench " + example_scene(game);
    GameCommandLine command_line(
        game, "bench", "Times the step, the save, the restore and the rollback.",
        {example + "--bots 4", example + "--warm-up 120 --ticks 120 --rollbacks 3 --json"});
    options.add_to(command_line, game);
    command_line.flag("--json", json, "Print the figures as one JSON object");
    if (!command_line.parse(arguments)) return 0;

    Benchmark benchmark(game, options);
    const std::vector<Figures> figures = benchmark.run();
    if (figures.empty()) throw std::runtime_error("interrupted before anything was measured");
    if (json) {
        print_json(figures[0]);
    } else {
        print_text(figures[0], benchmark);
    }
    return 0;
}

}  // namespace backstep::commands
