#include "app/messenger.hpp"

#include "netcode/protocol/messages.hpp"

namespace backstep::client {

Messenger::Messenger(Client& client, const ClientDefinition& definition,
                     const std::vector<Picks>& joined_with)
    : client_(client), definition_(definition), wishes_{joined_with} {
    for (const Picks& picks : joined_with) picks_.push_back({picks});
}

void Messenger::update(const SceneView& view, std::span<const std::uint16_t> pressed, ChatBox& chat,
                       Micros now) {
    const ClientStatus& status = client_.status();
    for (ChatLine& line : client_.take_chat()) chat.add(std::move(line), now);
    if (!status.playing) return;
    if (std::exchange(match_, status.match.number) != status.match.number) begin_match();
    std::vector<CommandOutcome> outcomes = client_.take_command_outcomes();
    std::erase_if(outcomes, [&](const CommandOutcome& outcome) { return settle_picks(outcome, chat, now); });
    send_wishes();
    const std::vector<GameMessage> messages = client_.take_messages();
    if (definition_.exchange)
        definition_.exchange({client_, status, view,
                              pressed.first(std::min(pressed.size(), status.locals.size())), messages,
                              outcomes});
}

void Messenger::begin_match() {
    wishes_.vote = vote_ = std::nullopt;
    // After a reconnect the server knows only the data of the join.
    for (SentPicks& sent : picks_) sent.due = sent.changed;
}

void Messenger::send_wishes() {
    if (std::exchange(vote_, wishes_.vote) != wishes_.vote) client_.vote(vote_);
    for (const std::string& name : muted_) {
        if (!wishes_.muted.contains(name)) client_.set_muted(name, false);
    }
    for (const std::string& name : wishes_.muted) {
        if (!muted_.contains(name)) client_.set_muted(name, true);
    }
    muted_ = wishes_.muted;

    for (std::size_t local = 0; local < picks_.size(); ++local) {
        SentPicks& sent = picks_[local];
        const Picks& wanted = wishes_.picks[local];
        if (wanted.options != sent.asked.options) sent.due = sent.changed = true;
        if (!sent.due || sent.command) continue;  // one at a time, so that each outcome is known for ours
        sent.asked = wanted;
        sent.command = client_.send_command(pack(wanted), local);
        sent.due = !sent.command;
    }
}

bool Messenger::settle_picks(const CommandOutcome& outcome, ChatBox& chat, Micros now) {
    const auto sent = std::ranges::find(picks_, std::optional(outcome.number), &SentPicks::command);
    if (sent == picks_.end()) return false;
    sent->command.reset();
    if (outcome.tick) {
        sent->accepted = sent->asked;
    } else if (outcome.refusal != netcode::kMatchHasEnded) {  // the next match asks again
        wishes_.picks[static_cast<std::size_t>(sent - picks_.begin())] = sent->asked = sent->accepted;
        chat.add(
            {.from_server = true, .name = "server", .text = "Your choice is refused: " + outcome.refusal},
            now);
    }
    return true;
}

}  // namespace backstep::client
