#include "model/file.hpp"

#include <filesystem>

#include "toml/text.hpp"
#include "toml/wording.hpp"

namespace backstep::model {
namespace {

namespace fs = std::filesystem;

/// Adds the file's size to `total_bytes`.
std::string read_within_limit(const std::string& path, const std::string& model, std::size_t& total_bytes) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) refuse_file(path, "cannot read it: " + error.message());
    if (size > kMaxModelBytes - total_bytes) {
        refuse_file(model, "a model and the files that it names may have at most " +
                               std::to_string(kMaxModelBytes >> 20) + " MiB");
    }
    total_bytes += size;
    return read_text_file(path, "file", size);
}

}  // namespace

File File::open(const std::string& path, Warn warn) {
    File file(path, "", std::move(warn));
    file.bytes_ = read_within_limit(path, path, file.total_bytes_);
    file.has_folder_ = true;
    return file;
}

File::File(std::string path, std::string bytes, Warn warn)
    : path_(std::move(path)), bytes_(std::move(bytes)), warn_(std::move(warn)) {}

const char* File::locate(std::string name, std::string& found) const {
    constexpr const char* kOutside = "lies outside the model's folder";
    constexpr const char* kMissing = "is missing";
    std::ranges::replace(name, '\\', '/');
    const fs::path relative = fs::path(name).lexically_normal();
    if (relative.has_root_path() || (!relative.empty() && *relative.begin() == "..")) return kOutside;
    if (!has_folder_ || name.find('\0') != std::string::npos) return kMissing;
    std::error_code error;
    const fs::path folder = fs::canonical(fs::absolute(path_, error).parent_path(), error);
    if (error) return kMissing;
    const fs::path target = fs::canonical(folder / relative, error);
    if (error) return kMissing;
    if (std::ranges::mismatch(folder, target).in1 != folder.end()) return kOutside;
    found = target.string();
    return fs::is_regular_file(target, error) ? nullptr : "is not a file";
}

std::string File::read_neighbour(const std::string& name) {
    std::string found;
    if (const char* problem = locate(name, found)) refuse(in_quotes(name) + ' ' + problem);
    return read_within_limit(found, path_, total_bytes_);
}

std::optional<std::string> File::find_neighbour(const std::string& name) {
    std::string found;
    const char* problem = locate(name, found);
    if (problem == nullptr || locate(name.substr(name.find_last_of("/\\") + 1), found) == nullptr)
        return read_within_limit(found, path_, total_bytes_);
    warn(in_quotes(name) + ' ' + problem + ", so the model is drawn without it");
    return {};
}

void File::refuse(const std::string& cause) const {
    refuse_file(path_, cause);
}

void File::warn(const std::string& cause) const {
    if (warn_) warn_(clean_text(path_) + ": " + cause);
}

}  // namespace backstep::model
