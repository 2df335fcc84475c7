#include <fmt/core.h>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/isolation/step_process.hpp"
#include "commands/offline_options.hpp"
#include "netcode/simulator/sync_test.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/program.hpp"

namespace backstep::commands {
namespace {

constexpr int kMaxDepth = 240;
constexpr Tick kDefaultTicks = 1200;
constexpr int kDefaultBots = 4;
constexpr Tick kJoinerTicks = 100;

/// For a run that was meant to compute as another machine does.
netcode::Diagnosis judge_arithmetic(const netcode::SyncFailure& failure, const std::string& maths_function,
                                    bool other_build) {
    using netcode::Cause;
    if (!maths_function.empty()) {
        return {.cause = Cause::arithmetic,
                .advice = fmt::format(
                    "The step calls {}, whose last bit differs between C libraries. Use <backstep/math.hpp>.",
                    maths_function)};
    }
    if (other_build && !netcode::look_like_rounding(failure.differences)) {
        return {.remaining = {Cause::other_rules, Cause::arithmetic},
                .advice = "If both are built from the same source, it is the second."};
    }
    const Cause cause = other_build ? Cause::arithmetic : Cause::hidden_state;
    return {.cause = cause, .advice = netcode::advice_for(cause)};
}

void print_failure(const netcode::SyncFailure& failure, const netcode::Diagnosis& diagnosis) {
    if (failure.snapshot_fault.empty()) {
        fmt::print("FAILED: tick {} differs from the straight run {}\n", failure.tick, failure.run);
        if (failure.differences.empty())
            fmt::print("  no listed field differs, but the hash or the effects do\n");
    } else {
        fmt::print("FAILED: nobody could join at tick {}, whose state does not survive a snapshot: {}\n",
                   failure.tick, failure.snapshot_fault);
    }
    for (const FieldDifference& difference : failure.differences) {
        fmt::print("  {}, {}: {:.9g} instead of {:.9g}\n", difference.name.object, difference.name.field,
                   difference.ours.number, difference.theirs.number);
    }
    if (failure.snapshot_fault.empty())
        fmt::print("Verdict: {}.\n  {}\n", netcode::verdict_text(diagnosis), diagnosis.advice);
}

}  // namespace

int synctest_command(const GameDefinition& game, std::span<char*> arguments) {
    OfflineOptions options;
    options.ticks = kDefaultTicks;
    options.bots = std::min(kDefaultBots, runtime::seats_of(game));
    int depth = 8;
    std::string against;
    const std::string example = "synctest " + example_scene(game);
    GameCommandLine command_line(
        game, "synctest",
        "Rolls back on every tick in fresh processes, with wrong guesses in between, and compares with a "
        "straight run.",
        {example + "--ticks 600 --bots 2", example + "--depth 20 --against other-build/" + game.program});
    options.add_to(command_line, game);
    command_line.number("--depth", "D", depth, 1, kMaxDepth, "How many ticks each rollback goes back");
    command_line.text("--against", "FILE", against, "Also compare with this program from another build");
    if (!command_line.parse(arguments)) return 0;

    std::uint64_t processes = 0;
    const auto start = [&](const std::string& program = {}) {
        return StepProcess::start(game, hash_chain(options.setup.seed, ++processes), program);
    };
    const std::unique_ptr<GameState> initial = game.load_match(options.setup);
    const std::shared_ptr<StepProcess> player = start();
    const std::shared_ptr<StepProcess> foreigner = start();
    const GameOptions chosen{options.threads};
    netcode::SyncTest test([&] { return player->make_game(chosen); }, *initial, depth, options.setup.seed,
                           game.make_game(chosen));
    test.add({"in a process that has just joined", [&] { return start()->make_game(); }, kJoinerTicks});
    test.add({"with another C library's maths", [&] { return foreigner->make_game({}, true); }, 0, false});
    const std::shared_ptr<StepProcess> other = against.empty() ? nullptr : start(against);
    const std::string in_other = "in " + clean_text(against);
    if (other) test.add({in_other, [&] { return other->make_game(); }, 0, false});

    runtime::OfflinePlayers bots(game, options.bots, options.setup.seed);
    Tick tick = 0;
    std::int64_t presses = 0;
    try {
        for (; tick < options.ticks && !runtime::stop_requested(); ++tick) {
            const TickInputs inputs = bots.next_inputs(test.state());
            for (const Input& input : inputs.players) presses += std::popcount(input.pressed);
            const std::optional<netcode::SyncFailure> failure = test.advance(inputs);
            if (!failure) continue;
            const bool other_build = failure->run == in_other;
            print_failure(
                *failure,
                failure->cause == netcode::Cause::unknown
                    ? judge_arithmetic(*failure, other_build ? "" : foreigner->maths_function(), other_build)
                    : netcode::Diagnosis{.cause = failure->cause,
                                         .advice = netcode::advice_for(failure->cause)});
            return 1;
        }
    } catch (const netcode::StepError& error) {
        fmt::print("FAILED: {}\n", options.describe(game, error.failure));
        return 1;
    }
    fmt::print(
        "{}: {} ticks at depth {}, {}, {} mispredictions, {} re-run ticks in {} fresh processes equal to the "
        "straight run, hash {}\n",
        tick == options.ticks ? "passed" : "interrupted", tick, depth,
        options.bots == 0 ? "with nobody playing"
                          : fmt::format("{} playing with {} presses", options.bots, presses),
        test.mispredictions(), test.compared_ticks(), processes, hash_text(test.state().hash()));
    if (tick < options.ticks)
        throw std::runtime_error(fmt::format("interrupted at tick {} of {}", tick, options.ticks));
    return 0;
}

}  // namespace backstep::commands
