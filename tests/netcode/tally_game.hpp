// The smallest game that shows up a netcode fault: any input that differs changes every later state, and each
// press is counted and has an effect.
#pragma once

#include <backstep/game.hpp>
#include <backstep/math.hpp>

namespace backstep::netcode {

struct Tally {
    std::uint64_t ticks = 0;
    std::uint64_t mix = 0;
    std::uint64_t commands = 0;
    std::array<std::uint32_t, kMaxPlayers> presses{};
    std::array<std::uint32_t, kMaxPlayers> travelled{};

    static constexpr void fields(auto&& visit, auto&... tally) {
        visit("ticks", tally.ticks...);
        visit("mix", tally.mix...);
        visit("commands", tally.commands...);
        visit("presses", tally.presses...);
        visit("travelled", tally.travelled...);
    }
};

enum TallyEffect : std::uint32_t {
    kPressEffect,
    /// Depends on every player's input so far, so most predicted ones are wrong.
    kLuckEffect
};

const Tally& tally_of(const GameState& state);

class TallyGame : public Game {
public:
    [[nodiscard]] GameIdentity identity() const override {
        return {"tally", revision, held_bytes, kMaxPlayers};
    }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override;
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override;

    std::uint32_t revision = 1;
    std::uint8_t held_bytes = 3;
    /// Makes snapshots larger by this many bytes that do not compress.
    std::size_t ballast_bytes = 0;
    /// Not zero: the game computes something else, like a build with other arithmetic.
    std::uint64_t flaw = 0;
};

/// Moves its stick every `period` ticks, and now and then presses a button.
class Fidget : public Controller {
public:
    Fidget(std::uint64_t seed, int period) : random_(seed), period_(period) {}
    Input next_input(const GameState& state, PlayerSlot self) override;

    float press_chance = 0.05F;
    std::uint32_t presses = 0;

private:
    Random random_;
    int period_;
    int ticks_ = 0;
    Input input_;
};

}  // namespace backstep::netcode
