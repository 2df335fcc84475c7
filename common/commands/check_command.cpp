#include <fmt/core.h>

#include "commands/commands.hpp"
#include "commands/named_view.hpp"
#include "runtime/program/key_values.hpp"
#include "runtime/program/program.hpp"

namespace backstep::commands {
namespace {

constexpr std::size_t kMaxWarnings = 20;

}  // namespace

int check_command(const GameDefinition& game, std::span<char*> arguments) {
    MatchSetup setup{.warn = [](const std::string& line) { fmt::print("warning: {}\n", line); }};
    GameCommandLine command_line(game, "check",
                                 "Validates a scene, and warns of bodies that start inside each other.",
                                 {game.scenes.empty() ? "check" : "check my-level.toml"});
    if (!game.scenes.empty()) {
        command_line.text("scene", "NAME|FILE", setup.scene, runtime::scene_help(game));
        command_line.require("scene");
    }
    runtime::add_settings_option(command_line, game, setup);
    if (!command_line.parse(arguments)) return 0;

    const std::unique_ptr<GameState> state = game.load_match(setup);
    NamedView named(game);
    const SceneView& view = named.of(*state);
    const BodyTools& tools = game.body_tools;
    const auto overlaps =
        tools.find_overlaps ? tools.find_overlaps(*state, kMaxWarnings + 1) : std::vector<BodyTools::Pair>();
    for (const BodyTools::Pair& overlap :
         std::span(overlaps).first(std::min(overlaps.size(), kMaxWarnings))) {
        fmt::print("warning: {} and {} start {:.3g} m inside each other", named.name(*state, overlap.a),
                   named.name(*state, overlap.b), overlap.depth_m);
        if (const BodyView* second = view.find(overlap.b)) {
            const Vec3 at = second->position_m;
            fmt::print("; the second is at [{:g}, {:g}, {:g}]", at.x, at.y, at.z);
        }
        fmt::print("\n");
    }
    if (overlaps.size() > kMaxWarnings) fmt::print("warning: more bodies overlap than these\n");
    fmt::print("{} is valid; bodies: {}, of which dynamic: {}; joints: {}; zones: {}\n",
               game.scenes.empty() ? "the start" : setup.scene, view.bodies.size(),
               std::ranges::count(view.bodies, true, &BodyView::dynamic),
               tools.list_joints ? tools.list_joints(*state).size() : 0, view.zones.size());
    return 0;
}

}  // namespace backstep::commands
