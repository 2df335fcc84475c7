#include "arena/scene.hpp"

#include <backstep/archive.hpp>
#include <backstep/math.hpp>

#include <algorithm>

namespace backstep::arena {
namespace {

static_assert(kMaxSceneBodies + (kMaxPlayers + 1) * kBodiesPerPlayer <= physics::kBodyIdLimit);

/// How far outside the scene's bodies play goes on. A fall should end soon; a high ball comes down by itself.
constexpr Vec3 kMarginBelowM{100, 15, 100};
constexpr Vec3 kMarginAboveM{100, 200, 100};

template <class T>
void save_list(Writer& writer, const std::vector<T>& list) {
    writer(static_cast<std::uint32_t>(list.size()));
    for (const T& item : list) writer(item);
}

template <class T>
void load_list(Reader& reader, std::vector<T>& list, std::size_t most) {
    const std::size_t count = reader.read_count(sizeof(std::uint32_t));
    Reader::require(count <= most, "a list in the scene is too long");
    list.resize(count);
    for (T& item : list) reader(item);
}

bool within(Vec3 v, float low, float high) {
    return physics::Aabb{Vec3(low), Vec3(high)}.contains({v, v});
}

bool inside_world(Vec3 point_m) {
    return within(point_m, -physics::kWorldExtentM, physics::kWorldExtentM);
}

void check_bodies(const SceneContents& scene) {
    const std::size_t count = scene.start.body_count();
    Reader::require(scene.looks.size() == count && scene.names.size() == count, "the scene is incomplete");
    for (BodyId id = 0; id < count; ++id) {
        Reader::require(scene.start.has_body(id), "the scene's bodies are not numbered from zero");
        Reader::require(scene.names[id].empty() || find_body_name_problem(scene.names[id]) == nullptr,
                        "a body's name is malformed");
    }
    BodyId lowest = 0;
    for (const BodyId ball : scene.balls) {
        Reader::require(ball >= lowest && ball < count && scene.start.properties(ball).dynamic(),
                        "a ball is not a dynamic body");
        lowest = ball + 1;
    }
}

void check_places(const SceneContents& scene) {
    for (const Spawn& spawn : scene.spawns) {
        Reader::require(inside_world(spawn.position_m) && (spawn.team < 2 || spawn.team == kNoTeam),
                        "a spawn point is malformed");
    }
    for (const Goal& goal : scene.goals) {
        Reader::require(inside_world(goal.position_m) && goal.team < 2 &&
                            within(goal.half_extents_m, physics::kMinSizeM, physics::kMaxSizeM),
                        "a goal is malformed");
    }
}

template <Scalar T>
void diff_value(Differ& differ, const std::string& object, const char* field, T ours, T theirs) {
    if (ours != theirs) differ.add({{object, field}, field_value(ours), field_value(theirs)});
}

template <Record R>
void diff_list(Differ& differ, const std::string& noun, const std::vector<R>& ours,
               const std::vector<R>& theirs) {
    for (std::size_t i = 0; i < std::max(ours.size(), theirs.size()); ++i) {
        const std::string object = noun + ' ' + std::to_string(i);
        diff_value(differ, object, "exists", i < ours.size(), i < theirs.size());
        if (i < ours.size() && i < theirs.size()) differ.records(object, ours[i], theirs[i]);
    }
}

std::uint32_t name_checksum(const std::string& name) {
    return static_cast<std::uint32_t>(hash_bytes(std::as_bytes(std::span(name))));
}

}  // namespace

Scene::Scene(SceneContents contents) : SceneContents(std::move(contents)) {
    const StandardFloatMode float_mode;
    for (BodyId id = 0; id < body_count(); ++id) {
        if (start.properties(id).dynamic() && !is_ball(id)) props_.push_back(id);
        bounds_ = bounds_.merged(start.bounds(id));
    }
    for (const Spawn& spawn : spawns) bounds_ = bounds_.merged({spawn.position_m, spawn.position_m});
    bounds_ = {bounds_.low - kMarginBelowM, bounds_.high + kMarginAboveM};

    std::vector<std::byte> bytes;
    Writer writer(bytes);
    start.save(writer);
    save_list(writer, names);
    save_list(writer, looks);
    save_list(writer, balls);
    save_list(writer, spawns);
    save_list(writer, goals);
    writer(round_seconds, player_scale, predicted_radius_m);
    hash_ = hash_bytes(bytes);
    std::vector<AssetRef> geometry;
    start.list_assets(geometry);
    asset_ = Asset::make(AssetKind::data, bytes, geometry);
}

std::shared_ptr<const Scene> Scene::load(const Asset& asset) {
    Reader reader(asset.contents());
    SceneContents scene;
    scene.start.load(reader);
    load_list(reader, scene.names, kMaxSceneBodies);
    load_list(reader, scene.looks, kMaxSceneBodies);
    load_list(reader, scene.balls, kMaxBalls);
    load_list(reader, scene.spawns, kMaxSpawns);
    load_list(reader, scene.goals, kMaxGoals);
    reader(scene.round_seconds, scene.player_scale, scene.predicted_radius_m);
    reader.expect_end();
    Reader::require(scene.player_scale >= kMinPlayerScale && scene.player_scale <= 1,
                    "the players' scale is out of range");
    Reader::require(scene.predicted_radius_m >= 0 && scene.predicted_radius_m <= physics::kWorldExtentM,
                    "the predicted radius is out of range");
    Reader::require(scene.round_seconds <= kMaxRoundSeconds, "the round is too long");
    check_bodies(scene);
    check_places(scene);
    return std::make_shared<const Scene>(std::move(scene));
}

void Scene::diff(const Scene& theirs, Differ& differ) const {
    if (hash_ == theirs.hash_) return;
    start.diff(theirs.start, differ, [this](BodyId id) { return name_of(id) + " at the start"; });
    for (BodyId id = 0; id < std::min(body_count(), theirs.body_count()); ++id) {
        const std::string object = name_of(id);
        differ.records(object, looks[id], theirs.looks[id]);
        diff_value(differ, object, "name", name_checksum(names[id]), name_checksum(theirs.names[id]));
        diff_value(differ, object, "ball", is_ball(id), theirs.is_ball(id));
    }
    diff_list(differ, "spawn", spawns, theirs.spawns);
    diff_list(differ, "goal", goals, theirs.goals);
    diff_value(differ, "match", "round_seconds", round_seconds, theirs.round_seconds);
    diff_value(differ, "match", "player_scale", player_scale, theirs.player_scale);
    diff_value(differ, "match", "predicted_radius", predicted_radius_m, theirs.predicted_radius_m);
}

bool Scene::is_ball(BodyId id) const {
    return std::ranges::binary_search(balls, id);
}

PlayerSlot Scene::owner_of(BodyId id) const {
    if (id < avatar_id(0) || id >= avatar_id(kMaxPlayers)) return kNoSlot;
    return static_cast<PlayerSlot>((id - avatar_id(0)) / kBodiesPerPlayer);
}

std::string Scene::name_of(BodyId id) const {
    std::string name;
    append_name(id, name);
    return name.empty() ? "body " + std::to_string(id) : name;
}

void Scene::append_name(BodyId id, std::string& out) const {
    if (id < body_count()) out += names[id];
    const PlayerSlot slot = owner_of(id);
    if (slot == kNoSlot) return;
    out.append("player ").append(std::to_string(slot));
    if (id != avatar_id(slot)) out.append(" projectile ").append(std::to_string(id - projectile_id(slot, 0)));
}

}  // namespace backstep::arena
