#include "runtime/platform/local_socket.hpp"

#include <sstream>

#include "netcode/secure/keys.hpp"
#include "runtime/platform/folder_lock.hpp"
#include "runtime/platform/socket_api.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMark = "backstep-socket";

/// What the file says.
struct Signpost {
    std::uint16_t port = 0;
    std::string secret;
};

/// Throws std::system_error.
Signpost read_signpost(const fs::path& path) {
    std::string text(128, '\0');
    text.resize(read_at(open_to_read(path), 0, std::as_writable_bytes(std::span(text))));
    Signpost signpost;
    std::istringstream words(text);
    if (std::string mark; !(words >> mark >> signpost.port >> signpost.secret) || mark != kMark)
        throw std::system_error(std::make_error_code(std::errc::invalid_argument), "it is no socket");
    return signpost;
}

std::span<const std::uint8_t> octets_of(const std::string& text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace

LocalStream::LocalStream(const fs::path& path) : socket_(open_socket(AF_INET, SOCK_STREAM)) {
    const Signpost signpost = read_signpost(path);
    SocketAddress where = Address::loopback(signpost.port).to_socket(AF_INET);
    static_cast<void>(connect(native(socket_), where.get(), where.size));
    fd_set connected{1, {native(socket_)}};
    fd_set failed = connected;
    timeval patience{5, 0};
    if (select(0, nullptr, &connected, &failed, &patience) != 1 || failed.fd_count > 0)
        throw std::system_error(std::make_error_code(std::errc::connection_refused));
    require(send(netcode::bytes_of(signpost.secret)) == signpost.secret.size());
}

bool LocalStream::peer_is_trusted() const {
    return netcode::same_secret(octets_of(shown_), octets_of(secret_));
}

bool LocalStream::receive(netcode::Bytes& bytes, std::size_t max_bytes) {
    std::array<char, 4096> block;
    while (bytes.size() <= max_bytes) {
        const int size = recv(native(socket_), block.data(), sizeof block, 0);
        if (size <= 0) return size == 0 || socket_error() != std::errc::operation_would_block;
        const std::string_view got(block.data(), static_cast<std::size_t>(size));
        const std::string_view of_secret = got.substr(0, secret_.size() - shown_.size());
        shown_ += of_secret;
        const netcode::ByteView rest = std::as_bytes(std::span(got)).subspan(of_secret.size());
        bytes.insert(bytes.end(), rest.begin(), rest.end());
    }
    return true;
}

std::size_t LocalStream::send(netcode::ByteView bytes) const {
    const int size = ::send(native(socket_), reinterpret_cast<const char*>(bytes.data()),
                            static_cast<int>(bytes.size()), 0);
    if (size >= 0) return static_cast<std::size_t>(size);
    return socket_error() == std::errc::operation_would_block ? 0 : bytes.size();
}

void LocalStream::end_sending() const {
    shutdown(native(socket_), SD_SEND);
}

LocalListener::LocalListener(fs::path path)
    : path_(std::move(path)),
      socket_(open_socket(AF_INET, SOCK_STREAM)),
      secret_(netcode::key_text(netcode::random_secret())) {
    const FolderLock lock(path_.parent_path());
    if (is_stale_socket(path_)) fs::remove(path_);
    if (std::error_code absent; fs::exists(path_, absent)) {
        throw std::runtime_error(is_local_socket(path_) ? "it is in use; is another server running?"
                                                        : "a file that is no socket is there");
    }
    SocketAddress where = Address::loopback().to_socket(AF_INET);
    require(bind(native(socket_), where.get(), where.size) == 0 && listen(native(socket_), SOMAXCONN) == 0);
    // It goes with the process, however that ends.
    OwnerOnly access;
    file_ = adopt(CreateFileW(path_.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, access.get(),
                              CREATE_NEW, FILE_FLAG_DELETE_ON_CLOSE, nullptr));
    const std::string text =
        std::string(kMark) + ' ' + std::to_string(address_of(socket_).port) + ' ' + secret_;
    if (const std::error_code error = write_all(file_->number(), text)) throw std::system_error(error);
}

LocalListener::~LocalListener() = default;

std::optional<LocalStream> LocalListener::accept() const {
    const SOCKET connected = ::accept(native(socket_), nullptr, nullptr);
    if (connected != INVALID_SOCKET) return LocalStream(Socket(static_cast<int>(connected)), secret_);
    if (socket_error() != std::errc::too_many_files_open) return std::nullopt;
    throw std::system_error(std::make_error_code(std::errc::too_many_files_open));
}

bool is_local_socket(const fs::path& path) {
    try {
        return read_signpost(path).port != 0;
    } catch (const std::system_error&) {
        return false;
    }
}

bool nobody_listens_at(const fs::path& path) {
    // A listener keeps its file open, and lets nobody else write to it.
    try {
        require_writable(path);
        return true;
    } catch (const std::system_error&) {
        return false;
    }
}

bool is_stale_socket(const fs::path& path) {
    return is_local_socket(path) && nobody_listens_at(path);
}

}  // namespace backstep::runtime
