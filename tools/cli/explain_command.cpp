#include "explain_command.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "arena/arena.hpp"
#include "base/error.hpp"
#include "netcode/desync_report.hpp"
#include "runtime/command_line.hpp"
#include "runtime/desync_text.hpp"

namespace backstep::cli {
namespace {

using netcode::Rerun;

netcode::Bytes read_report_file(const std::string& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw DecodeError(error.message());
    if (size > netcode::kMaxReportBytes) throw DecodeError("it is too large to be a desync report");
    netcode::Bytes bytes(size);
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        throw DecodeError(std::generic_category().message(errno));
    }
    return bytes;
}

const char* rerun_text(Rerun rerun) {
    switch (rerun) {
        case Rerun::gives_server:
            return "Running the tick again, from the last agreed state, gives the server's state.";
        case Rerun::gives_client:
            return "Running the tick again, from the last agreed state, gives the client's state.";
        case Rerun::gives_neither:
            return "Running the tick again, from the last agreed state, gives neither side's state.";
        case Rerun::no_agreed_state:
            return "The tick cannot be run again: the report has no agreed state before it.";
        case Rerun::other_simulation: break;
    }
    return "The tick cannot be run again: this build has another game or simulation revision.";
}

void print(const netcode::DesyncReport& report, Rerun rerun) {
    const netcode::Desync& desync = report.desync;
    fmt::print("Desync at tick {} of {} (revision {}), repaired in {:.0f} ms with a snapshot of {} bytes.\n",
               desync.tick, report.game.name, report.game.revision, to_ms(desync.repair_time),
               desync.snapshot_bytes);
    if (report.client_state.empty()) {
        fmt::print("The client no longer had tick {} to compare.\n", desync.compared_tick);
    } else if (desync.differences.empty()) {
        fmt::print("No field differs at tick {}.\n", desync.compared_tick);
    } else {
        fmt::print("At tick {}:\n", desync.compared_tick);
    }
    for (const FieldDifference& difference : desync.differences) {
        fmt::print("  {}\n", runtime::difference_text(difference));
    }
    if (desync.differences.size() == netcode::kMaxDifferences)
        fmt::print("  (the list ends here; more may differ)\n");
    fmt::print("{}\n", rerun_text(rerun));
}

}  // namespace

int explain_command(std::span<char*> arguments) {
    std::string path;
    runtime::CommandLine command_line(
        "backstep explain", "Names the tick, objects and fields of a desync, and runs that tick again.",
        {"backstep explain ~/.local/state/backstep/reports/20270104-201500-4711-tick912.desync"});
    command_line.text("report", "REPORT", path, "A file that a client wrote when it was repaired");
    command_line.require("report");
    if (!command_line.parse(arguments)) return 0;

    try {
        const netcode::DesyncReport report = netcode::decode_desync_report(read_report_file(path));
        print(report, netcode::rerun(report, *arena::make_game()));
    } catch (const DecodeError& error) {
        throw UsageError(fmt::format("cannot read {}: {}", path, error.what()));
    }
    return 0;
}

}  // namespace backstep::cli
