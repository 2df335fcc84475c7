#pragma once

#include <atomic>

#include "base/spsc_queue.hpp"
#include "netcode/protocol/rate_limit.hpp"
#include "server_journal.hpp"

namespace backstep::server {

/// Carries log lines from the simulation's thread, which must not wait, to the main one.
class ServerLog {
public:
    /// If the log is stuck for this many lines, further ones are lost.
    static constexpr std::size_t kCapacity = 4096;
    /// Anyone can cause refusals, moves and chat, so they must not be able to flood the log.
    static constexpr netcode::Rate kChatterRate{20, kSecond};
    static constexpr netcode::Rate kChatRate{50, 200 * kMillisecond};

    // On the simulation's thread.

    void add(const ServerNews& news);
    void add_info(std::string line) { push(std::move(line), false); }
    void add_warning(std::string line) { push(std::move(line), true); }
    /// At the rate of refusals.
    void add_chatter(std::string line);

    /// On the main thread. `dropped` is the time that the matches have lost to overload so far.
    void write(Micros dropped);

private:
    struct Line {
        std::string text;
        bool warning = false;
    };

    void push(std::string text, bool warning);

    SpscQueue<Line> lines_{kCapacity};
    std::atomic<std::uint64_t> unlogged_chat_ = 0;

    // The simulation thread's.
    netcode::RateLimit chatter_limit_{kChatterRate};
    netcode::RateLimit chat_limit_{kChatRate};

    // The main thread's.
    Micros reported_dropped_ = 0;
    Micros next_overload_warning_ = 0;
    Micros next_chat_count_ = 0;
};

}  // namespace backstep::server
