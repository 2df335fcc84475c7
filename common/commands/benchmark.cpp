#include "commands/benchmark.hpp"

#include <backstep/error.hpp>

#include <ctime>

#include "netcode/protocol/snapshot.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/key_values.hpp"
#include "runtime/program/program.hpp"

namespace backstep::commands {
namespace {

/// Short enough that engines share the machine's moods, long enough that each works from warm caches.
constexpr Tick kTicksPerTurn = 15;
constexpr int kRollbacksPerTurn = 5;
constexpr float kPushSpeed = 1;

double median(std::vector<double> values) {
    if (values.empty()) return 0;
    std::sort(values.begin(), values.end());
    return 0.5 * (values[values.size() / 2] + values[(values.size() - 1) / 2]);
}

std::uint32_t dynamic_body_named(NamedView& view, const GameState& state, const std::string& name) {
    for (const BodyView& body : view.of(state).bodies) {
        if (body.dynamic && view.name(state, body.id) == name) return body.id;
    }
    throw UsageError("--push: the scene has no dynamic body named '" + name + "'");
}

/// Sleepers count only if nothing is awake.
std::optional<std::uint32_t> highest_awake_body(const SceneView& view) {
    const auto rank = [](const BodyView& body) {
        return std::tuple(body.dynamic, !body.asleep, body.position_m.y);
    };
    const auto best = std::ranges::max_element(view.bodies, {}, rank);
    return best != view.bodies.end() && best->dynamic ? std::optional(best->id) : std::nullopt;
}

}  // namespace

/// The game as a client runs it. Its players hold what they last did during the rollbacks.
class Benchmark::Ours final : public Engine {
public:
    Ours(const GameDefinition& game, const BenchOptions& options)
        : state(game.load_match(options.setup)),
          tools_(game.body_tools),
          game_(game.make_game({options.threads})),
          bots_(game, options.bots, MatchSetup().seed),
          playing_(options.bots > 0) {
        if (!game_->set_reuse_results(true)) plain_game_ = game.make_game({options.threads, false});
        for (std::unique_ptr<GameState>& slot : saved_) slot = game_->new_state();
    }

    [[nodiscard]] Rollback rollback() const override { return Rollback::partial; }
    void step() override {
        if (playing_) inputs_ = bots_.next_inputs(*state);
        effects_.clear();
        (reuse_ || !plain_game_ ? game_ : plain_game_)->step(*state, inputs_, effects_);
    }
    void save(std::size_t slot) override {
        playing_ = false;
        inputs_.events.clear();
        inputs_.commands.clear();
        saved_[slot]->assign(*state);
    }
    void restore(std::size_t slot, bool reuse) override {
        game_->set_reuse_results(reuse_ = reuse);
        state->assign(*saved_[slot]);
    }
    void push(std::uint32_t body, Vec3 velocity) override { tools_.push(*state, body, velocity); }
    [[nodiscard]] std::vector<std::byte> snapshot() override {
        std::vector<std::byte> bytes;
        tools_.save ? tools_.save(*state, bytes) : state->save(bytes);
        return bytes;
    }

