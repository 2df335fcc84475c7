#include <backstep/error.hpp>

#include <fmt/core.h>

#include <limits>

#include "commands/commands.hpp"
#include "commands/isolation/step_process.hpp"
#include "commands/offline_options.hpp"
#include "netcode/desync/player_names.hpp"
#include "netcode/recording/recorder.hpp"
#include "runtime/output/desync_text.hpp"
#include "runtime/output/report_folder.hpp"
#include "runtime/output/summaries.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/files.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/build_identity.hpp"
#include "runtime/program/key_values.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"

namespace backstep::commands {
namespace {

constexpr Micros kProgressInterval = 2 * kSecond;

netcode::LinkProfile profile_named(const std::string& name) {
    if (name == "lan") return netcode::kLan;
    if (name == "wan") return netcode::kWan;
    if (name == "bad") return netcode::kBad;
    throw UsageError("--profile takes lan, wan or bad, not '" + name + "'");
}

/// As a shell takes it.
std::string repeated(const std::string& option, std::span<const std::string> values) {
    std::string words;
    for (const std::string& value : values) {
        if (!value.empty()) words += ' ' + option + ' ' + runtime::shell_word(value);
    }
    return words;
}

/// The seconds that the server still has.
netcode::Bytes record(const GameDefinition& game, const RecordingInfo& info,
                      const netcode::History& history) {
    Tick tick = history.tick();
    while (tick > history.oldest_tick() && history.has_state(tick - 1)) --tick;
    netcode::Recorder recorder(info, game.make_viewer ? game.make_viewer() : nullptr, tick,
                               history.state(tick));
    while (++tick <= history.tick())
        recorder.add_tick(history.frame(tick).inputs, history.state(tick), history.hash(tick));
    recorder.finish(history.state(history.tick()));
    return netcode::ChunkSealer().seal(recorder.drafts());
}

/// Gives each client a process of its own.
class Clients {
public:
    Clients(const GameDefinition& game, std::uint64_t seed, std::string program)
        : game_(game), seed_(seed), program_(std::move(program)) {}

    std::unique_ptr<Game> make_game() {
        std::erase_if(processes_, [](const auto& process) { return process.use_count() == 1; });
        processes_.push_back(StepProcess::start(game_, seed_ = hash_chain(seed_, 1), program_));
        return processes_.back()->make_game({}, true);
    }
    std::unique_ptr<Controller> make_bot(std::uint64_t seed) { return processes_.back()->make_bot(seed); }

