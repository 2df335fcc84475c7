#include "netcode/server/command_desk.hpp"

#include "base/text.hpp"
#include "netcode/protocol/payloads.hpp"

namespace backstep::netcode {

bool CommandDesk::issue(PlayerSlot from, Payload payload) {
    require_fits(payload, kMaxCommandBytes, "a command");
    if (own_.size() == kMaxOwnWaiting) return false;
    own_.push_back({from, 0, std::move(payload)});
    return true;
}

std::string CommandDesk::objection_to(const GameCommand& command, const Moment& moment) const {
    if (!rules_.check_command || command.from == kNoSlot) return {};
    return clean_text(rules_.check_command(moment.history.state(moment.history.tick()), command),
                      kMaxReasonBytes);
}

std::optional<CommandAnswer> CommandDesk::decide(Member& member, const Moment& moment, TickInputs& inputs) {
    const CommandPart& sent = *member.commands.front();
    if (const CommandAnswer* earlier = member.commands.earlier_answer(sent.number)) return *earlier;
    if (sent.match != moment.match.number || moment.match.phase >= MatchPhase::ended)
        return CommandAnswer{.number = sent.number, .refusal = kMatchHasEnded};

    const Tick tick = moment.history.tick() + 1;
    const PlayerSlot slot = member.players[sent.local].slot;
    const bool early = sent.tick > tick && sent.tick <= tick + moment.history.spans().inputs;
    if (inputs.paused || early || !roll_.has_entered(slot) ||
        !member.command_limit.take(moment.now, weight_of(sent.payload)))
        return std::nullopt;
    GameCommand command{slot, sent.number, sent.payload};
    if (std::string objection = objection_to(command, moment); !objection.empty())
        return CommandAnswer{.number = sent.number, .refusal = std::move(objection)};
    inputs.commands.push_back(std::move(command));
    return CommandAnswer{.number = sent.number, .tick = tick};
}

void CommandDesk::stamp(const Moment& moment, TickInputs& inputs, std::ptrdiff_t room) {
    const auto charge = [&] {
        room -= static_cast<std::ptrdiff_t>(weight_of(inputs.commands.back().payload));
    };
    // Half the room is kept for the clients.
    for (const std::ptrdiff_t kept = room / 2; !inputs.paused && !own_.empty() && room > kept;
         own_.pop_front()) {
        if (own_.front().from != kNoSlot && !inputs.has(own_.front().from)) break;
        if (!objection_to(own_.front(), moment).empty()) continue;
        inputs.commands.push_back(std::move(own_.front()));
        charge();
    }
    take_turns(members_, first_, [&](Member& member) {
        if (member.commands.front() != nullptr && (room <= 0 || !limit_.allows(moment.now))) return false;
        while (member.commands.front() != nullptr && room > 0 && limit_.allows(moment.now)) {
            const std::size_t before = inputs.commands.size();
            const std::optional<CommandAnswer> answer = decide(member, moment, inputs);
            if (!answer) break;
            if (inputs.commands.size() > before) {
                limit_.take(moment.now, weight_of(inputs.commands.back().payload));
                charge();
            }
            member.commands.settle(*answer);
            member.client.send(*answer);
        }
        return true;
    });
}

}  // namespace backstep::netcode
