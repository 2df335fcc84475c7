#include "runtime/session/requests.hpp"

#include <random>

#include "netcode/client/client_core.hpp"
#include "netcode/protocol/payloads.hpp"

namespace backstep::runtime {

Requests::Requests(std::size_t players)
    : players_(players), outbox_(std::make_shared<netcode::Outbox>(std::random_device{}())) {}

std::optional<std::uint32_t> Requests::send_command(Payload command, std::size_t local) {
    netcode::require_fits(command, kMaxCommandBytes, "a command");
    if (local >= players_ || open_commands_ == netcode::kMaxOpenCommands) return std::nullopt;
    ++open_commands_;
    last_number_ = last_number_ % (netcode::Outbox::kFirstOwnNumber - 1) + 1;
    const bool queued = commands_.push(Command{last_number_, local, std::move(command)});
    BACKSTEP_ASSERT(queued);
    return last_number_;
}

bool Requests::send_message(Payload message, const std::optional<Slots>& to) {
    netcode::require_fits(message, kMaxGameMessageBytes, "a message");
    if (open_posts_ == netcode::Outbox::kMaxWaitingMail) return false;
    ++open_posts_;
    return posts_.push(netcode::Post{to, std::move(message)});
}

void Requests::vote(std::optional<std::size_t> scene) {
    vote_ = scene && *scene < kMaxScenes ? static_cast<int>(*scene) : kNoVote;
}

void Requests::hand_to(netcode::ClientCore& core, netcode::ClientHost& host) {
    for (Command command; commands_.pop(command);) {
        if (!outbox_->add_command(command.number, command.local, std::move(command.payload)))
            host.on_command_outcome({.number = command.number, .refusal = netcode::Outbox::kFull});
    }
    open_posts_ -= posts_in_outbox_ - outbox_->waiting_mail();
    for (netcode::Post post; posts_.pop(post);) {
        const bool added = outbox_->add_post(post);
        BACKSTEP_ASSERT(added);
    }
    posts_in_outbox_ = outbox_->waiting_mail();
    if (const int ready = ready_; ready != kUnsaid && !core.is_always_ready()) core.set_ready(ready != 0);
    if (const int vote = vote_; vote != kUnsaid)
        core.vote(vote == kNoVote ? std::nullopt : std::optional(static_cast<std::size_t>(vote)));
}

void Requests::note_outcome(std::uint32_t number) {
    if (number < netcode::Outbox::kFirstOwnNumber) --open_commands_;
}

}  // namespace backstep::runtime
