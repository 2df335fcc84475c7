#include "netcode/server/command_inbox.hpp"

#include "netcode/protocol/payloads.hpp"

namespace backstep::netcode {

void CommandInbox::reconnect(std::uint32_t run) {
    if (std::exchange(run_, run) != run) answers_.clear();
    partial_.reset();
    whole_.clear();
    weight_ = 0;
}

bool CommandInbox::add(CommandPart part) {
    if (const std::optional<CommandPart> earlier = std::exchange(partial_, std::nullopt)) {
        Bytes& bytes = part.payload.bytes;
        bytes.insert(bytes.begin(), earlier->payload.bytes.begin(), earlier->payload.bytes.end());
    }
    if (!fits(part.payload, kMaxCommandBytes) || whole_.size() == kMaxOpenCommands ||
        weight_ + weight_of(part.payload) > kMaxOpenCommandWeight)
        return false;
    if (part.last) {
        weight_ += weight_of(part.payload);
        whole_.push_back(std::move(part));
    } else {
        partial_ = std::move(part);
    }
    return true;
}

const CommandAnswer* CommandInbox::earlier_answer(std::uint32_t number) const {
    const auto found = std::ranges::find(answers_, number, &CommandAnswer::number);
    return found == answers_.end() ? nullptr : &*found;
}

void CommandInbox::settle(const CommandAnswer& answer) {
    weight_ -= weight_of(whole_.front().payload);
    whole_.pop_front();
    if (earlier_answer(answer.number) != nullptr) return;
    answers_.push_back(answer);
    if (answers_.size() > kMaxOpenCommands) answers_.pop_front();
}

}  // namespace backstep::netcode
