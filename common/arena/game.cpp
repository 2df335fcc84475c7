#include "arena/game.hpp"

#include <tuple>

#include "arena/arena.hpp"
#include "arena/effects.hpp"
#include "arena/player.hpp"
#include "arena/referee.hpp"
#include "base/error.hpp"
#include "base/float_mode.hpp"

namespace backstep::arena {
namespace {

physics::StepOptions step_options(int threads) {
    if (threads < 1 || threads > static_cast<int>(physics::kMaxThreads)) {
        throw UsageError("the number of threads must be from 1 to " + std::to_string(physics::kMaxThreads));
    }
    return {.threads = static_cast<std::uint32_t>(threads)};
}

}  // namespace

ArenaGame::ArenaGame(int threads) : stepper_(step_options(threads)) {}

GameIdentity ArenaGame::identity() const {
    return {"arena", kSimulationRevision, kHeldBytes};
}

std::unique_ptr<GameState> ArenaGame::new_state() const {
    return std::make_unique<ArenaState>();
}

void ArenaGame::step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) {
    const StandardFloatMode float_mode;
    ArenaState& arena = ArenaState::of(state);
    ++arena.match.tick;
    update_roster(arena, inputs.present);
    for_each_slot(inputs.present,
                  [&](PlayerSlot slot) { play(arena, slot, to_controls(inputs.players[slot]), effects); });
    step_physics(arena);
    emit_impacts(effects);
    referee(arena, effects);
}

void ArenaGame::step_physics(ArenaState& arena) {
    const Tick tick = arena.match.tick;
    if (use_hints_ && tick <= last_tick_) hints_.resize(kHintTicks);
    last_tick_ = tick;
    if (!use_hints_ || hints_.empty()) {
        report_ = stepper_.step(arena.world, events_);
        work_ = {report_.stepped_bodies, 0};
        return;
    }
    physics::StepHint& hint = hints_[static_cast<std::size_t>(tick) % kHintTicks];
    report_ = stepper_.step(arena.world, events_, hint);
    work_ = {report_.stepped_bodies - hint.reused_bodies(), hint.reused_bodies()};
}

void ArenaGame::emit_impacts(std::vector<Effect>& effects) {
    using Event = physics::ContactEvent;
    std::erase_if(events_, [](const Event& event) { return event.approach_speed < kMinImpactSpeed; });
    const std::size_t count = std::min(events_.size(), kMaxImpactsPerTick);
    const auto harder = [](const Event& x, const Event& y) {
        return std::tie(y.approach_speed, x.a, x.b) < std::tie(x.approach_speed, y.a, y.b);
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

std::unique_ptr<Game> make_game(int threads) {
    return std::make_unique<ArenaGame>(threads);
}

}  // namespace backstep::arena
