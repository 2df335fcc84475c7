// A small game with floats in it, whose one rule is compiled twice: with the project's flags, and with
// -ffast-math.
#pragma once

#include <backstep/game.hpp>

#include <functional>

namespace backstep::inspect {

struct Swarm {
    std::array<float, 8> x{1, 2, 3, 4, 5, 6, 7, 8};
    std::array<float, 8> speed{};
    std::uint32_t tick = 0;
    std::uint32_t score = 0;

    static constexpr void fields(auto&& visit, auto&... swarm) {
        visit("x", swarm.x...);
        visit("speed", swarm.speed...);
        visit("tick", swarm.tick...);
        visit("score", swarm.score...);
    }
};

/// Moves `count` bodies on springs. It takes pointers so that its two builds share no inline function.
using Flight = void (*)(float* x, float* speed, std::size_t count, float push);
void fly_strictly(float* x, float* speed, std::size_t count, float push);
void fly_with_fast_math(float* x, float* speed, std::size_t count, float push);

Swarm& swarm_of(const GameState& state);

class SwarmGame final : public Game {
public:
    using Rule = std::function<void(Swarm&, const TickInputs&)>;
    /// `rule` is optional, and follows the flight.
    explicit SwarmGame(Flight flight = fly_strictly, Rule rule = {})
        : flight_(flight), rule_(std::move(rule)) {}

    [[nodiscard]] GameIdentity identity() const override { return {"swarm", revision, 1}; }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override;
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override;

    std::uint32_t revision = 1;

private:
    Flight flight_;
    Rule rule_;
};

}  // namespace backstep::inspect