    const std::unique_ptr<GameState> state;

private:
    BodyTools tools_;
    std::unique_ptr<Game> game_;
    std::unique_ptr<Game> plain_game_;  ///< For a game that cannot stop reusing results once it is made.
    bool reuse_ = true;
    runtime::OfflinePlayers bots_;
    bool playing_;
    TickInputs inputs_;
    std::array<std::unique_ptr<GameState>, kRollbackTicks + 1> saved_;
    std::vector<Effect> effects_;
};

struct Benchmark::Entrant {
    Engine* engine;
    Figures figures;
    int pushes = 0;
    std::vector<double> saves_ms;
    std::vector<double> restores_ms;
    std::vector<double> rollbacks_ms;
    std::vector<double> full_rollbacks_ms;
};

void BenchOptions::add_to(runtime::CommandLine& command_line, const GameDefinition& game) {
    if (!game.scenes.empty()) {
        command_line.text("SCENE", "NAME|FILE", setup.scene, runtime::scene_help(game));
        command_line.require("SCENE");
    }
    runtime::add_settings_option(command_line, game, setup);
    command_line.number("--bots", "N", bots, 0, runtime::seats_of(game),
                        "Bots that play; their thinking counts towards the step");
    command_line.number("--warm-up", "N", warm_up_ticks, 0, 1'000'000, "Ticks to step before the timed ones");
    command_line.number("--ticks", "N", ticks, 1, 1'000'000, "Ticks to time");
    command_line.number("--rollbacks", "N", rollbacks, 1, 10'000, "Rollbacks of each kind to time");
    command_line.number("--threads", "N", threads, 1, runtime::kMaxThreads,
                        "Threads of the physics; several are timed by the wall clock");
    command_line.text("--push", "NAME", pushed,
                      "The body that a rollback pushes; by default the highest one that is awake");
}

Benchmark::Benchmark(const GameDefinition& game, const BenchOptions& options)
    : options_(options),
      view_(game),
      can_push_(game.body_tools.push),
      ours_(std::make_unique<Ours>(game, options)) {
    if (!options.pushed.empty() && !can_push_)
        throw UsageError("--push: this game's bodies cannot be pushed");
    if (!options.pushed.empty()) pushed_ = dynamic_body_named(view_, state(), options.pushed);
}
Benchmark::~Benchmark() = default;

const GameState& Benchmark::state() const {
    return *ours_->state;
}

double Benchmark::now_ms() const {
    timespec time{};
    clock_gettime(options_.threads == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) * 1e-6;
}

void Benchmark::time_steps(std::span<Entrant> entrants) const {
    const auto step = [](Engine& engine, Tick ticks) {
        for (Tick tick = 0; tick < ticks && !runtime::stop_requested(); ++tick) engine.step();
    };
    for (Entrant& entrant : entrants) step(*entrant.engine, options_.warm_up_ticks);
    for (Tick done = 0; done < options_.ticks; done += kTicksPerTurn) {
        for (Entrant& entrant : entrants) {
            const double start_ms = now_ms();
            step(*entrant.engine, std::min(kTicksPerTurn, options_.ticks - done));
            entrant.figures.step_ms += (now_ms() - start_ms) / static_cast<double>(options_.ticks);
        }
    }
}

void Benchmark::roll_back(Entrant& entrant, bool reuse, bool timed) const {
    Engine& engine = *entrant.engine;
    const float heading_rad =
        2.4F * static_cast<float>(entrant.pushes++);  // near the golden angle: no repeats
    const Vec3 velocity = kPushSpeed * Vec3(std::cos(heading_rad), 0, std::sin(heading_rad));

    const double start_ms = now_ms();
    engine.restore(0, reuse);
    const double restored_ms = now_ms();
    if (pushed_) engine.push(*pushed_, velocity);
    for (std::size_t slot = 1; slot < kRollbackTicks; ++slot) {
        engine.step();
        engine.save(slot);
    }
    engine.step();
    const double stepped_ms = now_ms();
    engine.save(kRollbackTicks);
    const double end_ms = now_ms();

    if (!timed) return;
    entrant.restores_ms.push_back(restored_ms - start_ms);
    entrant.saves_ms.push_back(end_ms - stepped_ms);
    (reuse ? entrant.rollbacks_ms : entrant.full_rollbacks_ms).push_back(end_ms - start_ms);
}

std::vector<Figures> Benchmark::run(std::span<Engine* const> peers) {
    std::vector<Entrant> entrants{{ours_.get()}};
    for (Engine* peer : peers) entrants.push_back({peer});
    time_steps(entrants);
    if (!pushed_ && can_push_) pushed_ = highest_awake_body(view_.of(state()));

    std::vector<Entrant*> rolling;
    for (Entrant& entrant : entrants) {
        if (entrant.engine->rollback() == Engine::Rollback::none) continue;
        rolling.push_back(&entrant);
        const std::vector<std::byte> bytes = entrant.engine->snapshot();
        entrant.figures.snapshot_bytes = bytes.size();
        entrant.figures.compressed_bytes = netcode::compress(bytes).size();
        // The first run of the ticks that are rolled back.
        entrant.engine->save(0);
        for (std::size_t slot = 1; slot <= kRollbackTicks; ++slot) {
            entrant.engine->step();
            entrant.engine->save(slot);
        }
    }
    for (int left = options_.rollbacks; left > 0 && !runtime::stop_requested(); left -= kRollbacksPerTurn) {
        for (Entrant* entrant : rolling) {
            const bool partial = entrant->engine->rollback() == Engine::Rollback::partial;
            roll_back(*entrant, partial, false);  // to fill the caches, and the pools of memory
            for (int round = 0; round < std::min(left, kRollbacksPerTurn); ++round) {
                if (partial) roll_back(*entrant, true, true);
                roll_back(*entrant, false, true);
            }
        }
    }
    if (runtime::stop_requested()) return {};

    std::vector<Figures> all;
    for (const Entrant& entrant : entrants) {
        Figures& figures = all.emplace_back(entrant.figures);
        figures.save_ms = median(entrant.saves_ms);
        figures.restore_ms = median(entrant.restores_ms);
        figures.full_rollback_ms = median(entrant.full_rollbacks_ms);
        figures.rollback_ms =
            entrant.rollbacks_ms.empty() ? figures.full_rollback_ms : median(entrant.rollbacks_ms);
    }
    return all;
}

}  // namespace backstep::commands
