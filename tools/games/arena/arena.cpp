#include "arena/arena.hpp"

#include "arena/scene_file.hpp"
#include "arena/state.hpp"

namespace backstep::arena {
namespace {

std::optional<std::array<float, 3>> avatar_position(const GameState& state, PlayerSlot slot) {
    const ArenaState& arena = ArenaState::of(state);
    if (arena.find_player(slot) == nullptr) return std::nullopt;
    const Vec3 at_m = arena.world.motion(arena.scene().avatar_id(slot)).position_m;
    return std::array{at_m.x, at_m.y, at_m.z};
}

std::vector<std::pair<std::string, std::string>> summarize(const GameState& state) {
    const auto [first, second] = ArenaState::of(state).match.score;
    return {{"score", '[' + std::to_string(first) + ", " + std::to_string(second) + ']'}};
}

}  // namespace

GameDefinition definition() {
    return {.program = "backstep",
            .make_game = make_game,
            .load_match = load_match,
            .make_bot = make_bot,
            .scenes = built_in_scene_names(),
            .locate = avatar_position,
            .make_viewer = make_viewer,
            .tick_of = [](const GameState& state) { return ArenaState::of(state).match.tick; },
            .body_tools = world_tools([](auto& state) -> auto& { return ArenaState::of(state).world; }),
            .summarize = summarize,
            .build = BACKSTEP_THIS_BUILD};
}

std::unique_ptr<GameState> load_match(const MatchSetup& setup) {
    return std::make_unique<ArenaState>(load_scene(setup.scene, setup.tick_rate, setup.warn), setup.seed);
}

std::vector<std::string> built_in_scene_names() {
    std::vector<std::string> names;
    for (const BuiltInScene& scene : built_in_scenes()) names.emplace_back(scene.name);
    return names;
}

}  // namespace backstep::arena
