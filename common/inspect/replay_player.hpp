#pragma once

#include "arena/view.hpp"
#include "netcode/recording/recording.hpp"

namespace backstep::inspect {

/// Shows any tick of a recording of Arena, of whatever simulation revision. It belongs to one thread.
class ReplayPlayer {
public:
    /// Reads the file's head and its chunks' headers. Throws UsageError.
    explicit ReplayPlayer(const std::string& path);
    ~ReplayPlayer();

    /// For `info`, `first_tick`, `last_tick`, `events`, `roster_at` and the bodies' names in `stage`.
    [[nodiscard]] const netcode::Recording& recording() const;

    enum class Source : std::uint8_t {
        simulation,  ///< Exact. The next tick costs one step; a jump up to ten seconds' worth of them.
        pose_track,  ///< To 1 mm, blended between samples. Any jump is quick, so it suits scrubbing.
        none,        ///< That part of the file is damaged, and the view is as it was.
    };
    /// Overwrites `view` with `tick`, which is cut to the recording's range, and says where it came from:
    /// from `wanted` if that can be had, or else from the next best.
    Source show(Tick tick, arena::ArenaView& view, Source wanted = Source::simulation);

    /// Why the last `show` did not use the source that was wanted, as a sentence; or empty.
    [[nodiscard]] const std::string& notice() const;
    /// The state that the last `show` showed. Null unless it came from the simulation.
    [[nodiscard]] const GameState* state() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace backstep::inspect
