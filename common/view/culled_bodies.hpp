#pragma once

#include <optional>

#include "view/tick_pair.hpp"

namespace backstep {

/// Shows the bodies that prediction culling has left out. They move only when a tick is confirmed, which is
/// as unevenly as packets arrive. So they get a clock of their own, which runs evenly a little behind the
/// confirmed tick, and each goes from where it was last shown towards where it is.
class CulledBodies {
public:
    /// A body's pose as the game's viewer wrote it.
    struct Original {
        std::uint32_t id;
        Vec3 position_m;
        Quat orientation;
    };

    /// Changes their poses in both of the pair's views, and lists what `restore` must undo. `shown` is the
    /// last pair's `current`, by which `passed` ticks have gone since. `culled_since` is as in Presentation.
    void place(TickPair& ticks, std::optional<Tick> culled_since, std::span<const BodyView> shown,
               Tick passed, std::vector<Original>& originals);
    static void restore(TickPair& ticks, std::vector<Original>& originals);

    /// Whether the latest `place` found that it had just entered the predicted regions, or left them.
    [[nodiscard]] bool has_crossed(std::uint32_t id) const {
        return std::ranges::binary_search(ids_, id) != std::ranges::binary_search(earlier_ids_, id);
    }

private:
    /// Moves the clock on, and returns by how many ticks.
    double advance(Tick confirmed, Tick passed);

    std::vector<std::uint32_t> ids_;  ///< Rising, as are the next.
    std::vector<std::uint32_t> earlier_ids_;
    double clock_ = 0;
    double pace_ = 1;  ///< By how much it last moved in a tick.
};

}  // namespace backstep
