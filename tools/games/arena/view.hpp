// Arena as a scene view. The tag of an avatar, a projectile or a goal is its team.
#pragma once

#include <backstep/game.hpp>
#include <backstep/scene_view.hpp>

namespace backstep::arena {

inline constexpr std::uint8_t kNoTeam = 0xFF;
/// 0xRRGGBB in sRGB.
inline constexpr std::array<std::uint32_t, 2> kTeamColours{0x2F7DF6, 0xF6762F};

enum class Phase : std::uint8_t { playing, goal_scored, round_over, count };

/// SceneView::data. Recordings hold it, those of format 1 only up to `dash_wait`, so a new member goes last.
struct MatchView {
    std::array<std::int32_t, 2> score{};
    std::int32_t phase = 0;
    std::int32_t last_scoring_team = kNoTeam;
    std::int32_t round_ticks_left = 0;
    std::int32_t tick_rate = 60;
    std::array<std::int32_t, 2> unused{};
    /// By slot: 255 just after a dash, 0 when it is ready.
    std::array<std::uint8_t, kMaxPlayers> dash_wait{};
    std::array<std::uint16_t, kMaxPlayers> goals{};  ///< By slot.

    [[nodiscard]] bool is_in(Phase wanted) const { return phase == static_cast<std::int32_t>(wanted); }
    [[nodiscard]] float round_seconds_left() const {
        return static_cast<float>(std::max(round_ticks_left, 0)) /
               static_cast<float>(std::max(tick_rate, kMinTickRate));
    }
};

std::unique_ptr<SceneViewer> make_viewer();

}  // namespace backstep::arena
