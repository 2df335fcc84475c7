// The method of measurement. `backstep bench` and the comparison with other engines share it.
#pragma once

#include <memory>
#include <optional>

#include "commands/named_view.hpp"
#include "runtime/program/command_line.hpp"

namespace backstep::commands {

/// How many ticks a measured rollback goes back.
inline constexpr std::size_t kRollbackTicks = 8;

/// A physics engine with a scene in it.
class Engine {
public:
    enum class Rollback : std::uint8_t {
        none,     ///< It cannot restore a state exactly, and only `step` is called.
        full,     ///< It simulates every body again.
        partial,  ///< It can reuse an earlier run of a tick.
    };
    virtual ~Engine() = default;

    [[nodiscard]] virtual Rollback rollback() const { return Rollback::none; }
    virtual void step() = 0;
    /// Slots are from 0 to kRollbackTicks.
    virtual void save(std::size_t /*slot*/) {}
    /// `reuse` says whether the steps that follow may reuse earlier runs.
    virtual void restore(std::size_t /*slot*/, bool /*reuse*/) {}
    /// Adds to the body's velocity, and wakes it.
    virtual void push(std::uint32_t /*body*/, Vec3 /*velocity*/) {}
    /// The state in bytes, without the scene where the engine can leave that out.
    [[nodiscard]] virtual std::vector<std::byte> snapshot() { return {}; }
};

struct BenchOptions {
    MatchSetup setup;
    Tick warm_up_ticks = 0;
    Tick ticks = 300;
    int rollbacks = 15;
    int threads = 1;
    int bots = 0;
    std::string pushed;  ///< A body's name. Empty: the highest one that is awake at the end.

    /// This object must outlive the parsing.
    void add_to(runtime::CommandLine& command_line, const GameDefinition& game);
};

/// A step is the mean over the ticks; the other times are medians. What an engine cannot do is zero.
struct Figures {
    double step_ms = 0;
    double save_ms = 0;
    double restore_ms = 0;
    double rollback_ms = 0;
    double full_rollback_ms = 0;
    std::size_t snapshot_bytes = 0;
    std::size_t compressed_bytes = 0;
};

/// Measures Backstep on one scene, and any peers in turns with it, so that all meet the same load.
/// One thread is timed by its processor time, several by the wall clock.
class Benchmark {
public:
    /// Throws UsageError.
    Benchmark(const GameDefinition& game, const BenchOptions& options);
    ~Benchmark();

    /// Before `run`, the scene as it starts, for peers to be built from.
    [[nodiscard]] const GameState& state() const;
    /// Backstep's figures, then each peer's. Call it once. Empty if a signal stopped it.
    std::vector<Figures> run(std::span<Engine* const> peers = {});
    /// After `run`: the name of the body that the rollbacks pushed, or "nothing".
    [[nodiscard]] std::string pushed() const { return pushed_ ? view_.name(state(), *pushed_) : "nothing"; }
    [[nodiscard]] std::size_t body_count() { return view_.of(state()).bodies.size(); }

private:
    class Ours;
    struct Entrant;

    [[nodiscard]] double now_ms() const;
    void time_steps(std::span<Entrant> entrants) const;
    void roll_back(Entrant& entrant, bool reuse, bool timed) const;

    BenchOptions options_;
    NamedView view_;
    bool can_push_;
    std::unique_ptr<Ours> ours_;
    std::optional<std::uint32_t> pushed_;
};

}  // namespace backstep::commands
