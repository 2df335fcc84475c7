#include "arena/arena.hpp"

#include <backstep/error.hpp>

#include <charconv>

#include "arena/player.hpp"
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

std::optional<MatchResult> result_of(const GameState& state, bool time_up) {
    const Match& match = ArenaState::of(state).match;
    const auto [low, high] = std::minmax(match.score[0], match.score[1]);
    const bool decided = (match.goal_limit > 0 && high >= match.goal_limit) ||
                         (match.rounds_left == 1 && match.phase == Phase::round_over);
    if (!decided && (!time_up || ArenaState::of(state).scene().goals.empty())) return std::nullopt;
    const std::string verdict = low == high ? "A draw" : high == match.score[0] ? "Blue wins" : "Orange wins";
    return MatchResult{verdict + ", " + std::to_string(high) + " : " + std::to_string(low)};
}

std::uint32_t limit_in(const MatchSetup& setup, const std::string& key, std::uint32_t otherwise) {
    const auto found = setup.settings.find(key);
    if (found == setup.settings.end()) return otherwise;
    const std::string& text = found->second;
    std::uint32_t limit = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), limit);
    if (error != std::errc{} || end != text.data() + text.size())
        throw UsageError("the setting " + key + " takes a whole number, or 0 for no limit, not '" + text +
                         "'");
    return limit;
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
            .build = BACKSTEP_THIS_BUILD,
            .server = {.check_command =
                           [](const GameState& state, const GameCommand& command) {
                               return objection_to(ArenaState::of(state), command);
                           },
                       .result = result_of,
                       .vote = true},
            .choices = {{"team", {"any", "blue", "orange"}}},
            .settings = {"goals", "rounds"}};
}

std::unique_ptr<GameState> load_match(const MatchSetup& setup) {
    auto state =
        std::make_unique<ArenaState>(load_scene(setup.scene, setup.tick_rate, setup.warn), setup.seed);
    state->match.goal_limit = limit_in(setup, "goals", 0);
    state->match.rounds_left = limit_in(setup, "rounds", setup.scenes.empty() ? 0 : 1);
    return state;
}

std::vector<std::string> built_in_scene_names() {
    std::vector<std::string> names;
    for (const BuiltInScene& scene : built_in_scenes()) names.emplace_back(scene.name);
    return names;
}

}  // namespace backstep::arena
