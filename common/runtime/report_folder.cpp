#include "runtime/report_folder.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <filesystem>

#include "runtime/output_file.hpp"
#include "runtime/recording_file.hpp"
#include "runtime/state_folder.hpp"

namespace backstep::runtime {
namespace {

std::string default_folder() {
    const std::string state = state_folder();
    return state.empty() ? "desync-reports" : state + "/reports";
}

}  // namespace

ReportFolder::ReportFolder(std::string path) : path_(path.empty() ? default_folder() : std::move(path)) {}

std::string ReportFolder::write(const netcode::DesyncReport& report) {
    if (reports_ >= kMaxReports) return {};
    const netcode::Bytes bytes = encode(report);
    if (bytes.size() > kMaxBytes - bytes_) return {};
    ++reports_;
    bytes_ += bytes.size();

    std::filesystem::create_directories(path_);
    const std::string name = fmt::format("{:%Y%m%d-%H%M%S}-{}-tick{}.desync",
                                         fmt::localtime(std::time(nullptr)), getpid(), report.desync.tick);
    std::string path = std::filesystem::absolute(std::filesystem::path(path_) / name).lexically_normal();
    OutputFile file(path);
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    try {
        file.close();
    } catch (const std::runtime_error&) {
        std::remove(path.c_str());  // part of a report is of no use
        throw;
    }
    return path;
}

std::string shell_word(const std::string& path) {
    if (path.find_first_of(" \t\n!\"#$&'()*;<>?[\\]`{|}~") == std::string::npos) return path;
    std::string word(1, '\'');
    for (const char letter : path) {
        if (letter == '\'') word += R"('\')";
        word += letter;
    }
    word += '\'';
    return word;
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
