#include <fmt/core.h>

#include <filesystem>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "commands/isolation/experiments.hpp"
#include "netcode/desync/diagnosis.hpp"
#include "netcode/desync/report_assets.hpp"
#include "netcode/desync/tick_news.hpp"
#include "runtime/output/asset_cache.hpp"
#include "runtime/output/desync_text.hpp"
#include "runtime/output/report_folder.hpp"
#include "runtime/program/build_identity.hpp"

namespace backstep::commands {
namespace {

constexpr int kMaxSiblings = 8;

void print_differences(const netcode::DesyncReport& report, const netcode::Diagnosis& diagnosis) {
    const netcode::Desync& desync = report.desync;
    if (!diagnosis.first_differences.empty()) {
        fmt::print("At tick {}, with the server's state worked out again:\n", desync.tick);
        runtime::print_differences(diagnosis.first_differences);
    }
    if (report.client_state.empty()) {
        fmt::print("The client no longer had tick {} to compare.\n", desync.compared_tick);
    } else if (desync.differences.empty()) {
        fmt::print("No field differs at tick {}.\n", desync.compared_tick);
    } else {
        fmt::print("At tick {}:\n", desync.compared_tick);
    }
    runtime::print_differences(desync.differences);
}

void print_builds(const netcode::DesyncReport& report, const std::string& ours) {
    const auto known = [](const std::string& build) { return build.empty() ? "not recorded" : build; };
    if (report.client_build == ours && report.server_build == ours) {
        fmt::print("The client, the server and this program have the same build:\n  {}\n", ours);
    } else {
        fmt::print("Builds:\n  client: {}\n  server: {}\n  here:   {}\n", known(report.client_build),
                   known(report.server_build), ours);
    }
}

void print(const GameDefinition& game, const netcode::DesyncReport& report,
           const netcode::Diagnosis& diagnosis) {
    const netcode::Desync& desync = report.desync;
    fmt::print("Desync at tick {} of {} (revision {}), repaired in {:.0f} ms with a snapshot of {} bytes.\n",
               desync.tick, report.game.name, report.game.revision, to_ms(desync.repair_time),
               desync.snapshot_bytes);
    print_differences(report, diagnosis);
    const std::vector<std::string> news = netcode::describe_news(report.inputs, report.roster, game.describe);
    if (!news.empty()) fmt::print("On tick {}:\n", desync.tick);
    for (const std::string& line : news) fmt::print("  {}\n", line);
    print_builds(report, runtime::build_identity(game));
    fmt::print("Evidence:\n");
    for (const std::string& sentence : diagnosis.evidence) fmt::print("  {}\n", sentence);
    fmt::print("Verdict: {}.\n  {}\n", netcode::verdict_text(diagnosis), diagnosis.advice);
}

netcode::Diagnosis investigate(const GameDefinition& game, const netcode::DesyncReport& report) {
    return netcode::diagnose(report, *game.make_game({}),
                             {game.program, runtime::build_identity(game), runtime::executable_hash(),
                              run_experiments(game, report)});
}

void consult_siblings(const GameDefinition& game, const std::string& path,
                      const netcode::DesyncReport& report, netcode::Diagnosis& diagnosis) {
    int consulted = 0;
    for (const std::string& sibling : runtime::sibling_reports(path)) {
        if (diagnosis.cause != netcode::Cause::unknown || ++consulted > kMaxSiblings) return;
        try {
            const netcode::DesyncReport other = runtime::read_report(sibling);
            netcode::settle_by(other, investigate(game, other),
                               clean_text(std::filesystem::path(sibling).filename().string()), report,
                               diagnosis);
        } catch (const UsageError&) {
            continue;  // a damaged neighbour is no reason to fail
        }
    }
}

}  // namespace

int explain_command(const GameDefinition& game, std::span<char*> arguments) {
    std::string path;
    std::string cache_dir;
    MatchSetup level;
    GameCommandLine command_line(
        game, "explain",
        "Names the tick, objects and fields of a desync, runs that tick again, and gives the likely cause.",
        {"explain reports/20270104-201500-4711-tick912.desync"});
    command_line.text("report", "REPORT", path, "A file that a client wrote when it was repaired");
    command_line.require("report");
    command_line.text("--scene", "NAME|FILE", level.scene,
                      "The match's scene, if its level is not in the cache");
    command_line.text("--cache-dir", "DIR", cache_dir, "As the client's");
    if (!command_line.parse(arguments)) return 0;

    const netcode::DesyncReport report = runtime::read_report(path);
    const std::unique_ptr<GameState> scene = level.scene.empty() ? nullptr : game.load_match(level);
    const runtime::AssetCache cache(cache_dir, game.state_folder);
    const netcode::HeldAssets held(report, [&](const AssetId& id) { return cache.unpacked(id); });
    netcode::Diagnosis diagnosis = investigate(game, report);
    consult_siblings(game, path, report, diagnosis);
    print(game, report, diagnosis);
    return 0;
}

}  // namespace backstep::commands
