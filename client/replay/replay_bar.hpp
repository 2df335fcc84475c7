#pragma once

#include <backstep/replay.hpp>

#include "overlay/gui.hpp"
#include "replay/milestones.hpp"
#include "replay/playback.hpp"

namespace backstep::client {

/// The controls along the bottom of a replay. It knows no game.
class ReplayBar {
public:
    static float height(const Fonts& fonts) { return 72 * fonts.scale; }

    /// What the track marks, each by rising tick.
    struct Marks {
        std::span<const RecordedEvent> events;
        std::span<const Milestone> milestones{};
    };

    /// `source` says where the picture comes from. Returns the tick of a desync whose mark was clicked.
    std::optional<Tick> draw(Playback& playback, const Marks& marks, std::string_view source,
                             const Fonts& fonts);

    /// Whether the user is holding the scrub bar.
    [[nodiscard]] bool scrubbing() const { return scrubbing_; }
    /// Whether the user wants re-simulation, and not the pose track.
    [[nodiscard]] bool wants_exact() const { return exact_; }

private:
    std::optional<Tick> draw_track(Playback& playback, const Marks& marks, const Fonts& fonts);

    bool scrubbing_ = false;
    bool exact_ = true;
};

}  // namespace backstep::client
