// What a game draws over the scene in the standard client. Lengths are in the pixels of an ordinary screen,
// from the top left, and colours are 0xRRGGBB in sRGB.
#pragma once

#include <backstep/scene_view.hpp>

#include <string>
#include <string_view>

namespace backstep {

enum class HudFont : std::uint8_t {
    small,
    bold,
    large,  ///< ASCII only.
};

struct HudText {
    HudFont font = HudFont::bold;
    std::uint32_t colour = 0xFFFFFF;
    Vec2 anchor{0.5F, 0.5F};  ///< The point of the text that is placed: (0, 0) is its top left.
};

/// Which of a plate's corners are round.
enum class HudCorners : std::uint8_t { all, none, left, right };

/// For one frame and one player: in split screen, places and `size` are those of the pane.
/// The client itself adds the players' names, the connection and the hints.
class Hud {
public:
    static constexpr std::uint32_t kPanelColour = 0x12161E;

    virtual ~Hud() = default;

    [[nodiscard]] virtual const SceneView& view() const = 0;
    /// The player, or in a replay the one who is followed. May be kNoSlot.
    [[nodiscard]] virtual PlayerSlot self() const = 0;
    /// False in a replay.
    [[nodiscard]] virtual bool live() const = 0;
    /// Empty for a free slot. Takes any slot.
    [[nodiscard]] virtual std::string_view name_of(PlayerSlot slot) const = 0;
    [[nodiscard]] virtual Vec2 size() const = 0;
    /// What this player presses for one of ClientDefinition::actions, such as "F". Takes any number.
    [[nodiscard]] virtual std::string key_of(std::size_t /*action*/) const { return {}; }

    virtual void plate(Vec2 centre, Vec2 size, std::uint32_t colour, float opacity, HudCorners corners) = 0;
    virtual void text(Vec2 at, std::string_view text, const HudText& style) = 0;
    /// A band across the picture. The title is ASCII.
    virtual void banner(std::string_view title, std::string_view detail, std::uint32_t colour) = 0;
    /// A bar at the bottom, which takes its colour once `share` is 1. Several stack upwards.
    virtual void gauge(std::string_view label, float share, std::uint32_t colour) = 0;
};

/// A column of the scoreboard.
struct PlayerGroup {
    std::string title{};  ///< ASCII, as is the score.
    std::string score{};
    std::uint32_t colour = 0x4A5B78;
    std::vector<PlayerSlot> players{};
};

}  // namespace backstep
