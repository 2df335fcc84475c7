#include "runtime/platform/local_socket.hpp"

#include <sys/stat.h>
#include <sys/un.h>

#include "runtime/platform/folder_lock.hpp"
#include "runtime/platform/socket_api.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr int kBacklog = 64;

/// A path that is too long goes through a descriptor of its folder.
class LocalAddress {
public:
    explicit LocalAddress(const fs::path& path) {
        std::string text = path;
        if (text.size() >= sizeof address_.sun_path && path.has_parent_path()) {
            folder_.emplace(require(open(path.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)));
            text = fs::path("/proc/self/fd") / std::to_string(folder_->number()) / path.filename();
        }
        if (text.size() >= sizeof address_.sun_path)
            throw std::system_error(std::make_error_code(std::errc::filename_too_long));
        // An empty path would name a socket outside the file system, which has no permissions.
        if (text.empty()) throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory));
        text.copy(address_.sun_path, text.size());
    }

    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }

private:
    std::optional<Descriptor> folder_;
    sockaddr_un address_{.sun_family = AF_UNIX};
};

}  // namespace

LocalStream::LocalStream(const fs::path& path) : socket_(open_socket(AF_UNIX, SOCK_STREAM)) {
    require(connect(number(), LocalAddress(path).get(), sizeof(sockaddr_un)));
}

bool LocalStream::peer_is_trusted() const {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

bool LocalStream::receive(netcode::Bytes& bytes,
                          std::size_t max_bytes) {  // NOLINT(*-function-const): not on Windows
    std::array<std::byte, 4096> block;
    while (bytes.size() <= max_bytes) {
        const ssize_t size = recv(number(), block.data(), block.size(), 0);
        if (size <= 0) return size == 0 || (errno != EAGAIN && errno != EINTR);
        bytes.insert(bytes.end(), block.begin(), block.begin() + size);
    }
    return true;
}

std::size_t LocalStream::send(netcode::ByteView bytes) const {
    const ssize_t size = ::send(number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (size >= 0) return static_cast<std::size_t>(size);
    return errno == EAGAIN || errno == EINTR ? 0 : bytes.size();
}

void LocalStream::end_sending() const {
    shutdown(number(), SHUT_WR);
}

LocalListener::LocalListener(fs::path path)
    : path_(std::move(path)), socket_(open_socket(AF_UNIX, SOCK_STREAM)) {
    const FolderLock lock(path_.parent_path());
    if (is_stale_socket(path_)) unlink(path_.c_str());
    if (std::error_code absent; fs::exists(fs::symlink_status(path_, absent))) {
        throw std::runtime_error(fs::is_socket(path_, absent) ? "it is in use; is another server running?"
                                                              : "a file that is no socket is there");
    }
    require(bind(number(), LocalAddress(path_).get(), sizeof(sockaddr_un)));
    // Nobody can connect before `listen`, so the mode that `bind` gave it does no harm.
    file_.emplace(open(path_.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    if (file_->number() < 0 || chmod(path_.c_str(), S_IRUSR | S_IWUSR) != 0 ||
        listen(number(), kBacklog) != 0) {
        const std::error_code error = last_error();
        unlink(path_.c_str());
        throw std::system_error(error);
    }
}

LocalListener::~LocalListener() {
    struct stat made {};
    struct stat found {};
    if (file_ && fstat(file_->number(), &made) == 0 && lstat(path_.c_str(), &found) == 0 &&
        std::pair(found.st_dev, found.st_ino) == std::pair(made.st_dev, made.st_ino))
        unlink(path_.c_str());
}

std::optional<LocalStream> LocalListener::accept() const {
    const int connected = accept4(number(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connected < 0 && errno != EMFILE && errno != ENFILE) return std::nullopt;
    return LocalStream(Socket(require(connected)));
}

bool is_local_socket(const fs::path& path) {
    std::error_code absent;
    return fs::is_socket(path, absent);
}

bool nobody_listens_at(const fs::path& path) {
    try {
        const LocalStream probe(path);
        return false;
    } catch (const std::system_error& error) {
        return error.code() == std::errc::connection_refused;
    }
}

bool is_stale_socket(const fs::path& path) {
    struct stat found {};
    return lstat(path.c_str(), &found) == 0 && S_ISSOCK(found.st_mode) && found.st_uid == geteuid() &&
           nobody_listens_at(path);
}

}  // namespace backstep::runtime
