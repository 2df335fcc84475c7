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

/// With more players, a client predicts only so far around its own, unless the scene says how far.
constexpr int kMostFullyPredictedPlayers = 32;
constexpr float kCrowdRadiusM = 12;
constexpr float kShotRadiusM = 0.5F;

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
    predict(state, inputs, effects, {});
}

void ArenaGame::add_predicted_regions(const GameState& state, PlayerSlot player,
                                      std::vector<Region>& out) const {
    const ArenaState& arena = ArenaState::of(state);
    const Scene& scene = arena.scene();
    const bool crowded = arena.present().count() > kMostFullyPredictedPlayers;
    const float radius_m = scene.predicted_radius_m > 0 || !crowded ? scene.predicted_radius_m
                                                                    : kCrowdRadiusM * scene.player_scale;
    if (radius_m <= 0 || arena.find_player(player) == nullptr) return;
    out.push_back(Region::around(arena.world.motion(scene.avatar_id(player)).position_m, radius_m));
    // What the player shoots, and what the match is about, are never late.
    for (std::uint32_t index = 0; index < kProjectilesPerPlayer; ++index) {
        if (const physics::Motion* shot = arena.world.motions().find(scene.projectile_id(player, index)))
            out.push_back(Region::around(shot->position_m, kShotRadiusM * scene.player_scale));
    }
    for (const BodyId ball : scene.balls)
        out.push_back(Region::around(arena.world.motion(ball).position_m, 0));
}

bool ArenaGame::predict(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects,
                        std::span<const Region> regions) {
    const StandardFloatMode float_mode;
    ArenaState& arena = ArenaState::of(state);
    ++arena.match.tick;
    update_roster(arena, inputs);
    for_each_slot(inputs.present,
                  [&](PlayerSlot slot) { play(arena, slot, to_controls(inputs.players[slot]), effects); });
    report_ = reuse_results_ ? stepper_.predict(arena.world, events_, arena.match.tick, regions)
                             : stepper_.step(arena.world, events_);
    note_touches(arena, events_);
    emit_impacts(effects);
    referee(arena, effects);
    return stepper_.culled_bodies() == 0;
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
