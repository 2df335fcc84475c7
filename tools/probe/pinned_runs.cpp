#include "probe/pinned_runs.hpp"

#include "arena/offline_match.hpp"
#include "arena/scene_file.hpp"
#include "base/hash.hpp"

namespace backstep::probe {
namespace {

/// Embedded, so that the probe is the one file to copy to a new platform.
constexpr std::string_view kWorkshop =
#include "workshop.inc"
    ;

arena::ArenaState load(const MatchSetup& setup) {
    if (setup.scene != "workshop") return arena::ArenaState::of(*arena::load_match(setup));
    return {arena::parse_scene(kWorkshop, "workshop.toml", setup.tick_rate), setup.seed};
}

}  // namespace

Pin play(const PinnedRun& run, int threads, const Observer& observe) {
    const MatchSetup setup{.scene = std::string(run.scene)};
    arena::ArenaState state = load(setup);
    arena::ArenaGame game({threads});
    arena::Bots bots(run.bots, setup.seed);
    std::vector<Effect> effects;

    std::uint64_t chain = state.hash();
    if (observe) observe(state);
    while (state.match.tick < run.ticks) {
        effects.clear();
        game.step(state, bots.next_inputs(state), effects);
        chain = hash_chain(chain, state.hash());
        if (observe) observe(state);
        if (run.until_asleep && game.report().awake_bodies == 0) break;
    }
    return {setup.scene, state.match.tick, hash_text(state.hash()), hash_text(chain)};
}

}  // namespace backstep::probe
