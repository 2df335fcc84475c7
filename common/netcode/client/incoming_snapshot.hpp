#pragma once

#include "netcode/client/comparison.hpp"
#include "netcode/protocol/transfer.hpp"

namespace backstep::netcode {

/// A snapshot on its way in. For a desync it pins the client's own states, so that they can be compared
/// however long the transfer takes, and meanwhile runs the first bad tick again to see what this process
/// makes of it.
class IncomingSnapshot {
public:
    /// After a comparison, which must have been answered, it is a patch.
    IncomingSnapshot(const SnapshotBegin& begin, std::optional<Comparison> comparison)
        : receiver_(begin), comparison_(std::move(comparison)) {}

    [[nodiscard]] SnapshotReceiver& receiver() { return receiver_; }
    [[nodiscard]] float share() const { return receiver_.share(); }
    [[nodiscard]] std::size_t total_bytes() const { return receiver_.total_bytes(); }
    [[nodiscard]] const SnapshotBegin& begin() const { return receiver_.begin(); }

    /// Call it before each pass, until the snapshot is adopted. It takes one step at most.
    void pin_evidence(Game& game, const Timeline& timeline, const InputLog& inputs);
    /// Once it is complete. Throws if the bytes do not give the announced state.
    [[nodiscard]] std::unique_ptr<GameState> load(const Game& game);
    /// For a desync, after `load`.
    [[nodiscard]] DesyncReport report(Micros now, Game& game, const GameState& servers);

private:
    /// The bad tick three times. Between them come the tick after it, as in a rollback, and the one before
    /// it, as on the server. Either moves whatever the step keeps outside the state.
    static constexpr int kTrialSteps = 5;

    void pin_agreed(const Game& game, const Timeline& timeline, const InputLog& inputs, Tick bad_tick);
    void take_trial_step(Game& game);

    SnapshotReceiver receiver_;
    std::optional<Comparison> comparison_;
    Bytes raw_;
    std::optional<Micros> bad_tick_confirmed_at_;
    std::unique_ptr<GameState> ours_;
    std::unique_ptr<GameState> agreed_;
    std::unique_ptr<GameState> first_bad_;
    std::unique_ptr<GameState> earlier_;  ///< The state before `agreed_`, if the client still had it.
    TickInputs earlier_inputs_;
    DesyncReport evidence_;
    std::unique_ptr<GameState> trial_;
    int trial_steps_ = 0;
};

}  // namespace backstep::netcode
