// The sync test, after GGPO's: rolling back on every tick must give what a straight run gives. It knows a
// game only by its interface.
#pragma once

#include <backstep/game.hpp>
#include <backstep/math.hpp>

#include <deque>
#include <functional>

#include "netcode/desync/diagnosis.hpp"

namespace backstep::netcode {

struct SyncFailure {
    Tick tick = 0;    ///< The first whose re-run differs.
    std::string run;  ///< Which one, such as "when it is run again after a rollback".
    /// Unknown if the run is a Follower's with a Game that may compute differently, which only its maker can
    /// judge.
    Cause cause = Cause::unknown;
    /// `ours` is the re-run and `theirs` the straight run. Empty if only the effects differ.
    std::vector<FieldDifference> differences;
    /// If not empty, the failure is instead that the tick does not survive a snapshot, for this reason.
    std::string snapshot_fault;
};

class SyncTest {
public:
    using GameFactory = std::function<std::unique_ptr<Game>()>;
    static constexpr std::size_t kMaxDifferences = 20;

    /// Loading a whole state costs far more than a step.
    static constexpr Tick kSnapshotEveryTicks = 16;

    /// A Game that starts from a snapshot and only goes forward, as a spectator's does.
    struct Follower {
        std::string run;  ///< As in SyncFailure.
        GameFactory make_game;
        Tick lifetime = 0;  ///< After so many ticks a new one joins. Zero: never.
        bool same_arithmetic = true;
    };

    /// `seed` chooses the wrong guesses. `start` is a state of `straight_game`, which `make_game` makes if it
    /// is null. The states of `make_game` and of followers must take those in `assign` and `diff`.
    SyncTest(GameFactory make_game, const GameState& start, int depth, std::uint64_t seed,
             std::unique_ptr<Game> straight_game = nullptr);
    /// They are checked last, in this order.
    void add(Follower follower) { followers_.push_back({std::move(follower)}); }

    /// Takes the straight run one tick on. Then it goes `depth` ticks back three times: to run them with
    /// wrong inputs, to run them rightly on the same Game, and to run them rightly on a new Game, which has
    /// no caches. It compares the state and effects of each rightly run tick. Now and then it
    /// also saves and loads the state. Stop at a failure. Throws StepError if any step throws, or the
    /// straight one leaves an invalid state.
    std::optional<SyncFailure> advance(const TickInputs& inputs);

    /// Of the straight run.
    [[nodiscard]] const GameState& state() const { return *straight_; }
    [[nodiscard]] std::int64_t compared_ticks() const { return compared_ticks_; }
    /// How many runs on wrong inputs ended in another state than the straight run's.
    [[nodiscard]] std::int64_t mispredictions() const { return mispredictions_; }

private:
    struct Frame {
        TickInputs inputs;
        std::unique_ptr<GameState> state;
        std::uint64_t hash = 0;
        std::vector<Effect> effects;
    };

    struct Following {
        Follower follower;
        std::unique_ptr<Game> game;
        std::unique_ptr<GameState> state;
        std::unique_ptr<GameState> next;
    };

    /// Steps `state`, and swaps it with `spare`, which then holds the tick before.
    void step(Game& game, Tick tick, const TickInputs& inputs, std::unique_ptr<GameState>& state,
              std::unique_ptr<GameState>& spare, bool predicted = false);
    [[nodiscard]] SyncFailure mismatch(Tick tick, std::string run, const GameState& state,
                                       const Frame& frame) const;
    std::optional<SyncFailure> follow(Following& following);
    std::optional<SyncFailure> try_snapshot();
    void mispredict();
    std::optional<SyncFailure> rerun(Game& game);

    GameFactory make_game_;
    std::unique_ptr<Game> straight_game_;
    std::unique_ptr<Game> rollback_game_;
    std::unique_ptr<GameState> straight_;
    std::unique_ptr<GameState> saved_;       ///< The state before the oldest frame, as a re-run made it.
    std::unique_ptr<GameState> next_saved_;  ///< The one after it.
    std::unique_ptr<GameState> scratch_;
    std::unique_ptr<GameState> spare_;
    std::unique_ptr<GameState> previous_;  ///< The straight run's tick before.
    std::uint64_t previous_hash_;
    std::vector<Following> followers_;
    std::deque<Frame> frames_;  ///< The straight run's latest ticks.
    Slots present_before_;      ///< In the tick before those.
    std::vector<Effect> effects_;
    std::size_t depth_;
    Random random_;
    Tick tick_ = 0;
    std::int64_t compared_ticks_ = 0;
    std::int64_t mispredictions_ = 0;
};

}  // namespace backstep::netcode
