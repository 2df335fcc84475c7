#include "netcode/simulator/correspondence.hpp"

#include <backstep/math.hpp>
#include <backstep/payload.hpp>

namespace backstep::netcode {
namespace {

constexpr std::uint32_t kRefusedOneIn = 7;

struct Probe {
    static constexpr const char* kType = "backstep_soak";
    std::uint32_t person = 0;
    std::uint32_t serial = 0;
    std::vector<std::uint8_t> filler{};

    static constexpr void fields(auto&& visit, auto&... probe) {
        visit("person", probe.person...);
        visit("serial", probe.serial...);
        visit("filler", probe.filler...);
    }

    /// Its bytes follow from the rest, so that a mix-up shows.
    static Payload make(std::uint32_t person, std::uint32_t serial, std::size_t max_bytes) {
        Random random(hash_chain(person, serial));
        Probe probe{person, serial};
        const auto room = static_cast<std::uint32_t>(max_bytes - pack(probe).bytes.size());
        probe.filler.resize(random.chance(0.05F) ? room - random.below(2) * random.below(room)
                                                 : random.below(16));
        for (std::uint8_t& byte : probe.filler) byte = static_cast<std::uint8_t>(random.bits());
        return pack(probe);
    }
};

}  // namespace

void Correspondence::send_command() {
    const std::uint32_t serial = commands_ + 1;
    if (outbox_->add_command(serial, 0, Probe::make(person_, serial, kMaxCommandBytes)))
        open_[++commands_] = {};
}

void Correspondence::send_message() {
    if (outbox_->add_post({.payload = Probe::make(person_, messages_ + 1, kMaxGameMessageBytes)}))
        ++messages_;
}

std::optional<std::string> Correspondence::check(const Payload& payload) {
    const std::optional<Probe> probe = unpack<Probe>(payload);
    if (!probe) return std::nullopt;
    return probe->serial % kRefusedOneIn == 0 ? "not this one" : "";
}

std::optional<std::uint32_t> Correspondence::sender_of(const Payload& payload) {
    const std::optional<Probe> probe = unpack<Probe>(payload);
    return probe ? std::optional(probe->person) : std::nullopt;
}

void Correspondence::note_stamped(Tick tick, const GameCommand& command) {
    const auto open = open_.find(command.number);
    audit(open != open_.end() && !open->second, tick, "a command acted twice, or after it was refused");
    audit(std::exchange(last_stamped_, command.number) < command.number, tick, "a command overtook another");
    audit(command.payload == Probe::make(person_, command.number, kMaxCommandBytes), tick,
          "a command was garbled");
    audit(command.number % kRefusedOneIn != 0, tick, "a command acted that the server's check refuses");
    open->second = tick;
}

void Correspondence::note_outcome(Tick now, const CommandAnswer& answer) {
    if (answer.number >= Outbox::kFirstOwnNumber) return;  // the game's bot sent it
    const auto open = open_.find(answer.number);
    audit(open != open_.end(), now, "a command had two outcomes");
    audit(open->second == answer.tick, now, "a command's outcome is not what became of it");
    audit(answer.tick || answer.number % kRefusedOneIn == 0 || answer.refusal == kMatchHasEnded, now,
          "a command was lost: " + answer.refusal);
    open_.erase(open);
}

void Correspondence::note_message(Tick now, const GameMessage& message) {
    const std::optional<Probe> probe = unpack<Probe>(message.payload);
    if (!probe) return;
    audit(message.payload == Probe::make(probe->person, probe->serial, kMaxGameMessageBytes), now,
          "a message was garbled");
    audit(std::exchange(last_heard_[probe->person], probe->serial) < probe->serial, now,
          "a message came twice, or overtook another");
}

}  // namespace backstep::netcode
