#include "arena/arena.hpp"
#include "arena/scene_file.hpp"
#include "arena/scene_text.hpp"
#include "arena/state.hpp"

namespace backstep::arena {

std::unique_ptr<GameState> load_match(const MatchSetup& setup) {
    const std::string text = read_scene_text(setup.scene);
    return std::make_unique<ArenaState>(parse_scene(text, setup.scene, setup.tick_rate), setup.seed);
}

std::vector<std::string> built_in_scene_names() {
    std::vector<std::string> names;
    for (const BuiltInScene& scene : built_in_scenes()) names.emplace_back(scene.name);
    return names;
}

}  // namespace backstep::arena
