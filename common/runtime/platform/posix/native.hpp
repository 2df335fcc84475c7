// What the POSIX side shares.
#pragma once

#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <system_error>

#include "runtime/platform/descriptor.hpp"

namespace backstep::runtime {

/// Throws std::system_error, with errno, if a call has given a negative result.
inline int require(int result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
}

/// Waits until the descriptor takes more. False where `write_all` gives up.
[[nodiscard]] bool await_writable(int descriptor);

inline int native(const Socket& socket) {
    return socket.number();
}

}  // namespace backstep::runtime
