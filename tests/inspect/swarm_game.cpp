#include "swarm_game.hpp"

#include <backstep/archive.hpp>
#include <backstep/error.hpp>

namespace backstep::inspect {
namespace {

struct SwarmState final : GameState {
    void assign(const GameState& other) override { swarm = swarm_of(other); }
    [[nodiscard]] std::uint64_t hash() const override { return hash_record(swarm); }
    void save(std::vector<std::byte>& out) const override {
        out.resize(out.size() + sizeof swarm);
        std::memcpy(&out[out.size() - sizeof swarm], &swarm, sizeof swarm);
    }
    void load(std::span<const std::byte> bytes) override {
        if (bytes.size() != sizeof swarm) throw DecodeError("its size is wrong");
        std::memcpy(&swarm, bytes.data(), sizeof swarm);
    }
    void diff(const GameState& theirs, std::size_t limit, std::vector<FieldDifference>& out) const override {
        Differ(limit, out).records("swarm", swarm, swarm_of(theirs));
    }
    [[nodiscard]] float distance_m(const GameState& /*other*/) const override { return 0; }
    std::optional<FieldName> inject_desync() override {
        swarm.score ^= 1;
        return FieldName{"swarm", "score"};
    }

    /// Tests write to states that they should only read, as a faulty game would.
    mutable Swarm swarm;
};

}  // namespace

Swarm& swarm_of(const GameState& state) {
    return dynamic_cast<const SwarmState&>(state).swarm;
}

std::unique_ptr<GameState> SwarmGame::new_state() const {
    return std::make_unique<SwarmState>();
}

void SwarmGame::step(GameState& state, const TickInputs& inputs, std::vector<Effect>& /*effects*/) {
    Swarm& swarm = swarm_of(state);
    ++swarm.tick;
    auto push = static_cast<float>(swarm.tick % 50);
    for_each_slot(inputs.present, [&](PlayerSlot slot) { push += inputs.players[slot].held[0]; });
    flight_(swarm.x.data(), swarm.speed.data(), swarm.x.size(), push);
    if (rule_) rule_(swarm, inputs);
}

}  // namespace backstep::inspect
