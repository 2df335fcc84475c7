#pragma once

#include <backstep/replay.hpp>
#include <backstep/standard_client.hpp>

namespace backstep::client {

struct Milestone {
    Tick tick = 0;
    std::string text;
};

/// Finds a game's own events in a recording's pose track, so they show in one of any revision.
class MilestoneSearch {
public:
    static constexpr std::size_t kMost = 10'000;

    /// Both must outlive it. Throws as Replay does.
    MilestoneSearch(const GameDefinition& game, const ClientDefinition& client, const std::string& path)
        : client_(client), replay_(game, path), tick_(replay_.first_tick()) {}

    /// Looks a tenth of a second further. False once it has reached the end.
    bool go_on();
    /// By rising tick.
    [[nodiscard]] std::span<const Milestone> found() const { return found_; }

private:
    [[nodiscard]] std::string changed_scores(const SceneView& before) const;

    const ClientDefinition& client_;
    Replay replay_;
    Tick tick_;  ///< The next to look at.
    std::optional<SceneView> before_;
    SceneView after_;
    std::vector<Milestone> found_;
};

}  // namespace backstep::client
