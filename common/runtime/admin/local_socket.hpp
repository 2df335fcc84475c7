// Unix stream sockets that never block. Their paths may be longer than the 107 bytes of a socket address.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

#include "netcode/protocol/protocol.hpp"
#include "runtime/platform/descriptor.hpp"

namespace backstep::runtime {

class LocalStream {
public:
    /// Connects. Throws std::system_error.
    explicit LocalStream(const std::filesystem::path& path);
    explicit LocalStream(Descriptor connected) : descriptor_(std::move(connected)) {}

    [[nodiscard]] int number() const { return descriptor_.number(); }
    /// Whether the other end belongs to this process's user, or to root, whom no permission stops anyway.
    [[nodiscard]] bool peer_is_trusted() const;

    /// Appends what has come. True once no more will, or `bytes` holds more than `max_bytes`.
    bool receive(netcode::Bytes& bytes, std::size_t max_bytes) const;
    /// Gives how many bytes it took, which is all if the other end has gone.
    [[nodiscard]] std::size_t send(netcode::ByteView bytes) const;
    void end_sending() const;

private:
    Descriptor descriptor_;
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

    [[nodiscard]] int number() const { return descriptor_.number(); }
    [[nodiscard]] std::optional<LocalStream> accept() const;

private:
    std::filesystem::path path_;
    Descriptor descriptor_;
    std::pair<dev_t, ino_t> file_{};
};

bool nobody_listens_at(const std::filesystem::path& path);
/// Whether it is a socket of this user's at which nobody listens, as a killed process leaves one. Hold a
/// FolderLock while acting on the answer, since a socket that is just being made looks the same.
bool is_stale_socket(const std::filesystem::path& path);

}  // namespace backstep::runtime
