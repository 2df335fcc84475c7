#include "tally_game.hpp"

#include <backstep/archive.hpp>

namespace backstep::netcode {
namespace {

class TallyState : public GameState {
public:
    explicit TallyState(std::size_t ballast_bytes) : ballast_bytes_(ballast_bytes) {}

    void assign(const GameState& other) override { tally = tally_of(other); }
    [[nodiscard]] std::uint64_t hash() const override { return hash_record(tally); }
    void save(std::vector<std::byte>& out) const override {
        std::vector<std::byte> ballast(ballast_bytes_);
        Random random(1);
        for (std::byte& byte : ballast) byte = static_cast<std::byte>(random.bits());
        Writer{out}(tally, ballast);
    }
    void load(std::span<const std::byte> bytes) override {
        Tally loaded;
        std::vector<std::byte> ballast;
        Reader reader(bytes);
        reader(loaded, ballast);
        reader.expect_end();
        tally = loaded;
    }
    void diff(const GameState& theirs, std::size_t limit, std::vector<FieldDifference>& out) const override {
        Differ(limit, out).records("tally", tally, tally_of(theirs));
    }
    [[nodiscard]] float distance_m(const GameState& other) const override {
        return tally.travelled == tally_of(other).travelled ? 0 : 1;
    }
    std::optional<FieldName> inject_desync() override {
        tally.mix ^= 1;
        return FieldName{"tally", "mix"};
    }

    Tally tally;

private:
    std::size_t ballast_bytes_;
};

}  // namespace

const Tally& tally_of(const GameState& state) {
    return dynamic_cast<const TallyState&>(state).tally;
}

std::unique_ptr<GameState> TallyGame::new_state() const {
    return std::make_unique<TallyState>(ballast_bytes);
}

void TallyGame::step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) {
    Tally& tally = dynamic_cast<TallyState&>(state).tally;
    ++tally.ticks;
    tally.mix = hash_chain(tally.mix, hash_record(inputs.present) + flaw);
    for (const PlayerEvent& event : inputs.events)
        tally.mix =
            hash_bytes(event.data.bytes, hash_chain(tally.mix, static_cast<std::uint64_t>(event.kind)));
    for (const GameCommand& command : inputs.commands)
        tally.mix = hash_bytes(command.payload.bytes, tally.mix + command.from);
    tally.commands += inputs.commands.size();
    for_each_slot(inputs.present, [&](PlayerSlot slot) {
        const Input& input = inputs.players[slot];
        tally.mix = hash_bytes(std::as_bytes(std::span(&input, 1)), tally.mix);
        tally.travelled[slot] += input.held[0];
        if (input.pressed == 0) return;
        ++tally.presses[slot];
        effects.push_back({.kind = kPressEffect, .subject = slot});
    });
    if (tally.mix % 50 == 0) effects.push_back({.kind = kLuckEffect});
}

Input Fidget::next_input(const GameState& /*state*/, PlayerSlot /*self*/) {
    if (ticks_++ % period_ == 0) {
        for (std::uint8_t& byte : input_.held) byte = static_cast<std::uint8_t>(random_.bits());
    }
    input_.pressed = random_.chance(press_chance) ? 1 : 0;
    presses += input_.pressed;
    return input_;
}

}  // namespace backstep::netcode
