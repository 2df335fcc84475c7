#pragma once

#include "view/culled_bodies.hpp"

namespace backstep {

/// Compares each new pair of ticks with the one before, and writes into it how to hide what a rollback or the
/// clock has changed. It must see every pair, so it belongs to the simulation thread.
class Corrections {
public:
    /// Further corrections snap, and further projectiles vanish at once.
    static constexpr std::size_t kMaxFades = 8192;
    static constexpr std::size_t kMaxLingering = 64;

    Corrections();

    /// Sets `slip`, `fades` and `lingering`.
    void note(TickPair& ticks);
    /// With prediction culling, call this just before. See CulledBodies::place.
    void place_culled(TickPair& ticks, std::optional<Tick> culled_since,
                      std::vector<CulledBodies::Original>& originals);

private:
    [[nodiscard]] bool follows_on(const TickPair& ticks) const;
    void compare(const TickPair& ticks, Tick passed);
    void correct(const BodyView& before, const BodyView& after, float coast_s, Micros now);

    std::vector<BodyView> shown_;  ///< The last pair's `current`.
    TickTiming timing_;            ///< The last pair's.
    CulledBodies culled_;
    std::vector<Fade> fades_;
    std::vector<LingeringBody> lingering_;
};

}  // namespace backstep
