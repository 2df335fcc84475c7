#include "runtime/output/report_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "runtime/output/output_file.hpp"
#include "runtime/output/recording_file.hpp"
#include "runtime/platform/process.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/log.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

/// The names that `write` gives.
constexpr const char* kReportNames = R"(\d{8}-\d{6}.*-tick.*\d\.(desync|replay))";

std::string default_folder(const std::string& state_folder) {
    std::string folder = open_state_folder(state_folder, "reports");
    if (!folder.empty()) return folder;
    make_private_folders("desync-reports");
    return "desync-reports";
}

void prune(const fs::path& folder) {
    std::error_code error;
    std::size_t count = 0;
    std::uintmax_t bytes = 0;
    int removed = 0;
    for (const DatedFile& report : newest_files(folder, kReportNames)) {
        bytes += report.bytes;
        if (++count > ReportFolder::kKeptReports || bytes > ReportFolder::kKeptBytes)
            removed += fs::remove(report.path, error) ? 1 : 0;
    }
    if (removed > 0)
        log_info(fmt::format("old desync reports removed from {}: {}", folder.string(), removed));
}

}  // namespace

std::string ReportFolder::write(const netcode::DesyncReport& report) {
    return reports_ < kMaxReports ? write(encode(report), report.desync.tick, "desync") : "";
}

std::string ReportFolder::write_recording(const netcode::Bytes& recording, Tick tick) {
    return write(recording, tick, "replay");
}

std::string ReportFolder::describe(const netcode::StepFailure& failure, const RecordingInfo& info,
                                   const std::string& program, std::string* path) {
    const std::string line = failure.text(info.game.held_bytes);
    try {
        const std::string written = write_recording(netcode::failure_recording(info, failure), failure.tick);
        if (path != nullptr) *path = written;
        return written.empty() ? line
                               : fmt::format("{}; to run it again, also in a debugger: {} replay verify {}",
                                             line, program, shell_word(written));
    } catch (const std::exception& error) {
        return line + "; it was not saved: " + error.what();
    }
}

std::string ReportFolder::write(const netcode::Bytes& bytes, Tick tick, const char* extension) {
    if (reports_ >= kMaxReports || bytes.size() > kMaxBytes - bytes_) return {};
    ++reports_;
    bytes_ += bytes.size();

    const fs::path folder = fs::absolute(path_.empty() ? default_folder(state_folder_) : path_) / "";
    OutputFile file({"--report-dir", folder.string(), OutputFile::Mode::archive,
                     fmt::format("-{}-tick{}.{}", process_id(), tick, extension)});
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    try {
        file.close();
    } catch (const std::runtime_error&) {
        file.remove();  // part of a report is of no use
        throw;
    }
    if (path_.empty()) prune(folder);
    return fs::canonical(file.path()).string();
}

std::vector<std::string> sibling_reports(const std::string& path) {
    const auto process_of = [](const std::string& name) {
        const std::size_t end = name.rfind("-tick");
        if (end == std::string::npos || !name.ends_with(".desync")) return std::string();
        const std::string stem = name.substr(0, end);
        return stem.substr(stem.rfind('-') + 1);
    };
    const fs::path own = fs::absolute(path);
    const std::string process = process_of(own.filename().string());
    std::vector<std::string> found;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(own.parent_path(), error)) {
        const fs::path name = entry.path().filename();
        if (!process.empty() && name != own.filename() && process_of(name.string()) == process)
            found.push_back(entry.path().string());
    }
    std::ranges::sort(found);
    return found;
}

netcode::DesyncReport read_report(const std::string& path) {
    try {
        const netcode::ByteSource source = file_source(path);
        if (source.size > netcode::kMaxReportBytes)
            throw DecodeError("it is too large to be a desync report");
        netcode::Bytes bytes(source.size);
        source.read(0, bytes);
        return netcode::decode_desync_report(bytes);
    } catch (const DecodeError& error) {
        throw UsageError("cannot read " + path + ": " + error.what());
    }
}

}  // namespace backstep::runtime
