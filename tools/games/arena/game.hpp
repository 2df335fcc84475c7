#pragma once

#include <backstep/program.hpp>

#include "arena/state.hpp"

namespace backstep::arena {

/// Goes up with each change to what a step computes, or to how a state is saved or hashed.
inline constexpr std::uint32_t kSimulationRevision = 2;
static_assert(physics::World::kRevision == 2, "Raise kSimulationRevision with it");

/// A gentler touch gives no effect. Of more impacts than this in a tick, the hardest give one.
inline constexpr float kMinImpactSpeed = 1.5F;
inline constexpr std::size_t kMaxImpactsPerTick = 32;

/// A tick is: players join and leave, each acts, the physics steps, the referee judges.
class ArenaGame final : public Game {
public:
    /// Throws UsageError unless `threads` is from 1 to physics::kMaxThreads.
    explicit ArenaGame(const GameOptions& options = {});

    [[nodiscard]] GameIdentity identity() const override;
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override;
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override;
    void add_predicted_regions(const GameState& state, PlayerSlot player,
                               std::vector<Region>& out) const override;
    bool predict(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects,
                 std::span<const Region> regions) override;
    [[nodiscard]] StepWork last_step_work() const override;
    std::string take_warning(const GameState& state) override;

    void list_simulated(std::vector<std::uint32_t>& ids) const override { stepper_.list_simulated(ids); }
    bool set_reuse_results(bool reuse) override {
        reuse_results_ = reuse;
        return true;
    }
    /// What the physics did in the latest step.
    [[nodiscard]] const physics::StepReport& report() const { return report_; }

private:
    void emit_impacts(std::vector<Effect>& effects);

    physics::Stepper stepper_;
    std::vector<physics::ContactEvent> events_;
    physics::StepReport report_;
    physics::LimitWatch limits_;
    bool reuse_results_;
};

}  // namespace backstep::arena
