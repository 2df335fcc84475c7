#include "synctest_command.hpp"

#include <fmt/core.h>

#include "arena/offline_match.hpp"
#include "arena/sync_test.hpp"
#include "base/hash.hpp"
#include "offline_options.hpp"
#include "runtime/stop_signal.hpp"

namespace backstep::cli {
namespace {

constexpr int kMaxDepth = 240;

void print_failure(const arena::SyncFailure& failure) {
    fmt::print("FAILED: tick {} differs from the straight run when it is run again {} hints\n", failure.tick,
               failure.with_hints ? "with" : "without");
    if (failure.differences.empty()) fmt::print("  the states are equal, but the effects are not\n");
    for (const FieldDifference& difference : failure.differences) {
        fmt::print("  {}, {}: {:.9g} instead of {:.9g}\n", difference.name.object, difference.name.field,
                   difference.ours.number, difference.theirs.number);
    }
}

}  // namespace

int synctest_command(std::span<char*> arguments) {
    OfflineOptions options;
    int depth = 8;
    runtime::CommandLine command_line(
        "backstep synctest",
        "Rolls back on every tick, with wrong guesses in between, and compares with a straight run.",
        {"backstep synctest arena --ticks 600 --bots 4",
         "backstep synctest my-scene.toml --ticks 300 --depth 20"});
    options.add_to(command_line);
    command_line.number("--depth", "D", depth, 1, kMaxDepth, "How many ticks each rollback goes back");
    if (!command_line.parse(arguments)) return 0;

    arena::SyncTest test([&] { return arena::make_game(options.threads); }, *arena::load_match(options.setup),
                         depth, options.setup.seed);
    arena::Bots bots(options.bots, options.setup.seed);
    Tick tick = 0;
    for (; tick < options.ticks && !runtime::stop_requested(); ++tick) {
        if (const auto failure = test.advance(bots.next_inputs(test.state()))) {
            print_failure(*failure);
            return 1;
        }
    }
    fmt::print(
        "{}: {} ticks at depth {}, {} mispredictions, {} re-run ticks equal to the straight run, hash {}\n",
        tick == options.ticks ? "passed" : "interrupted", tick, depth, test.mispredictions(),
        test.compared_ticks(), hash_text(test.state().hash()));
    return 0;
}

}  // namespace backstep::cli
