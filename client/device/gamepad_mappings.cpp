#include "device/gamepad_mappings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "runtime/output/file_claims.hpp"
#include "runtime/platform/files.hpp"
#include "runtime/program/log.hpp"

namespace backstep::client {
namespace {

constexpr std::size_t kGuidDigits = 32;

/// GLFW would skip an indented line, and anything that is no mapping, without a word.
std::string mappings_in(std::string_view text, const std::string& source) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::string mappings;
    std::string_view stray;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        line = line.substr(0, line.find_last_not_of(" \t") + 1);
        // SDL's list has a line for XInput, which is for Windows.
        if (line.empty() || line.starts_with('#') || line.starts_with("xinput,")) continue;
        if (line.find_first_not_of("0123456789abcdefABCDEF") == kGuidDigits && line[kGuidDigits] == ',') {
            // Newer versions of SDL put a checksum of the name where GLFW has zeros.
            mappings += fmt::format("{}0000{}\n", line.substr(0, 4), line.substr(8));
        } else if (stray.empty()) {
            stray = line;
        }
    }
    if (!stray.empty())
        runtime::log_warning(
            fmt::format("{}: '{}' is no gamepad mapping, which starts with 32 hex digits and a comma", source,
                        stray.substr(0, 60)));
    return mappings;
}

std::string mappings_in_file(const std::string& path) {
    runtime::protect_input("the gamepad mappings in", path);
    std::string text(kMaxMappingsBytes + 1, '\0');
    std::ifstream file(path, std::ios::binary);
    text.resize(static_cast<std::size_t>(file.read(text.data(), std::ssize(text)).gcount()));
    std::string problem;
    if (!file.is_open() || file.bad()) {
        problem = runtime::last_error().message();
    } else if (text.size() > kMaxMappingsBytes) {
        problem = fmt::format("it is larger than {} MiB", kMaxMappingsBytes >> 20);
    } else if (text.find('\0') != std::string::npos) {
        problem = "it is UTF-16, or not text; save it as UTF-8";
    } else {
        return mappings_in(text, path);
    }
    runtime::log_warning(fmt::format("cannot take gamepad mappings from {}: {}", path, problem));
    return {};
}

}  // namespace

std::string gamepad_mappings_path(const std::string& settings_path) {
    std::filesystem::path path = settings_path;
    return path.empty() ? "" : path.replace_filename("gamecontrollerdb.txt").string();
}

std::string gather_gamepad_mappings(const std::string& settings_path) {
    const std::string own = gamepad_mappings_path(settings_path);
    std::string mappings;
    if (std::error_code absent; std::filesystem::exists(own, absent)) mappings = mappings_in_file(own);
    if (const char* path = std::getenv("SDL_GAMECONTROLLERCONFIG_FILE"); path != nullptr && *path != '\0')
        mappings += mappings_in_file(path);
    if (const char* text = std::getenv("SDL_GAMECONTROLLERCONFIG"))
        mappings += mappings_in(text, "SDL_GAMECONTROLLERCONFIG");
    return mappings;
}

}  // namespace backstep::client
