#include "runtime/platform/files.hpp"

#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <climits>

#include "runtime/platform/clock.hpp"
#include "runtime/platform/posix/native.hpp"
#include "runtime/platform/stop_signal.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

/// As many as the kernel follows.
constexpr int kMaxLinks = 40;
constexpr int kReaderPatienceMs = 1000;

/// The number of a descriptor of ours, if that is what the path names.
std::optional<int> own_descriptor(const fs::path& path) {
    const fs::path target = final_target(path);
    if (std::error_code absent; target.parent_path() != "/proc/" + std::to_string(getpid()) + "/fd" ||
                                !fs::is_symlink(target, absent))
        return {};
    return std::stoi(target.filename());
}

}  // namespace

void close_descriptor(int number) {
    close(number);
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

bool is_same_file(const fs::path& a, const fs::path& b) {
    std::error_code absent;
    return a == b || fs::equivalent(a, b, absent);
}

bool is_stream(const fs::path& path) {
    std::error_code absent;
    return own_descriptor(path) || fs::is_other(path, absent);
}

Descriptor open_to_read(const fs::path& path) {
    return Descriptor(require(open(path.c_str(), O_RDONLY | O_CLOEXEC)));
}

Descriptor open_stream(const fs::path& path) {
    // Opening it by name would give a second position in a file that the shell has opened.
    if (const std::optional<int> own = own_descriptor(path))
        return Descriptor(require(fcntl(*own, F_DUPFD_CLOEXEC, 0)));
    // A blocking call would not notice a stop signal.
    for (;;) {
        const int file = open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
        if (file >= 0 || errno != ENXIO || stop_requested() || !fs::is_fifo(path))
            return Descriptor(require(file));
        sleep_until(clock_now() + 20 * kMillisecond);
    }
}

std::optional<Descriptor> open_locked(const fs::path& path, bool create) {
    Descriptor file(require(
        open(path.c_str(), (create ? O_CREAT : 0) | O_RDWR | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR)));
    const int result = flock(file.number(), LOCK_EX | LOCK_NB);
    if (result != 0 && errno == EWOULDBLOCK) return std::nullopt;
    require(result);
    return file;
}

std::optional<Descriptor> create_new(const fs::path& path, Readers readers) {
    const int file =
        open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, readers == Readers::owner ? 0600 : 0666);
    if (file < 0 && errno == EEXIST) return std::nullopt;
    return Descriptor(require(file));
}

std::size_t read_at(const Descriptor& file, std::uint64_t offset, std::span<std::byte> out) {
    std::size_t done = 0;
    while (done < out.size()) {
        const ssize_t got =
            pread(file.number(), &out[done], out.size() - done, static_cast<off_t>(offset + done));
        if (got == 0) break;
        if (got < 0 && errno != EINTR) throw std::system_error(last_error());
        if (got > 0) done += static_cast<std::size_t>(got);
    }
    return done;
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

void sync(const Descriptor& file) {
    if (fsync(file.number()) != 0 && errno != EINVAL) throw std::system_error(last_error());
}

void copy_access(const fs::path& model, const NewFile& file) {
    struct stat previous {};
    if (stat(model.c_str(), &previous) != 0) return;
    const int number = file.descriptor.number();
    const bool same_group = fchown(number, previous.st_uid, previous.st_gid) == 0 ||
                            fchown(number, static_cast<uid_t>(-1), previous.st_gid) == 0;
    fchmod(number, previous.st_mode & (same_group ? 0777U : 0707U));
}

void require_writable(const fs::path& path) {
    if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw std::system_error(last_error());
}

bool anyone_may_read(const fs::path& path) {
    return (fs::status(path).permissions() & fs::perms::others_read) != fs::perms::none;
}

void publish_unless_present(const fs::path& draft, const fs::path& target) {
    if (link(draft.c_str(), target.c_str()) != 0 && errno != EEXIST) throw std::system_error(last_error());
}

FileVersion version_of(const fs::path& path) {
    struct stat file {};
    if (stat(path.c_str(), &file) != 0) return {};
    return {static_cast<std::int64_t>(file.st_ino), file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
}

void make_private_folder(const fs::path& folder) {
    if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw std::system_error(last_error());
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
