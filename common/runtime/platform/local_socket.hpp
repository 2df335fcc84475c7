// Streams between one user's processes, which never block, and are found by a path. They are Unix sockets,
// whose paths may be longer than the 107 bytes of a socket address. On Windows they are TCP on loopback, and
// the path is a file with the port and a secret.
#pragma once

#include <filesystem>
#include <optional>

#include "netcode/protocol/protocol.hpp"
#include "runtime/platform/files.hpp"
#include "runtime/platform/socket.hpp"

namespace backstep::runtime {

class LocalStream {
public:
    /// Connects. Throws std::system_error.
    explicit LocalStream(const std::filesystem::path& path);
    /// `secret` is what the other end must send first, where the system cannot tell who that is.
    explicit LocalStream(Socket connected, std::string secret = {})
        : socket_(std::move(connected)), secret_(std::move(secret)) {}

    [[nodiscard]] int number() const { return socket_.number(); }
    /// Whether the other end belongs to this process's user, or to root, whom no permission stops anyway.
    /// Ask once `receive` has given true.
    [[nodiscard]] bool peer_is_trusted() const;

    /// Appends what has come. True once no more will, or `bytes` holds more than `max_bytes`.
    bool receive(netcode::Bytes& bytes, std::size_t max_bytes);
    /// Gives how many bytes it took, which is all if the other end has gone.
    [[nodiscard]] std::size_t send(netcode::ByteView bytes) const;
    void end_sending() const;

private:
    Socket socket_;
    std::string secret_;
    std::string shown_;  ///< As much as has come in its place.
};

/// A listening socket that only its user can open.
class LocalListener {
public:
    /// It replaces a stale socket and no other file. Throws std::runtime_error with the cause alone.
    explicit LocalListener(std::filesystem::path path);
    /// Removes the socket, unless another file has taken its place.
    ~LocalListener();
    LocalListener(const LocalListener&) = delete;
    LocalListener& operator=(const LocalListener&) = delete;

    [[nodiscard]] int number() const { return socket_.number(); }
    /// Empty if nobody waits. Throws std::system_error if somebody does, and the process has no room.
    [[nodiscard]] std::optional<LocalStream> accept() const;

private:
    std::filesystem::path path_;
    Socket socket_;
    std::optional<Descriptor> file_;  ///< What it has made at the path.
    std::string secret_;
};

bool is_local_socket(const std::filesystem::path& path);
bool nobody_listens_at(const std::filesystem::path& path);
/// Whether it is a socket of this user's at which nobody listens, as a killed process leaves one. Hold a
/// FolderLock while acting on the answer, since a socket that is just being made looks the same.
bool is_stale_socket(const std::filesystem::path& path);

}  // namespace backstep::runtime
