#include "commands/offline_options.hpp"

#include <ctime>
#include <filesystem>
#include <limits>

#include "runtime/output/report_folder.hpp"
#include "runtime/program/build_identity.hpp"
#include "runtime/program/key_values.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"

namespace backstep::commands {

void OfflineOptions::add_to(runtime::CommandLine& command_line, const GameDefinition& game) {
    setup.warn = [](const std::string& line) { runtime::log_warning(line); };
    if (!game.scenes.empty()) {
        command_line.text("SCENE", "NAME|FILE", setup.scene, runtime::scene_help(game));
        command_line.require("SCENE");
    }
    command_line.number("--ticks", "N", ticks, 0, 1'000'000'000'000, "How many ticks to step");
    if (ticks == 0) command_line.require("--ticks");
    command_line.number("--tick-rate", "HZ", setup.tick_rate, kMinTickRate, kMaxTickRate,
                        "Ticks in a simulated second");
    command_line.number("--bots", "N", bots, 0, runtime::seats_of(game), "Bots that join on the first tick");
    command_line.number("--seed", "N", setup.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                        "Seed of the match and its bots");
    runtime::add_settings_option(command_line, game, setup);
    command_line.text("--report-dir", "DIR", report_dir, "Where the recording of a failed step goes");
    command_line.number("--threads", "N", threads, 1, runtime::kMaxThreads,
                        "Threads for the step; any number gives the same result");
}

std::string OfflineOptions::describe(const GameDefinition& game, const netcode::StepFailure& failure) const {
    return runtime::ReportFolder(report_dir, game.state_folder)
        .describe(failure, offline_info(game, setup), game.program);
}

RecordingInfo offline_info(const GameDefinition& game, const MatchSetup& setup) {
    return {game.make_game({})->identity(),
            setup.tick_rate,
            game.program,
            std::filesystem::path(setup.scene).stem().string(),
            runtime::build_identity(game),
            std::time(nullptr)};
}

}  // namespace backstep::commands
