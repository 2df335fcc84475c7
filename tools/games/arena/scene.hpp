// The part of a match that never changes. It is an asset, so a client downloads it once.
#pragma once

#include <backstep/scene_file.hpp>

#include <memory>
#include <string>
#include <vector>

#include "arena/view.hpp"

namespace backstep::arena {

using physics::BodyId;

/// A scene past one of these is refused.
inline constexpr std::size_t kMaxBalls = 16;
inline constexpr std::size_t kMaxGoals = 16;
inline constexpr std::size_t kMaxSpawns = 256;
inline constexpr std::uint32_t kMaxRoundSeconds = 86'400;
inline constexpr float kMinPlayerScale = 0.01F;

/// Each slot has this many body ids: its avatar's, then its projectiles'. They fill one page of the state.
inline constexpr BodyId kBodiesPerPlayer = physics::kBodiesPerPage;

/// The two highest collision layers hold the teams' avatars and projectiles. Scenes have the rest.
inline constexpr int kSceneLayers = 30;
constexpr std::uint32_t team_layer(std::uint8_t team) {
    return 1U << (kSceneLayers + team);
}

struct Spawn {
    Vec3 position_m{};             ///< Under the avatar.
    std::uint32_t team = kNoTeam;  ///< kNoTeam: for both.

    static constexpr void fields(auto&& visit, auto&... spawn) {
        visit("position", spawn.position_m...);
        visit("team", spawn.team...);
    }
};

/// A ball whose centre is in the box scores against the team.
struct Goal {
    Vec3 position_m{};
    Vec3 half_extents_m{};
    std::uint32_t team = 0;

    static constexpr void fields(auto&& visit, auto&... goal) {
        visit("position", goal.position_m...);
        visit("half_extents", goal.half_extents_m...);
        visit("team", goal.team...);
    }
};

/// What a scene file says.
struct SceneContents : SceneFile {
    std::vector<BodyId> balls;  ///< Rising.
    std::vector<Spawn> spawns;
    std::vector<Goal> goals;
    std::uint32_t round_seconds = 0;  ///< Zero: no timer and no reset.
    float player_scale = 1;           ///< Of avatars and projectiles, and how far they go.
    float predicted_radius_m = 0;     ///< About a client's avatars. Zero: by the number of players.
};

/// The contents, and what follows from them. All states of a match share one.
class Scene : public SceneContents {
public:
    explicit Scene(SceneContents contents);

    /// Its contents are untrusted. Throws DecodeError.
    static std::shared_ptr<const Scene> load(const Asset& asset);
    [[nodiscard]] const AssetRef& asset() const { return asset_; }
    void diff(const Scene& theirs, Differ& differ) const;
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    [[nodiscard]] BodyId body_count() const { return static_cast<BodyId>(looks.size()); }
    [[nodiscard]] bool is_ball(BodyId id) const;
    /// The dynamic bodies that are not balls.
    [[nodiscard]] const std::vector<BodyId>& props() const { return props_; }
    /// An avatar or a ball that leaves this box is put back.
    [[nodiscard]] const physics::Aabb& bounds() const { return bounds_; }

    // Players' bodies follow the scene's, at ids that depend on the slot alone.

    [[nodiscard]] BodyId avatar_id(PlayerSlot slot) const {
        return (body_count() / kBodiesPerPlayer + 1 + slot) * kBodiesPerPlayer;
    }
    [[nodiscard]] BodyId projectile_id(PlayerSlot slot, std::uint32_t index) const {
        return avatar_id(slot) + 1 + index;
    }
    /// kNoSlot unless the id is that of an avatar or a projectile.
    [[nodiscard]] PlayerSlot owner_of(BodyId id) const;

    /// Its name in the scene, or else such as "body 17", "player 3" or "player 3 projectile 1". Takes any id.
    [[nodiscard]] std::string name_of(BodyId id) const;
    /// The same, but nothing in place of "body 17".
    void append_name(BodyId id, std::string& out) const;

private:
    AssetRef asset_;
    std::vector<BodyId> props_;
    physics::Aabb bounds_;
    std::uint64_t hash_ = 0;
};

}  // namespace backstep::arena
