#pragma once

#include <atomic>

#include "base/spsc_queue.hpp"
#include "netcode/client/outbox.hpp"

namespace backstep::netcode {
class ClientCore;
}

namespace backstep::runtime {

/// A player's commands, messages and wishes, on their way from the caller's thread to the simulation's. The
/// first four methods are as the Client's.
class Requests {
public:
    /// The client has so many players.
    explicit Requests(std::size_t players);

    std::optional<std::uint32_t> send_command(Payload command, std::size_t local);
    bool send_message(Payload message, const std::optional<Slots>& to);
    void set_ready(bool ready) { ready_ = ready ? 1 : 0; }
    void vote(std::optional<std::size_t> scene);

    // On the simulation thread.

    [[nodiscard]] const std::shared_ptr<netcode::Outbox>& outbox() const { return outbox_; }
    /// Before each pass. `host` hears of a command that finds the outbox full.
    void hand_to(netcode::ClientCore& core, netcode::ClientHost& host);
    void note_outcome(std::uint32_t number);
    void forget_wishes() { ready_ = vote_ = kUnsaid; }

private:
    static constexpr int kUnsaid = -2;
    static constexpr int kNoVote = -1;

    struct Command {
        std::uint32_t number = 0;
        std::size_t local = 0;
        Payload payload;
    };

    const std::size_t players_;
    std::uint32_t last_number_ = 0;
    SpscQueue<Command> commands_{netcode::kMaxOpenCommands};
    SpscQueue<netcode::Post> posts_{netcode::Outbox::kMaxWaitingMail};
    std::atomic<std::size_t> open_commands_ = 0;
    std::atomic<std::size_t> open_posts_ = 0;
    std::atomic<int> ready_ = kUnsaid;
    std::atomic<int> vote_ = kUnsaid;

    const std::shared_ptr<netcode::Outbox> outbox_;
    std::size_t posts_in_outbox_ = 0;
};

}  // namespace backstep::runtime
