#pragma once

#include "arena/state.hpp"
#include "physics/step_hint.hpp"

namespace backstep::arena {

/// Goes up with each change to what a step computes, in the rules or in the physics.
inline constexpr std::uint32_t kSimulationRevision = 1;

/// A gentler touch gives no effect. Of more impacts than this in a tick, the hardest give one.
inline constexpr float kMinImpactSpeed = 1.5F;
inline constexpr std::size_t kMaxImpactsPerTick = 32;

/// A tick is: players join and leave, each acts, the physics steps, the referee judges.
class ArenaGame final : public Game {
public:
    /// Throws UsageError unless `threads` is from 1 to physics::kMaxThreads.
    explicit ArenaGame(int threads = 1);

    [[nodiscard]] GameIdentity identity() const override;
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override;
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override;
    [[nodiscard]] StepWork last_step_work() const override { return work_; }

    /// With false, every step simulates all that is awake, and keeps no hint. The results are the same.
    void use_hints(bool use) { use_hints_ = use; }
    /// What the physics did in the latest step.
    [[nodiscard]] const physics::StepReport& report() const { return report_; }
    [[nodiscard]] const physics::Stepper& stepper() const { return stepper_; }

private:
    /// A deeper rollback finds the hints of later ticks, which save little but do no harm.
    static constexpr std::size_t kHintTicks = 64;

    void step_physics(ArenaState& arena);
    void emit_impacts(std::vector<Effect>& effects);

    physics::Stepper stepper_;
    std::vector<physics::ContactEvent> events_;
    physics::StepReport report_;
    StepWork work_;

    /// By tick. Empty until a tick is run for the second time, so that a server never pays for them.
    std::vector<physics::StepHint> hints_;
    Tick last_tick_ = 0;
    bool use_hints_ = true;
};

}  // namespace backstep::arena
