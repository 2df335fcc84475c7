#pragma once

#include <deque>

#include "netcode/protocol/messages.hpp"

namespace backstep::netcode {

/// One client's commands, between their arrival and their outcome. It stays with the seat when a connection
/// ends. The next one sends again all that had no answer, and gets the old answer for what has been dealt
/// with.
class CommandInbox {
public:
    explicit CommandInbox(std::uint32_t run = 0) : run_(run) {}

    /// For a new connection, with Hello::run.
    void reconnect(std::uint32_t run);
    /// False if it is past a limit.
    [[nodiscard]] bool add(CommandPart part);

    /// The oldest whole command; or null.
    [[nodiscard]] CommandPart* front() { return whole_.empty() ? nullptr : &whole_.front(); }
    /// Null unless it has had one.
    [[nodiscard]] const CommandAnswer* earlier_answer(std::uint32_t number) const;
    /// Takes out the oldest, and remembers the answer.
    void settle(const CommandAnswer& answer);

private:
    std::uint32_t run_;
    std::optional<CommandPart> partial_;
    std::deque<CommandPart> whole_;
    std::size_t weight_ = 0;
    std::deque<CommandAnswer> answers_;  ///< The latest kMaxOpenCommands.
};

}  // namespace backstep::netcode
