#include "runtime/platform/files.hpp"

#include <fcntl.h>
#include <fmt/chrono.h>
#include <fnmatch.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include <climits>

#include "runtime/platform/stop_signal.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

/// As many as the kernel follows.
constexpr int kMaxLinks = 40;
constexpr int kReaderPatienceMs = 1000;

}  // namespace

std::error_code last_error() {
    return {errno, std::generic_category()};
}

fs::path final_target(const fs::path& path) {
    std::error_code error;
    fs::path target = fs::absolute(path, error);
    for (int link = 0; link < kMaxLinks; ++link) {
        const fs::path folder = fs::canonical(target.parent_path(), error);
        if (error) break;
        target = folder / target.filename();
        if (folder.string().starts_with("/proc/") && folder.filename() == "fd") break;
        const fs::path next = fs::read_symlink(target, error);
        if (error) break;
        target = folder / next;
    }
    return target;
}

bool await_writable(int descriptor) {
    for (pollfd watched{descriptor, POLLOUT, 0};;) {
        const bool stopping = stop_requested();
        const int ready = poll(&watched, 1, kReaderPatienceMs);
        if (ready > 0) return true;
        if (ready == 0 && stopping) return false;
    }
}

std::error_code write_all(int descriptor, std::string_view bytes) {
    struct stat file {};
    if (fstat(descriptor, &file) != 0) return last_error();
    // A pipe that has room takes this much without blocking.
    const std::size_t most = S_ISREG(file.st_mode) ? bytes.size() : PIPE_BUF;
    while (!bytes.empty()) {
        if (!await_writable(descriptor)) return std::make_error_code(std::errc::operation_canceled);
        const ssize_t written = write(descriptor, bytes.data(), std::min(bytes.size(), most));
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno != EINTR && errno != EAGAIN) {
            return last_error();
        }
    }
    return {};
}

NewFile create_unused(const std::string& stem, const std::string& suffix, fs::perms permissions) {
    for (int number = 1;; ++number) {
        std::string path = number == 1 ? stem + suffix : fmt::format("{}-{}{}", stem, number, suffix);
        const int file =
            open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, static_cast<mode_t>(permissions));
        if (file >= 0) return {std::move(path), Descriptor(file)};
        if (errno != EEXIST) throw std::system_error(last_error());
    }
}

std::string date_stamp(std::time_t time) {
    return fmt::format("{:%Y%m%d-%H%M%S}", fmt::localtime(time));
}

void make_private_folders(const fs::path& folder) {
    fs::path made;
    for (const fs::path& part : folder) {
        made /= part;
        if (std::error_code absent; fs::is_directory(made, absent)) continue;
        if (mkdir(made.c_str(), S_IRWXU) != 0 && errno != EEXIST)
            throw std::system_error(last_error(), "cannot make " + made.string());
    }
}

std::vector<DatedFile> newest_files(const std::filesystem::path& folder, const char* pattern) {
    std::vector<DatedFile> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (fnmatch(pattern, entry.path().filename().c_str(), FNM_EXTMATCH) != 0) continue;
        DatedFile file{entry.last_write_time(error), entry.path(), entry.file_size(error)};
        if (!error) files.push_back(std::move(file));
    }
    std::ranges::sort(files, std::greater{}, &DatedFile::written);
    return files;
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

}  // namespace backstep::runtime
