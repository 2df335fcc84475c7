#include <backstep/error.hpp>

#include <fmt/core.h>

#include <chrono>

#include "base/hash.hpp"
#include "commands/commands.hpp"
#include "commands/named_view.hpp"
#include "commands/offline_options.hpp"
#include "commands/trace.hpp"
#include "runtime/output/hash_log.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"

namespace backstep::commands {
namespace {

struct RunOptions : OfflineOptions {
    std::string trace_path;
    Tick trace_every = 1;
    std::string hash_log_path;
};

bool parse(const GameDefinition& game, std::span<char*> arguments, RunOptions& options) {
    const std::string example = "run " + example_scene(game);
    GameCommandLine command_line(game, "run",
                                 "Steps a match as fast as possible, and prints a summary as JSON.",
                                 {example + "--ticks 600 --trace run.csv --trace-every 10",
                                  example + "--ticks 3600 --bots 4 --hash-log run.hashes"});
    options.add_to(command_line, game);
    command_line.text("--trace", "FILE", options.trace_path, "Write the dynamic bodies' motion as CSV");
    command_line.number("--trace-every", "N", options.trace_every, 1, 1'000'000'000'000,
                        "Trace ticks 0, N, 2N and so on");
    command_line.text("--hash-log", "FILE", options.hash_log_path, "Write the hash of every tick");
    if (!command_line.parse(arguments)) return false;
    if (options.trace_every != 1 && options.trace_path.empty())
        throw UsageError("--trace-every needs --trace");
    if (!options.trace_path.empty() && !game.make_viewer)
        throw UsageError("--trace needs a game with a scene view");
    runtime::protect_scene(game, "the scene", options.setup.scene);
    return true;
}

/// Plays the match again. Keeping each tick for the sake of a failure would slow every run.
std::unique_ptr<GameState> state_at(const GameDefinition& game, const RunOptions& options, Tick tick) {
    std::unique_ptr<GameState> state = game.load_match(options.setup);
    const std::unique_ptr<Game> rules = game.make_game({options.threads});
    runtime::OfflinePlayers bots(game, options.bots, options.setup.seed);
    for (std::vector<Effect> effects; tick > 0; --tick, effects.clear())
        rules->step(*state, bots.next_inputs(*state), effects);
    return state;
}

}  // namespace

int run_command(const GameDefinition& game, std::span<char*> arguments) {
    RunOptions options;
    if (!parse(game, arguments, options)) return 0;
    runtime::OutputFile trace({"--trace", options.trace_path});
    runtime::OutputFile hash_log({"--hash-log", options.hash_log_path, runtime::OutputFile::Mode::log});
    const std::unique_ptr<GameState> state = game.load_match(options.setup);
    const std::unique_ptr<Game> rules = game.make_game({options.threads});
    runtime::OfflinePlayers bots(game, options.bots, options.setup.seed);
    NamedView view(game);
    Tick ticks = 0;
    std::optional<Tick> sleep_tick;
    const auto record = [&] {
        if (trace.wanted() && ticks % options.trace_every == 0)
            trace.write(trace_rows(ticks, view.of(*state), *view.viewer(), *state));
        if (hash_log.wanted()) runtime::write_hash_line(hash_log, ticks, state->hash());
        const auto awake = [](const BodyView& body) { return body.dynamic && !body.asleep; };
        if (ticks > 0 && !sleep_tick && game.make_viewer &&
            std::ranges::none_of(view.of(*state).bodies, awake))
            sleep_tick = ticks;
    };
    trace.write(kTraceHeader);
    record();

    std::chrono::duration<double, std::milli> stepping{};
    std::vector<Effect> effects;
    bool invalid = false;
    const auto failed = [&] { return !trace.failure().empty() || !hash_log.failure().empty(); };
    while (ticks < options.ticks && !runtime::stop_requested() && !failed()) {
        const TickInputs inputs = bots.next_inputs(*state);
        effects.clear();
        const auto start = std::chrono::steady_clock::now();
        try {
            rules->step(*state, inputs, effects);
        } catch (const std::exception& error) {
            const std::string problem = std::string("the step threw: ") + error.what();
            throw std::runtime_error(
                options.describe(game, {ticks + 1, problem, *state_at(game, options, ticks), inputs}));
        }
        stepping += std::chrono::steady_clock::now() - start;
        ++ticks;
        if (const std::string news = rules->take_warning(*state); !news.empty()) runtime::log_warning(news);
        if (const std::string problem = invalid ? "" : netcode::find_invalid_state(*state, nullptr);
            !problem.empty()) {
            invalid = true;
            runtime::log_warning(
                options.describe(game, {ticks, problem, *state_at(game, options, ticks - 1), inputs}));
        }
        record();
    }
    if (ticks < options.ticks) {
        hash_log.close();
        throw std::runtime_error(
            fmt::format("interrupted at tick {} of {}{}", ticks, options.ticks,
                        trace.wanted() ? "; the trace so far is " + trace.keep_partial() : ""));
    }
    runtime::finish_each({[&] { trace.close(); }, [&] { hash_log.close(); }});

    std::string more;
    if (game.summarize) {
        for (const auto& [key, json] : game.summarize(*state)) more += fmt::format(", \"{}\": {}", key, json);
    }
    fmt::print("{{\"ticks\": {}, \"hash\": \"{}\", \"sleep_tick\": {}, \"step_ms\": {:.6f}{}}}\n", ticks,
               hash_text(state->hash()), sleep_tick ? std::to_string(*sleep_tick) : "null",
               stepping.count() / static_cast<double>(std::max<Tick>(ticks, 1)), more);
    return 0;
}

}  // namespace backstep::commands
