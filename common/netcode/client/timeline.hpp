#pragma once

#include "netcode/client/effect_ledger.hpp"
#include "netcode/client/input_log.hpp"
#include "netcode/client/spread_meter.hpp"

namespace backstep::netcode {

/// A client's states: confirmed ones, which come from the server's inputs only, and predicted ones after
/// them. This is where rollback happens. A tick whose step throws is skipped: a rollback then takes it back,
/// or a repair does.
class Timeline {
public:
    struct Pass {
        int steps = 0;
        int rollback_ticks = 0;
        bool repair = false;
        float correction_m = 0;
        StepWork rollback_work;
        int failed_steps = 0;
    };
    struct Confirmation {
        std::uint64_t hash = 0;
        Micros time = 0;
        std::uint64_t stepped_hash =
            0;  ///< As the step left it. If that is another, something wrote to it since.
    };

    /// Starts from the snapshot `state` of `tick`.
    Timeline(Game& game, const Spans& spans, const InputLog& inputs, ClientHost& host, Micros now, Tick tick,
             const GameState& state);

    /// Replaces `tick` and starts a new hash chain after it. The next pass simulates from there.
    void adopt(Micros now, Tick tick, const GameState& state);
    /// Call it before adopting the repair of `tick`, to have the host told how the desync had spread since.
    void measure_spread(Tick desync_tick, Tick tick);
    /// Rolls back to before the first tick whose inputs are now known better, then confirms and predicts up
    /// to `target`, which is at most Spans::max_lead past the authoritative inputs.
    Pass run(Micros now, Tick target, int max_steps);
    /// The server has verified `tick`, so no desync can need the states before it, and their memory is freed.
    void release_before(Tick tick);
    /// Flips a bit in `tick`, or in the next tick to be confirmed if that one has passed.
    void inject_desync_at(Tick tick) { injections_.push_back(tick); }
    /// Cancels those that have no outcome yet. No pass may follow.
    void cancel_effects() { ledger_.cancel_all(); }

    [[nodiscard]] Tick head() const { return head_; }
    [[nodiscard]] Tick confirmed_tick() const { return confirmed_; }
    /// The highest tick that was ever confirmed. During the catch-up after a repair it is past
    /// `confirmed_tick`.
    [[nodiscard]] Tick settled_tick() const { return settled_; }
    [[nodiscard]] std::uint64_t hash_chain() const { return chain_; }

    [[nodiscard]] const GameState& head_state() const { return *frames_.at(head_).state; }
    [[nodiscard]] bool head_is_paused() const { return frames_.at(head_).inputs.paused; }
    /// False if prediction culling has left anything out of it.
    [[nodiscard]] bool head_is_exact() const { return frames_.at(head_).exact; }
    /// The state before the head, in the same run; the head itself if it came from a snapshot.
    [[nodiscard]] const GameState& state_before_head() const {
        return *frames_.at(std::max(head_ - 1, base_)).state;
    }
    /// Null if the tick is not confirmed, or is too old.
    [[nodiscard]] const GameState* confirmed_state(Tick tick) const;
    /// Null likewise.
    [[nodiscard]] const TickInputs* confirmed_inputs(Tick tick) const {
        return confirmed_state(tick) != nullptr ? &frames_.at(tick).inputs : nullptr;
    }
    [[nodiscard]] const Confirmation* confirmation(Tick tick) const {
        return tick <= confirmed_ ? confirmations_.find(tick) : nullptr;
    }

private:
    struct Frame {
        std::unique_ptr<GameState> state;
        TickInputs inputs;  ///< That it was simulated with.
        bool exact = true;  ///< Nothing was left out of it, or of a tick before. Only then is it hashed.
        std::uint64_t stepped_hash = 0;
        std::string problem;  ///< If its step threw. The state is then that of the tick before.
    };
    /// Of each kind, predicted and confirmed. Saving a whole state for each would stall the client.
    static constexpr int kMaxReportedFailures = 3;

    Frame& start_frame(Tick tick);
    [[nodiscard]] Tick last_tick_that_stands() const;
    void rewind(Tick tick);
    void step();
    void report_failure(Tick tick, bool predicted);
    void confirm_next(Micros now);
    void settle(Micros now, std::uint64_t hash);

    Game& game_;
    const InputLog& inputs_;
    ClientHost& host_;
    EffectLedger ledger_;
    SpreadMeter spread_;
    std::vector<Effect> effects_;
    std::vector<Region> regions_;  ///< Of the latest step.
    std::vector<Tick> injections_;

    std::unique_ptr<GameState> empty_state_;
    TickRing<Frame> frames_;
    TickRing<Confirmation> confirmations_;
    Tick oldest_kept_;
    Tick base_;
    Tick confirmed_;
    Tick settled_;
    Tick head_;
    std::uint64_t chain_ = 0;

    /// The head before a rollback that has not got back to it yet, to measure the correction against.
    std::optional<Tick> abandoned_tick_;
    std::unique_ptr<GameState> abandoned_state_;
    bool abandoned_exact_ = true;
    bool repairing_ = false;
    std::array<int, 2> reported_failures_{};
};

}  // namespace backstep::netcode
