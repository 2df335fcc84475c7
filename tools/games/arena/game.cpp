#include "arena/game.hpp"

#include <backstep/error.hpp>
#include <backstep/math.hpp>

#include <tuple>

#include "arena/arena.hpp"
#include "arena/effects.hpp"
#include "arena/player.hpp"
#include "arena/referee.hpp"

namespace backstep::arena {
namespace {

physics::StepOptions step_options(int threads) {
    if (threads < 1 || threads > static_cast<int>(physics::kMaxThreads)) {
        throw UsageError("the number of threads must be from 1 to " + std::to_string(physics::kMaxThreads));
    }
    return {.threads = static_cast<std::uint32_t>(threads)};
}

}  // namespace

ArenaGame::ArenaGame(const GameOptions& options)
    : stepper_(step_options(options.threads)), reuse_results_(options.reuse_results) {}

GameIdentity ArenaGame::identity() const {
    return {"arena", kSimulationRevision, kHeldBytes, kMaxPlayers};
}

std::unique_ptr<GameState> ArenaGame::new_state() const {
    return std::make_unique<ArenaState>();
}

void ArenaGame::step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) {
    const StandardFloatMode float_mode;
    ArenaState& arena = ArenaState::of(state);
    ++arena.match.tick;
    update_roster(arena, inputs);
    for_each_slot(inputs.present,
                  [&](PlayerSlot slot) { play(arena, slot, to_controls(inputs.players[slot]), effects); });
    step_physics(arena);
    note_touches(arena, events_);
    emit_impacts(effects);
    referee(arena, effects);
}

void ArenaGame::step_physics(ArenaState& arena) {
    report_ = reuse_results_ ? stepper_.step(arena.world, events_, arena.match.tick)
                             : stepper_.step(arena.world, events_);
}

StepWork ArenaGame::last_step_work() const {
    return {report_.stepped_bodies - stepper_.reused_bodies(), stepper_.reused_bodies()};
}

std::string ArenaGame::take_warning(const GameState& state) {
    const ArenaState& arena = ArenaState::of(state);
    const std::string news = limits_.news(report_, [&](BodyId id) { return arena.scene().name_of(id); });
    return news.empty() ? news : "tick " + std::to_string(arena.match.tick) + ": " + news;
}

void ArenaGame::emit_impacts(std::vector<Effect>& effects) {
    using Event = physics::ContactEvent;
    std::erase_if(events_, [](const Event& event) { return event.approach_speed < kMinImpactSpeed; });
    const std::size_t count = std::min(events_.size(), kMaxImpactsPerTick);
    const auto harder = [](const Event& x, const Event& y) {
        return std::tie(y.approach_speed, x.a, x.b, x.part_a, x.part_b) <
               std::tie(x.approach_speed, y.a, y.b, y.part_a, y.part_b);
    };
    std::partial_sort(events_.begin(), events_.begin() + static_cast<std::ptrdiff_t>(count), events_.end(),
                      harder);
    for (const Event& event : std::span(events_).first(count)) {
        const Vec3 at = event.point_m;
        effects.push_back({static_cast<std::uint32_t>(EffectKind::impact),
                           event.a,
                           event.b,
                           {at.x, at.y, at.z},
                           event.approach_speed});
    }
}

std::unique_ptr<Game> make_game(const GameOptions& options) {
    return std::make_unique<ArenaGame>(options);
}

}  // namespace backstep::arena
