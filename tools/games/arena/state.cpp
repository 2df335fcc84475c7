#include "arena/state.hpp"

#include <backstep/archive.hpp>
#include <backstep/math.hpp>

#include "arena/player.hpp"

namespace backstep::arena {
namespace {

using physics::Properties;

template <class R>
bool same_record(const R& a, const R& b) {
    return same_bytes(std::span(&a, 1), std::span(&b, 1));
}

void require_body(const ArenaState& state, BodyId id, const physics::BodyDef& def) {
    const Properties* body = state.world.properties().find(id);
    Reader::require(body != nullptr && same_record(*body, physics::make_properties(id, def)),
                    "a player's body is missing or malformed");
}

/// Returns how many bodies the player has.
std::size_t check_player(const ArenaState& state, const Player& player) {
    Reader::require(player.team < 2 && player.next_projectile < kProjectilesPerPlayer,
                    "a player is malformed");
    if (!player.present) {
        Reader::require(player == Player{.slot = player.slot,
                                         .team = player.team,
                                         .team_kept_ticks = player.team_kept_ticks,
                                         .goals = player.goals},
                        "an absent player is playing");
        return 0;
    }
    std::size_t bodies = 1;
    require_body(state, state.scene().avatar_id(player.slot), avatar_def(state.scene(), player.team));
    for (std::uint32_t index = 0; index < kProjectilesPerPlayer; ++index) {
        if (player.projectile_ticks[index] == 0) continue;
        require_body(state, state.scene().projectile_id(player.slot, index),
                     projectile_def(state.scene(), player.team));
        ++bodies;
    }
    return bodies;
}

void check_state(const ArenaState& state) {
    const Match& match = state.match;
    Reader::require(match.tick >= 0 && match.tick < Tick{1} << 62 &&
                        (match.last_scoring_team < 2 || match.last_scoring_team == kNoTeam),
                    "the match is malformed");
    const physics::World& start = state.scene().start;
    Reader::require(same_record(state.world.settings(), start.settings()),
                    "the settings are not the scene's");
    start.properties().for_each_difference(state.world.properties(), [](const Properties* in_scene, auto*) {
        Reader::require(in_scene == nullptr, "a body is not as the scene has it");
    });
    std::size_t bodies = start.body_count();
    state.players.for_each([&](const Player& player) { bodies += check_player(state, player); });
    Reader::require(bodies == state.world.body_count(), "a body belongs to neither the scene nor a player");
}

}  // namespace

ArenaState::ArenaState() : ArenaState(std::make_shared<const Scene>(SceneContents{}), 0) {}

ArenaState::ArenaState(std::shared_ptr<const Scene> scene, std::uint64_t seed)
    : world(scene->start), scene_(std::move(scene)) {
    match.seed = seed;
    match.round_ticks_left = scene_->round_seconds * tick_rate();
}

std::uint64_t ArenaState::hash() const {
    const std::array parts{scene_->hash(), hash_record(match), players.hash(match.tick), world.hash()};
    return hash_bytes(std::as_bytes(std::span(parts)));
}

void ArenaState::save(std::vector<std::byte>& out) const {
    Writer writer(out);
    writer(scene_->asset()->id(), match, players);
    world.save(writer);
}

void ArenaState::load(std::span<const std::byte> bytes) {
    const StandardFloatMode float_mode;
    Reader reader(bytes);
    AssetId scene;
    reader(scene);
    ArenaState loaded(scene == scene_->asset()->id() ? scene_ : Scene::load(*Asset::require(scene)), 0);
    reader(loaded.match, loaded.players);
    loaded.world.load(reader);
    reader.expect_end();
    check_state(loaded);
    *this = std::move(loaded);
}

void ArenaState::diff(const GameState& theirs, std::size_t limit, std::vector<FieldDifference>& out) const {
    const ArenaState& other = of(theirs);
    Differ differ(limit, out);
    // The rules' few records go first, so that a heap of moved crates cannot crowd out their cause.
    differ.records("match", match, other.match);
    differ.tables(players, other.players,
                  [&](const Player& player) { return scene_->name_of(scene_->avatar_id(player.slot)); });
    scene_->diff(*other.scene_, differ);
    world.diff(other.world, differ, [&](BodyId id) { return scene_->name_of(id); });
}

float ArenaState::distance_m(const GameState& other) const {
    return world.distance_m(of(other).world);
}

float ArenaState::distance_within_m(const GameState& other, std::span<const Region> regions) const {
    return world.distance_m(of(other).world, regions);
}

std::optional<FieldName> ArenaState::inject_desync() {
    return world.inject_desync([&](BodyId id) { return scene_->name_of(id); });
}

std::uint16_t ArenaState::ticks_in(float seconds) const {
    return static_cast<std::uint16_t>(std::max(std::round(seconds * static_cast<float>(tick_rate())), 1.0F));
}

Slots ArenaState::present() const {
    Slots slots;
    players.for_each([&](const Player& player) {
        if (player.present) slots.add(player.slot);
    });
    return slots;
}

const Player* ArenaState::find_player(PlayerSlot slot) const {
    const Player* player = players.find(slot);
    return player != nullptr && player->present ? player : nullptr;
}

}  // namespace backstep::arena
