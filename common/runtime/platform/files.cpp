#include "runtime/platform/files.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <regex>

namespace backstep::runtime {

namespace fs = std::filesystem;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

NewFile create_unused(const std::string& stem, const std::string& suffix, Readers readers) {
    for (int number = 1;; ++number) {
        std::string path = number == 1 ? stem + suffix : fmt::format("{}-{}{}", stem, number, suffix);
        if (std::optional<Descriptor> file = create_new(path, readers))
            return {std::move(path), std::move(*file)};
    }
}

void make_private_folders(const fs::path& folder) {
    fs::path made = folder.root_path();
    for (const fs::path& part : folder.relative_path()) {
        made /= part;
        try {
            if (std::error_code absent; !fs::is_directory(made, absent)) make_private_folder(made);
        } catch (const std::system_error& error) {
            throw std::system_error(error.code(), "cannot make " + made.string());
        }
    }
}

std::vector<DatedFile> newest_files(const std::filesystem::path& folder, const char* pattern) {
    const std::regex wanted(pattern);
    std::vector<DatedFile> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (!std::regex_match(entry.path().filename().string(), wanted)) continue;
        DatedFile file{entry.last_write_time(error), entry.path(), entry.file_size(error)};
        if (!error) files.push_back(std::move(file));
    }
    std::ranges::sort(files, std::greater{}, &DatedFile::written);
    return files;
}

std::string date_stamp(std::time_t time) {
    return fmt::format("{:%Y%m%d-%H%M%S}", fmt::localtime(time));
}

}  // namespace backstep::runtime
