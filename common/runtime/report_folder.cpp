#include "runtime/report_folder.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "runtime/output_file.hpp"

namespace backstep::runtime {
namespace {

std::string default_folder() {
    const char* state = std::getenv("XDG_STATE_HOME");
    if (state != nullptr && state[0] == '/') return std::string(state) + "/backstep/reports";
    const char* home = std::getenv("HOME");
    return home != nullptr ? std::string(home) + "/.local/state/backstep/reports" : "desync-reports";
}

}  // namespace

ReportFolder::ReportFolder(std::string path) : path_(path.empty() ? default_folder() : std::move(path)) {}

std::string ReportFolder::write(const netcode::DesyncReport& report) {
    if (reports_ >= kMaxReports || bytes_ >= kMaxBytes) return {};
    const netcode::Bytes bytes = encode(report);
    ++reports_;
    bytes_ += bytes.size();

    std::filesystem::create_directories(path_);
    const std::string name = fmt::format("{:%Y%m%d-%H%M%S}-{}-tick{}.desync",
                                         fmt::localtime(std::time(nullptr)), getpid(), report.desync.tick);
    std::string path = std::filesystem::absolute(std::filesystem::path(path_) / name).lexically_normal();
    OutputFile file(path);
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    file.close();
    return path;
}

}  // namespace backstep::runtime
