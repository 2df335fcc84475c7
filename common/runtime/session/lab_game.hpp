#pragma once

#include <backstep/program.hpp>

#include <atomic>

#include "base/triple_buffer.hpp"

namespace backstep::runtime {

/// The third kind of fault, a write to the state outside the step, is LabGame::flip_a_bit.
enum class Fault : std::uint8_t {
    none,
    arithmetic,    ///< The step rounds a number differently, the same way each time that it runs the tick.
    hidden_state,  ///< The step changes a number by an amount that depends on a counter outside the state.
};

/// A game's rules as a client runs them, for the overlay: with a fault on demand, and a note of what
/// rollbacks simulate. A fault is a real flaw in the step of one tick, so it gives one desync, and leaves no
/// mark but its result. All but `arm` and `aim` belongs to the stepping thread.
class LabGame final : public Game {
public:
    LabGame(const GameDefinition& game, const GameOptions& options);

    /// Whether the game's definition has what the faults need.
    [[nodiscard]] bool has_faults() const { return tick_of_ && perturb_; }
    /// It strikes the next new tick in which something moves.
    void arm(Fault fault) { armed_ = fault; }
    /// The bodies that faults go to, the best first. Without any, they go to the fastest.
    void aim(std::span<const std::uint32_t> bodies);
    std::optional<FieldName> flip_a_bit(GameState& state);
    /// By how much a state's own tick, which is what `fault_at` takes, is behind the match's.
    [[nodiscard]] Tick paused_ticks(Tick tick, const GameState& state) const {
        return tick_of_ ? tick - tick_of_(state) : 0;
    }
    [[nodiscard]] Fault fault_at(Tick tick) const;
    /// A new connection or match may count its ticks from the start again.
    void start_timeline();

    /// Noting costs a little for each simulated body, so it starts off.
    void watch_rollbacks(bool on) { watching_ = on; }
    /// Overwrites `bodies` with, for each body id up to some limit, whether a rollback simulated it while the
    /// last `ticks` new ticks were run.
    void list_resimulated(Tick ticks, std::vector<bool>& bodies) const;

    [[nodiscard]] GameIdentity identity() const override { return rules_->identity(); }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override { return rules_->new_state(); }
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override;
    void add_predicted_regions(const GameState& state, PlayerSlot player,
                               std::vector<Region>& out) const override {
        rules_->add_predicted_regions(state, player, out);
    }
    bool predict(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects,
                 std::span<const Region> regions) override;
    [[nodiscard]] StepWork last_step_work() const override { return rules_->last_step_work(); }

private:
    struct FaultyTick {
        Tick tick = -1;
        Fault fault = Fault::none;
        std::optional<std::uint32_t> body{};
    };
    /// A further fault replaces the oldest.
    static constexpr std::size_t kFaultyTicks = 16;

    void after_step(GameState& state);
    bool strike(const FaultyTick& faulty, GameState& state);
    /// Empty if nothing that it may strike moves.
    std::optional<FaultyTick> strike_anew(Tick tick, Fault fault, GameState& state);
    [[nodiscard]] const std::vector<std::uint32_t>& victims();
    void note_resimulated();

    std::unique_ptr<Game> rules_;
    std::function<Tick(const GameState&)> tick_of_;
    std::function<bool(GameState&, float)> perturb_;
    decltype(BodyTools::change_velocity) change_velocity_;
    TripleBuffer<std::vector<std::uint32_t>> victims_;
    Tick newest_tick_ = 0;

    std::atomic<Fault> armed_ = Fault::none;
    std::array<FaultyTick, kFaultyTicks> faulty_ticks_;
    std::size_t faults_ = 0;
    std::uint32_t gusts_ = 0;

    bool watching_ = false;
    std::vector<std::uint32_t> simulated_;
    std::vector<Tick> resimulated_at_;  ///< By id: what `newest_tick_` was.
};

}  // namespace backstep::runtime