    void sign(netcode::DesyncReport& report) const {
        const bool other_maths = std::ranges::any_of(
            processes_, [](const auto& process) { return !process->maths_function().empty(); });
        report.client_build = (other_maths ? "another C library's maths; " : "") + processes_.back()->build();
        report.client_program = processes_.back()->executable();
        report.server_build = runtime::build_identity(game_);
    }

private:
    const GameDefinition& game_;
    std::uint64_t seed_;
    std::string program_;
    std::vector<std::shared_ptr<StepProcess>> processes_;
};

struct Files {
    std::string report;
    std::string recording;
};

/// Saves what there is of a failure, and adds that to its text.
Files save(const GameDefinition& game, const RecordingInfo& info, const netcode::Bytes& recording,
           const std::string& report_dir, netcode::SoakResult& result) {
    runtime::ReportFolder folder(report_dir, game.state_folder);
    Files files;
    if (result.step_failure) {
        result.failure = folder.describe(*result.step_failure, info, game.program, &files.recording);
        return files;
    }
    try {
        if (result.report) {
            netcode::name_players(*result.report);
            result.failure += ": " + runtime::findings(*result.report);
            files.report = folder.write(*result.report);
            result.failure +=
                "; for the cause: " + game.program + " explain " + runtime::shell_word(files.report);
        }
        if (!recording.empty()) files.recording = folder.write_recording(recording, result.ticks);
    } catch (const std::runtime_error& error) {
        runtime::log_warning(std::string("a file was not saved: ") + error.what());
    }
    return files;
}

}  // namespace

int soak_command(const GameDefinition& game, std::span<char*> arguments) {
    netcode::SoakSetup setup;
    double minutes = 1;
    std::string profile = "wan";
    std::vector<std::string> scenes{game.scenes.empty() ? "" : game.scenes.front()};
    std::vector<std::string> settings;
    bool calm = false;
    std::string against;
    std::string report_dir;
    setup.seats = runtime::seats_of(game);
    setup.clients = std::min(setup.clients, setup.seats);
    GameCommandLine command_line(
        game, "soak",
        "Plays a match on a virtual clock and a seeded, faulty network, checks it, and prints a summary as "
        "JSON.",
        {"soak --seed 7", "soak --seed 7 --clients 8 --minutes 60 --profile bad"});
    command_line.number("--seed", "N", setup.seed, 0, std::numeric_limits<std::uint64_t>::max(),
                        "One seed gives one run, bit for bit");
    command_line.number("--clients", "N", setup.clients, 1, setup.seats, "How many play");
    command_line.number("--minutes", "M", minutes, 0.01, 100'000, "Of virtual time");
    command_line.number("--tick-rate", "HZ", setup.tick_rate, kMinTickRate, kMaxTickRate,
                        "Ticks in a virtual second");
    command_line.text("--profile", "NAME", profile, "The network: lan, wan or bad");
    if (!game.scenes.empty())
        command_line.texts("--scene", "NAME|FILE", scenes,
                           runtime::scene_help(game) + "; several take turns");
    command_line.texts("--set", "KEY=VALUE", settings, runtime::settings_help(game));
    command_line.flag("--calm", calm,
                      "No incidents, and no commands of the soak's own: for measuring a profile");
    command_line.text("--against", "FILE", against, "Run the clients in this program from another build");
    command_line.text("--report-dir", "DIR", report_dir, "Where a failure's report and recording go");
    if (!command_line.parse(arguments)) return 0;

    setup.link = profile_named(profile);
    setup.duration = static_cast<Micros>(minutes * 60 * kSecond);
    setup.incidents = !calm;
    MatchSetup match{
        .tick_rate = setup.tick_rate, .seed = setup.seed, .settings = runtime::settings_from(game, settings)};
    setup.rules = game.server;
    setup.load_match = [&](netcode::MatchNumber number) {
        match.scene = scenes[(number - 1) % scenes.size()];
        return game.load_match(match);
    };
    // Backwards, so that a bad one is found now.
    std::unique_ptr<GameState> initial;
    for (auto number = static_cast<netcode::MatchNumber>(scenes.size()); number > 0; --number)
        initial = setup.load_match(number);
    setup.initial_state = initial.get();
    if (!against.empty()) StepProcess::start(game, 0, against);  // a wrong one is no failure of the game
    Clients clients(game, setup.seed, against);
    setup.make_server_game = [&] { return game.make_game({}); };
    setup.make_game = [&] { return clients.make_game(); };
    setup.make_player = [&](std::uint64_t seed) { return clients.make_bot(seed); };
    netcode::Bytes recording;
    setup.on_trouble = [&](const netcode::History& history) {
        try {
            recording = record(game, offline_info(game, match), history);
        } catch (const std::exception& error) {
            runtime::log_warning(error.what());
        }
    };
    std::string interruption;
    setup.progress = [&, next = runtime::clock_now() + kProgressInterval](Micros played) mutable {
        if (runtime::clock_now() >= next) {
            next = runtime::clock_now() + kProgressInterval;
            runtime::log_info(
                fmt::format("seed {}: {} of {} s", setup.seed, played / kSecond, setup.duration / kSecond));
        }
        if (runtime::stop_requested())
            interruption =
                fmt::format("interrupted after {} of {} s", played / kSecond, setup.duration / kSecond);
        return interruption.empty();
    };

    netcode::SoakResult result = netcode::soak(setup);
    if (result.report) clients.sign(*result.report);
    const Files files = save(game, offline_info(game, match), recording, report_dir, result);
    if (result.failure.empty()) result.failure = interruption;
    fmt::print("{}", runtime::to_json(setup.seed, result, files.report, files.recording));
    if (result.failure.empty()) return 0;
    if (result.failure == interruption) throw std::runtime_error(interruption);
    throw std::runtime_error(fmt::format(
        "{}; to see it again: {} soak --seed {} --clients {} --minutes {} --profile {} --tick-rate {}{}{}{}",
        result.failure, game.program, setup.seed, setup.clients, minutes, profile, setup.tick_rate,
        repeated("--scene", scenes) + repeated("--set", settings), calm ? " --calm" : "",
        against.empty() ? "" : " --against " + runtime::shell_word(against)));
}

}  // namespace backstep::commands
