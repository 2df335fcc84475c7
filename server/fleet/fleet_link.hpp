#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <thread>

#include "fleet/sidecar.hpp"

namespace backstep::server {

/// Keeps Agones informed, on a thread of its own. What fails is tried again, and nobody waits for it.
class FleetLink {
public:
    static constexpr Micros kHealthInterval = 2 * kSecond;
    /// With its latest tick older than this, the server is not healthy.
    static constexpr Micros kMaxTickAge = kSecond;

    /// For a server that listens.
    FleetLink(std::uint16_t port, std::string server_key, int capacity);

    /// After each tick. `players` leaves the server's bots out.
    void note_tick(Micros time, int players) {
        players_ = players;
        last_tick_ = time;
    }
    /// The annotations, once, when the server has been allocated.
    std::optional<Annotations> take_allocation();

    /// Publishes `last_words`, and has the server shut down. It tries for `patience`, or until a stop signal
    /// comes.
    void shut_down(Annotations last_words, Micros patience);

private:
    void run(const std::stop_token& stop);
    /// Runs each step that it can, and logs when trouble begins and ends.
    void attempt(std::initializer_list<std::function<void()>> steps);
    void send_health();
    void send_key();
    void follow_state();
    void send_players();

    const Sidecar sidecar_;
    const std::string server_key_;
    const int capacity_;

    std::atomic<Micros> last_tick_ = 0;
    std::atomic<int> players_ = 0;
    Annotations allocation_;  ///< The thread's until `has_allocation_`.
    std::atomic<bool> has_allocation_ = false;

    // The thread's.
    Micros health_due_ = 0;
    Micros players_due_ = 0;
    bool key_is_sent_ = false;
    bool ready_is_sent_ = false;
    bool was_ready_ = false;
    bool is_allocated_ = false;
    std::optional<bool> has_counter_;
    std::optional<int> sent_players_;
    bool in_trouble_ = false;

    std::jthread thread_;
};

}  // namespace backstep::server
