#pragma once

#include <map>

#include "netcode/client/outbox.hpp"
#include "netcode/simulator/audit.hpp"

namespace backstep::netcode {

/// The soak's own commands and messages from one person, through all their connections, and what has become
/// of each. No game knows their type, so its step passes over them. Each check throws AuditFailure.
class Correspondence {
public:
    explicit Correspondence(std::uint32_t person) : person_(person) {}

    [[nodiscard]] const std::shared_ptr<Outbox>& outbox() const { return outbox_; }
    /// Mostly short, and now and then as long as they may be.
    void send_command();
    void send_message();

    /// The server's answer to one of the soak's commands, which refuses some. Empty for another's.
    static std::optional<std::string> check(const Payload& payload);
    /// Who sent it, if it is the soak's.
    static std::optional<std::uint32_t> sender_of(const Payload& payload);

    /// One of this person's is in the server's inputs.
    void note_stamped(Tick tick, const GameCommand& command);
    void note_outcome(Tick now, const CommandAnswer& answer);
    /// This person has got a message.
    void note_message(Tick now, const GameMessage& message);
    [[nodiscard]] bool settled() const { return open_.empty(); }

private:
    std::uint32_t person_;
    std::shared_ptr<Outbox> outbox_ = std::make_shared<Outbox>(person_);
    std::uint32_t commands_ = 0;
    std::uint32_t messages_ = 0;
    std::uint32_t last_stamped_ = 0;
    std::map<std::uint32_t, std::optional<Tick>>
        open_;  ///< Without an outcome; and the tick, once it has one.
    std::map<std::uint32_t, std::uint32_t> last_heard_;  ///< By sender.
};

}  // namespace backstep::netcode
