#include "netcode/client/outbox.hpp"

#include "netcode/protocol/payloads.hpp"

namespace backstep::netcode {
namespace {

void send_in_parts(const CommandPart& command, ClientHost& host) {
    CommandPart part = command;
    ByteView rest = command.payload.bytes;
    do {
        const ByteView bytes = rest.first(std::min(rest.size(), kCommandPartBytes));
        rest = rest.subspan(bytes.size());
        part.payload.bytes.assign(bytes.begin(), bytes.end());
        part.last = rest.empty();
        host.send(Channel::control, encode(part));
    } while (!rest.empty());
}

}  // namespace

bool Outbox::add_command(std::uint32_t number, std::size_t local, Payload payload) {
    require_fits(payload, kMaxCommandBytes, "a command");
    if (std::ranges::count(commands_, false, &Entry::answered) == kMaxOpenCommands) return false;
    commands_.push_back({{number, static_cast<std::uint8_t>(local), match_, 0, std::move(payload)}});
    return true;
}

void Outbox::reconnected(bool same_seat, ClientHost& host) {
    mail_.restart();
    std::erase_if(commands_, [&](Entry& entry) {
        if (entry.answered) return true;
        if (same_seat) entry.sent = false;
        if (same_seat || entry.command.match == 0) return false;
        if (entry.stamped) {
            host.on_command_outcome({entry.command.number, entry.command.tick});
        } else {
            host.on_command_outcome(
                {.number = entry.command.number, .refusal = "the seat was lost before an answer came"});
        }
        return true;
    });
}

void Outbox::schedule(Tick tick) {
    for (Entry& entry : commands_) {
        if (std::exchange(entry.scheduled, true)) continue;
        entry.command.tick = tick;
        if (entry.command.match == 0) entry.command.match = match_;
    }
}

void Outbox::flush(ClientHost& host) {
    std::size_t weight = 0;
    for (Entry& entry : commands_) {
        if (entry.answered) continue;
        weight += weight_of(entry.command.payload);
        if (!entry.scheduled || weight > kMaxOpenCommandWeight) break;
        if (!std::exchange(entry.sent, true)) send_in_parts(entry.command, host);
    }
    mail_.flush([&](ByteView bytes) { host.send(Channel::control, bytes); });
}

bool Outbox::receive(const CommandAnswer& answer, ClientHost& host) {
    const auto entry = std::ranges::find(commands_, false, &Entry::answered);
    if (entry == commands_.end() || !entry->sent || entry->command.number != answer.number) return false;
    if (answer.tick && !entry->stamped && entry->command.match == match_) {
        entry->command.tick = *answer.tick;
        entry->stamped = entry->answered = true;
    } else {
        commands_.erase(entry);
    }
    host.on_command_outcome(answer);
    return true;
}

void Outbox::note_true_inputs(Tick tick, const TickInputs& inputs, std::span<const PlayerSlot> locals) {
    std::erase_if(commands_, [&](Entry& entry) {
        CommandPart& own = entry.command;
        const auto is_own = [&](const GameCommand& command) {
            return command.number == own.number && command.from == locals[own.local];
        };
        if (entry.sent && !entry.stamped && own.match == match_ &&
            std::ranges::any_of(inputs.commands, is_own)) {
            own.tick = tick;
            entry.stamped = true;
        }
        return entry.answered && (own.tick <= tick || own.match != match_);
    });
}

void Outbox::predict(Tick tick, Tick first_open, std::span<const PlayerSlot> locals,
                     TickInputs& guess) const {
    for (const Entry& entry : commands_) {
        const CommandPart& own = entry.command;
        const Tick expected = entry.stamped ? own.tick : std::max(own.tick, first_open);
        if (entry.scheduled && own.match == match_ && expected == tick && guess.has(locals[own.local]))
            guess.commands.push_back({locals[own.local], own.number, own.payload});
    }
}

}  // namespace backstep::netcode
