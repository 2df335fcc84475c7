// Snapshots and scene files. Whatever loads is then played, as a client would.
#include "arena/offline_match.hpp"
#include "arena/scene_file.hpp"
#include "arena/view.hpp"
#include "base/assert.hpp"
#include "base/error.hpp"
#include "targets.hpp"

namespace backstep::fuzz {
namespace {

/// Larger worlds are loaded and not played: thousands of bodies in one place are valid, and take minutes.
constexpr std::size_t kMaxPlayedBodies = 150;

constexpr std::array<std::string_view, 3> kSeedScenes{
    R"(gravity = [0, -10, 0]
round_seconds = 2
[[body]]
name = "ground"
type = "static"
half_extents = [9, 1, 9]
position = [0, -1, 0]
[[body]]
name = "gem"
shape = "hull"
points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
rotation = [10, 20, 30]
colour = "#c8934f"
[[body]]
name = "pill"
shape = "capsule"
radius = 0.3
half_height = 0.4
position = [0.5, 1.4, 0.5]
restitution = 0.5
[[joint]]
type = "hinge"
bodies = ["gem", "pill"]
anchor = [0, 1, 0]
axis = [0, 0, 1]
limits = [-30, 30]
)",
    R"([[body]]
name = "a"
type = "kinematic"
velocity = [0, 1, 0]
[[body]]
name = "b"
shape = "sphere"
radius = 0.5
position = [0, 1, 0]
angular_velocity = [1, 2, 3]
[[joint]]
type = "distance"
bodies = ["a", "b"]
anchor = [0, 0, 0]
anchor_b = [0, 1, 0]
[[goal]]
team = 0
position = [-5, 2, 0]
half_extents = [1, 2, 1]
mirror = true
[[spawn]]
team = 0
position = [-2, 0, 0]
mirror = true
)",
    R"([[stack]]
rows = 2
asleep = true
[[grid]]
count = [2, 1, 1]
spacing = [1, 1, 1]
position = [0, 2.4, 0]
)"};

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
    // The second run leaves hints, and the third uses them.
    const std::uint64_t hash = run();
    BACKSTEP_ASSERT(run() == hash && run() == hash);
    game.step(state, bots.next_inputs(state), effects);

    arena::ArenaView view;
    arena::fill_view(state, 0, view);
    std::vector<FieldDifference> differences;
    state.diff(start, 16, differences);

    // The result is a valid state again, and so finite.
    arena::ArenaState copy;
    copy.load(bytes_of(state));
    BACKSTEP_ASSERT(copy.hash() == state.hash());
}

bool run_snapshot(ByteView input) {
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
    for (const std::string_view text : kSeedScenes) {
        arena::ArenaState state(arena::parse_scene(text, "seed.toml", 60), 1);
        play(state);
        seeds.push_back(bytes_of(state));
    }
    return seeds;
}

}  // namespace

const Target kSnapshots{"snapshots", run_snapshot, snapshot_seeds};
const Target kScenes{"scenes", run_scene, scene_seeds};

}  // namespace backstep::fuzz
