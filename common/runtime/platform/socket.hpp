#pragma once

#include <span>

#include "base/time.hpp"
#include "runtime/platform/descriptor.hpp"

namespace backstep::runtime {

inline constexpr std::size_t kMaxAwaitedSockets = 64;
/// Returns when any of the sockets can be read, or after `timeout`.
void wait_readable(std::span<const int> sockets, Micros timeout);

/// Lets one thread end another's `wait_readable`.
class WakeEvent {
public:
    /// Throws std::system_error.
    WakeEvent();
    [[nodiscard]] int number() const { return socket_.number(); }
    void signal() const;
    void clear() const;

private:
    Socket socket_;
};

}  // namespace backstep::runtime
