#pragma once

#include <backstep/smoothed_view.hpp>

#include "base/time.hpp"

namespace backstep {

/// How long a correction takes to leave the picture.
inline constexpr Micros kFadeTime = 100 * kMillisecond;
/// The same for a body that enters or leaves the predicted regions, and so gains or loses a round trip.
inline constexpr Micros kCrossingFadeTime = 500 * kMillisecond;

/// From where a rollback put a body to where it was drawn before. It shrinks evenly to nothing, and a body
/// may have several.
struct Fade {
    std::uint32_t body = 0;
    Vec3 offset_m{};
    Quat turn = kNoRotation;
    Micros start = 0;
    Micros duration = kFadeTime;
};

/// A projectile that a rollback has taken away. Mostly its shot only reached the server late, and it is back
/// in a tick or two, so it flies on in the picture for a moment and does not blink.
struct LingeringBody {
    BodyView body;  ///< As of the current tick.
    Micros until = 0;
};

struct TickTiming {
    Tick tick = 0;           ///< Of `current`.
    Micros due_time = 0;     ///< When to draw `previous`; `current` is for one period later.
    Micros tick_period = 0;  ///< Zero until the first tick has been simulated.
    Micros published = 0;
    /// How much later than the last one's schedule this tick was due, as the clock slews. The picture takes
    /// that up over a whole period, since at once it would be a hitch.
    Micros slip = 0;
    std::uint32_t match = 0;  ///< As in Presentation, like the next.
    bool paused = false;

    [[nodiscard]] bool empty() const { return tick_period == 0; }
    /// What is left of `slip`.
    [[nodiscard]] Micros slip_at(Micros now) const;
    /// A tick is published some time after it was due. The picture runs on for up to this long to hide that
    /// wait, which would otherwise show as a hitch in every tick.
    [[nodiscard]] Micros run_on() const;
};

/// The two newest ticks, as the simulation thread hands them to the window's thread.
struct TickPair : TickTiming {
    SceneView previous;
    SceneView current;
    PlayerSlot self = kNoSlot;
    std::vector<PlayerSlot> locals;
    std::vector<Fade> fades;  ///< The oldest first.
    std::vector<LingeringBody> lingering;
};

/// Overwrites `out` with the world as it should look at `now`. It holds the bodies of `current`, and with
/// smoothing the lingering ones. One that was teleported is drawn where it is, and not on its way there.
/// A paused tick stands still, whatever its velocities.
void view_at(const TickPair& ticks, Micros now, const Smoothing& smoothing, SceneView& out);

inline float seconds(Micros time) {
    return static_cast<float>(time) / kSecond;
}
/// Moves a body on by its velocities, or back.
void coast(BodyView& body, float time_s);
/// Whether `after` is the same body as `before`, and has got there by moving for one period.
bool continues(const BodyView& before, const BodyView& after, Micros period);

}  // namespace backstep
