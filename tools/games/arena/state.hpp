#pragma once

#include <backstep/game.hpp>

#include "arena/scene.hpp"

namespace backstep::arena {

inline constexpr std::uint32_t kProjectilesPerPlayer = kBodiesPerPlayer - 1;

/// A slot that has been in the match. Every timer counts down to zero and stays there, so that the record of
/// an idle player does not change.
struct Player {
    PlayerSlot slot = 0;
    bool present = false;
    std::uint8_t team = 0;
    std::uint16_t next_projectile = 0;
    std::uint16_t dash_wait_ticks = 0;
    std::uint16_t fire_wait_ticks = 0;
    std::uint16_t jump_wait_ticks = 0;
    std::uint16_t jump_wish_ticks = 0;  ///< A jump that is pressed just before landing waits this long.
    std::uint16_t footing_ticks = 0;    ///< One that is pressed just after leaving the ground still works.
    std::uint16_t team_kept_ticks = 0;  ///< While absent: for this long the slot stays on its team.
    std::uint16_t goals = 0;            ///< In this round.
    /// A projectile exists while its entry is above zero.
    std::array<std::uint16_t, kProjectilesPerPlayer> projectile_ticks{};

    static constexpr std::uint32_t kPageLimit = kMaxPlayers / 8;
    static std::uint32_t page_of(PlayerSlot key) { return key / 8U; }
    [[nodiscard]] PlayerSlot key() const { return slot; }
    bool operator==(const Player&) const = default;

    static constexpr void fields(auto&& visit, auto&... player) {
        visit("slot", player.slot...);
        visit("present", player.present...);
        visit("team", player.team...);
        visit("next_projectile", player.next_projectile...);
        visit("dash_wait_ticks", player.dash_wait_ticks...);
        visit("fire_wait_ticks", player.fire_wait_ticks...);
        visit("jump_wait_ticks", player.jump_wait_ticks...);
        visit("jump_wish_ticks", player.jump_wish_ticks...);
        visit("footing_ticks", player.footing_ticks...);
        visit("team_kept_ticks", player.team_kept_ticks...);
        visit("goals", player.goals...);
        visit("projectile_ticks", player.projectile_ticks...);
    }
};

struct Match {
    Tick tick = 0;
    std::uint64_t seed = 0;
    std::array<std::uint32_t, 2> score{};
    std::uint32_t round_ticks_left = 0;
    std::uint16_t pause_ticks_left = 0;  ///< Of a phase other than playing.
    Phase phase = Phase::playing;
    std::uint8_t last_scoring_team = kNoTeam;
    // What ends the match on a server. Zero: no limit.
    std::uint32_t goal_limit = 0;
    std::uint32_t rounds_left = 0;  ///< With this one.
    /// For each team, who of it touched a ball last, or hit one with a shot. A goal of the team is theirs.
    std::array<std::uint32_t, 2> last_touch{kNoSlot, kNoSlot};

    static constexpr void fields(auto&& visit, auto&... match) {
        visit("tick", match.tick...);
        visit("seed", match.seed...);
        visit("score", match.score...);
        visit("round_ticks_left", match.round_ticks_left...);
        visit("pause_ticks_left", match.pause_ticks_left...);
        visit("phase", match.phase...);
        visit("last_scoring_team", match.last_scoring_team...);
        visit("goal_limit", match.goal_limit...);
        visit("rounds_left", match.rounds_left...);
        visit("last_touch", match.last_touch...);
    }
};

/// One tick of Arena. The world holds every body of the scene, an avatar for each present player, their live
/// projectiles, and nothing else; the rules keep that so, and `load` checks it.
class ArenaState final : public GameState {
public:
    /// State 0 of a scene without bodies.
    ArenaState();
    ArenaState(std::shared_ptr<const Scene> scene, std::uint64_t seed);

    /// For a state that came from load_match or from Arena's Game.
    static ArenaState& of(GameState& state) { return static_cast<ArenaState&>(state); }
    static const ArenaState& of(const GameState& state) { return static_cast<const ArenaState&>(state); }

    void assign(const GameState& other) override { *this = of(other); }
    [[nodiscard]] std::uint64_t hash() const override;
    void save(std::vector<std::byte>& out) const override;
    void load(std::span<const std::byte> bytes) override;
    void diff(const GameState& theirs, std::size_t limit, std::vector<FieldDifference>& out) const override;
    [[nodiscard]] float distance_m(const GameState& other) const override;
    [[nodiscard]] float distance_within_m(const GameState& other,
                                          std::span<const Region> regions) const override;
    std::optional<FieldName> inject_desync() override;
    [[nodiscard]] bool saves_on_any_thread() const override { return true; }
    void list_assets(std::vector<AssetRef>& out) const override { out.push_back(scene_->asset()); }

    [[nodiscard]] const Scene& scene() const { return *scene_; }
    [[nodiscard]] std::uint32_t tick_rate() const { return world.settings().tick_rate_hz; }
    /// The nearest whole number of ticks, and at least one. For up to four minutes.
    [[nodiscard]] std::uint16_t ticks_in(float seconds) const;
    [[nodiscard]] Slots present() const;
    /// Null unless the player is present. Takes any slot.
    [[nodiscard]] const Player* find_player(PlayerSlot slot) const;

    physics::World world;
    Table<Player> players;
    Match match;

private:
    std::shared_ptr<const Scene> scene_;
};

}  // namespace backstep::arena
