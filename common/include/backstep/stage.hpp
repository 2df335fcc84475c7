// Optional: what a match looks like, in terms that need no simulation. With these a recording holds a track
// of poses, which still exports after the game's revision has changed.
#pragma once

#include <backstep/game.hpp>
#include <backstep/math.hpp>

namespace backstep {

/// How to draw and name one body.
struct StageBody {
    enum class Shape : std::uint8_t { box, sphere, capsule, hull, count };
    enum class Finish : std::uint8_t { opaque, transparent, invisible, count };

    std::uint32_t id = 0;
    std::string name;  ///< Empty for a body that is known by its id.
    bool dynamic = false;
    Shape shape = Shape::box;
    /// A box's half extents; a sphere's radius three times; a capsule's (radius, half height, radius).
    Vec3 size_m{};
    std::uint32_t hull = 0;    ///< For a hull: its index in Stage::hulls.
    std::uint32_t colour = 0;  ///< 0xRRGGBB in sRGB.
    Finish finish = Finish::opaque;
    std::uint8_t role = 0;  ///< The game's own number.
    PlayerSlot player = kNoSlot;
};

/// A box that is marked and has no body, such as a goal.
struct StageZone {
    Vec3 centre_m{};
    Vec3 half_extents_m{};
    std::uint8_t team = 0;
};

/// Every body that can appear in a match, static ones too.
struct Stage {
    std::vector<StageBody> bodies;  ///< By rising id.
    /// Three corners for each triangle, anticlockwise from outside, in the body's frame.
    std::vector<std::vector<Vec3>> hulls;
    std::vector<StageZone> zones;
};

struct BodyPose {
    bool present = false;
    bool asleep = false;
    std::uint8_t team = 0;  ///< Of a player's body. Below 16.
    Vec3 position_m{};
    Quat orientation = kNoRotation;
    /// The track holds no velocities: in a frame read from it, these are the means between two samples.
    Vec3 velocity{};
    Vec3 angular_velocity{};
};

/// The game's own numbers to show beside the bodies, such as the score.
using Scoreboard = std::array<std::int32_t, 8>;

/// What one tick looks like.
struct PoseFrame {
    std::vector<BodyPose> bodies;  ///< One for each of Stage::bodies.
    Scoreboard scoreboard{};
};

/// Overwrites `frame`, which has and keeps the stage's number of bodies, without allocating.
using PoseFunction = void (*)(const GameState& state, PoseFrame& frame);

}  // namespace backstep
