// Snapshots and scene files. Whatever loads is then played, as a client would.
#include <backstep/error.hpp>

#include "arena/offline_match.hpp"
#include "arena/scene_file.hpp"
#include "arena/view.hpp"
#include "arena/view_of.hpp"
#include "base/assert.hpp"
#include "seed_scenes.hpp"
#include "targets.hpp"

namespace backstep::fuzz {
namespace {

/// Larger worlds are loaded and not played: thousands of bodies in one place are valid, and take minutes.
constexpr std::size_t kMaxPlayedBodies = 150;

Bytes bytes_of(const GameState& state) {
    Bytes bytes;
    state.save(bytes);
    return bytes;
}

void play(arena::ArenaState& state) {
    if (state.world.body_count() > kMaxPlayedBodies) return;
    arena::ArenaGame game;
    arena::Bots bots(2, 1);
    const arena::ArenaState start = state;
    std::vector<Effect> effects;
    const auto run = [&] {
        state = start;
        for (int tick = 0; tick < 3; ++tick) {
            TickInputs inputs;
            inputs.set(0, {.held = {90, 40, 7}, .pressed = 7});
            game.step(state, inputs, effects);
        }
        return state.hash();
    };
    // The second run leaves cached steps, and the third uses them.
    const std::uint64_t hash = run();
    BACKSTEP_ASSERT(run() == hash && run() == hash);
    game.step(state, bots.next_inputs(state), effects);

    SceneView view;
    view = arena::view_of(state);
    std::vector<FieldDifference> differences;
    state.diff(start, 16, differences);

    // The result is a valid state again, and so finite.
    arena::ArenaState copy;
    copy.load(bytes_of(state));
    BACKSTEP_ASSERT(copy.hash() == state.hash());
}

bool run_snapshot(ByteView input) {
    seed_scenes();
    arena::ArenaState state;
    try {
        state.load(input);
    } catch (const DecodeError&) {
        return false;
    }
    play(state);
    return true;
}

bool run_scene(ByteView input) {
    std::shared_ptr<const arena::Scene> scene;
    try {
        scene =
            arena::parse_scene({reinterpret_cast<const char*>(input.data()), input.size()}, "fuzz.toml", 60);
    } catch (const UsageError& error) {
        BACKSTEP_ASSERT(std::string_view(error.what()).find('\n') == std::string_view::npos);
        return false;
    }
    arena::ArenaState state(scene, 1);
    play(state);
    return true;
}

std::vector<Bytes> scene_seeds() {
    std::vector<Bytes> seeds;
    for (const std::string_view text : kSeedScenes) {
        const ByteView bytes = std::as_bytes(std::span(text));
        seeds.emplace_back(bytes.begin(), bytes.end());
    }
    return seeds;
}

std::vector<Bytes> snapshot_seeds() {
    std::vector<Bytes> seeds;
    for (std::size_t index = 0; index < kSeedScenes.size(); ++index) {
        arena::ArenaState state = seed_state(index);
        play(state);
        seeds.push_back(bytes_of(state));
    }
    return seeds;
}

}  // namespace

const Target kSnapshots{"snapshots", run_snapshot, snapshot_seeds};
const Target kScenes{"scenes", run_scene, scene_seeds};

}  // namespace backstep::fuzz
