#include "runtime/output/file_claims.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <set>
#include <sstream>
#include <vector>

#include "runtime/platform/files.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kInspectedBytes = std::size_t{64} << 10;

struct Use {
    std::string words;  ///< Such as "--scene a.toml".
    fs::path target;
    const FileClaim* output = nullptr;
};

struct Uses {
    std::mutex mutex;
    std::vector<Use> current{{"standard output", "/dev/stdout"}, {"standard error", "/dev/stderr"}};
    std::set<fs::path> finished;
};

Uses& uses() {
    // Never destroyed, because a game may keep its Client in a static variable.
    static Uses& all = *new Uses;
    return all;
}

/// Whether the first line that is no comment opens a table or sets a key, or there are only comments. No
/// output of ours starts so.
bool looks_like_toml(std::string text) {
    if (text.starts_with("\xEF\xBB\xBF") || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        std::erase_if(text, [](unsigned char byte) { return byte == 0 || byte > 0x7F; });
    constexpr const char* kKeyLetters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.\"' \t";
    std::istringstream lines(text);
    bool commented = false;
    for (std::string line; std::getline(lines >> std::ws, line);) {
        if (line.starts_with('#')) {
            commented = true;
            continue;
        }
        const std::size_t key = line.find_first_not_of('[');
        const std::size_t end = line.find_first_not_of(kKeyLetters, key);
        return end != std::string::npos && end > key && line[end] == (key == 0 ? '=' : ']');
    }
    return commented;
}

}  // namespace

void protect_input(const std::string& option, const std::string& path) {
    if (path.empty()) return;
    const std::scoped_lock lock(uses().mutex);
    uses().current.push_back({option + ' ' + path, final_target(path)});
}

FileClaim::FileClaim(const std::string& option, const std::string& path) : target_(final_target(path)) {
    const std::scoped_lock lock(uses().mutex);
    for (const Use& use : uses().current) {
        if (is_same_file(use.target, target_)) {
            throw UsageError(fmt::format("{} {} is the same file as {}, which would be overwritten", option,
                                         path, use.words));
        }
    }
    uses().current.push_back({option + ' ' + path, target_, this});
}

FileClaim::~FileClaim() {
    const std::scoped_lock lock(uses().mutex);
    std::erase_if(uses().current, [&](const Use& use) { return use.output == this; });
}

bool FileClaim::note_finished() const {
    const std::scoped_lock lock(uses().mutex);
    return !uses().finished.insert(target_).second;
}

std::string irreplaceable_kind(const std::string& path) {
    if (std::error_code absent; !fs::is_regular_file(path, absent)) return {};
    std::string start(kInspectedBytes, '\0');
    std::ifstream file(fs::path(path), std::ios::binary);
    start.resize(static_cast<std::size_t>(file.read(start.data(), std::ssize(start)).gcount()));

    // The name counts too, because a damaged file is still worth keeping.
    const std::string target = final_target(path).generic_string();
    const auto named = [&](std::string_view ending) {
        return path.ends_with(ending) || target.ends_with(ending);
    };
    if (start.starts_with("BSREPLAY") || named(".replay")) return "a recording";
    if (start.starts_with("BSDESYNC") || named(".desync")) return "a desync report";
    if (named("backstep/settings.json")) return "the client's settings";
    if (named(".key")) return "a key";
    if (named(".token")) return "a rejoin token";
    if (named(".toml") || looks_like_toml(std::move(start))) return "a scene or a config";
    return {};
}

}  // namespace backstep::runtime
