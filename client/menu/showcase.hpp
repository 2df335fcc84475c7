#pragma once

#include "arena/offline_match.hpp"
#include "view/camera.hpp"
#include "view/flair.hpp"
#include "view/tick_pair.hpp"

namespace backstep::client {

/// A match between bots, for behind the menu. It is simulated on the caller's thread, and slows down if
/// frames are too slow for it.
class Showcase {
public:
    Showcase();

    void advance(float elapsed_s);
    [[nodiscard]] const arena::ArenaView& view() const { return view_; }
    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] std::span<const Streak> streaks() const { return flair_.streaks(); }

private:
    void step();

    arena::OfflineMatch match_;
    TickPair ticks_;
    Micros now_ = 0;
    arena::ArenaView view_;
    Flair flair_;
    Vec3 focus_m_{};
    Camera camera_;
};

}  // namespace backstep::client
