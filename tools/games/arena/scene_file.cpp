#include "arena/scene_file.hpp"

namespace backstep::arena {
namespace {

constexpr Range kInsideWorld{-physics::kWorldExtentM, physics::kWorldExtentM};
constexpr std::array<std::uint8_t, 3> kBallColour{0xF7, 0xF4, 0xE8};
constexpr auto kSpawnKeys = words("position", "team", "mirror");
constexpr auto kGoalKeys = words("position", "half_extents", "team", "mirror");

constexpr int kDefaultRoundSeconds = 300;

/// Appends a spawn point or a goal; and if the table asks, its mirror image for the other team.
template <class Place>
void add_place(TomlTable& table, Place place, std::vector<Place>& places, std::size_t most,
               const char* noun) {
    places.push_back(place);
    if (table.flag("mirror", false)) {
        place.position_m = mirrored(place.position_m);
        if (place.team != kNoTeam) place.team = 1 - place.team;
        places.push_back(place);
    }
    if (places.size() > most) table.fail(noun, "a scene may have at most " + std::to_string(most));
}

void read_spawn(TomlTable& table, SceneContents& scene) {
    table.allow_only({kSpawnKeys});
    const Spawn spawn{.position_m = table.vector("position", {}, kInsideWorld),
                      .team = static_cast<std::uint32_t>(table.integer("team", kNoTeam, {0, 1}))};
    add_place(table, spawn, scene.spawns, kMaxSpawns, "spawn");
}

void read_goal(TomlTable& table, SceneContents& scene) {
    table.allow_only({kGoalKeys});
    table.require("team");
    table.require("half_extents");
    if (scene.balls.empty()) table.fail("goal", "nothing can score; give a body the key ball = true");
    const Goal goal{
        .position_m = table.vector("position", {}, kInsideWorld),
        .half_extents_m = table.vector("half_extents", {}, {physics::kMinSizeM, physics::kMaxSizeM}),
        .team = static_cast<std::uint32_t>(table.integer("team", 0, {0, 1}))};
    add_place(table, goal, scene.goals, kMaxGoals, "goal");
}

void read_bodies(TomlTable& table, physics::BodyDef& def,
                 std::optional<std::array<std::uint8_t, 3>>& colour) {
    // To a scene, players are in its first layer.
    if ((def.collides_with & 1U) != 0) def.collides_with |= team_layer(0) | team_layer(1);
    if (!table.flag("ball", false)) return;
    if (def.type != physics::BodyType::dynamic) table.fail("ball", "needs a dynamic body");
    colour = kBallColour;
}

std::shared_ptr<const Scene> read_with(const std::function<SceneFile(const SceneFormat&)>& read) {
    SceneContents scene;
    const auto add_ball = [&](TomlTable& table, BodyId id) {
        if (!table.flag("ball", false)) return;
        if (scene.balls.size() == kMaxBalls)
            table.fail("ball", "a scene may have at most " + std::to_string(kMaxBalls));
        scene.balls.push_back(id);
    };
    const auto read_rest = [&](TomlTable& top, const SceneFile& bodies) {
        for (TomlTable& table : top.tables("spawn")) read_spawn(table, scene);
        if (scene.spawns.empty()) {
            static_assert(kMaxSpawnPoints <= kMaxSpawns);
            for (const Vec3 at_m : bodies.spawn_points_m)
                scene.spawns.push_back({glm::clamp(at_m, -physics::kWorldExtentM, physics::kWorldExtentM)});
        }
        for (TomlTable& table : top.tables("goal")) read_goal(table, scene);
        const int fallback = scene.goals.empty() ? 0 : kDefaultRoundSeconds;
        scene.round_seconds =
            static_cast<std::uint32_t>(top.integer("round_seconds", fallback, {0, kMaxRoundSeconds}));
        scene.player_scale = top.number("player_scale", 1, {0.01, 1});
        scene.predicted_radius_m = top.number("predicted_radius", 0, {0, physics::kWorldExtentM});
    };
    std::vector<BuiltInScene> named(built_in_scenes().begin(), built_in_scenes().end());
    named.insert(named.end(), benchmark_scenes().begin(), benchmark_scenes().end());
    static_cast<SceneFile&>(scene) =
        read({.built_in = named,
              .keys = {"round_seconds", "player_scale", "predicted_radius", "spawn", "goal"},
              .body_keys = {"ball"},
              .layers = kSceneLayers,
              .read_bodies = read_bodies,
              .on_body = add_ball,
              .read_rest = read_rest,
              .built_in_files = built_in_files()});
    return std::make_shared<const Scene>(std::move(scene));
}

}  // namespace

std::shared_ptr<const Scene> parse_scene(std::string_view text, const std::string& file, int tick_rate) {
    return read_with(
        [&](const SceneFormat& format) { return backstep::parse_scene(text, file, tick_rate, format); });
}

std::shared_ptr<const Scene> load_scene(const std::string& name_or_path, int tick_rate,
                                        const std::function<void(const std::string&)>& warn) {
    return read_with([&](SceneFormat format) {
        format.warn = warn;
        return backstep::load_scene(name_or_path, tick_rate, format);
    });
}

}  // namespace backstep::arena
