#pragma once

#include <map>

#include "overlay/sidebar.hpp"
#include "world/marks.hpp"

namespace backstep::client {

/// Finds the bodies that the overlay's desyncs name, in the scene of one match.
class DesyncMarks {
public:
    struct Found {
        std::vector<Highlight> highlights;
        std::optional<Vec3> watch_m;  ///< Where the inspector wants the camera.
    };

    /// Once a frame. Those of the desync that is pointed at; or, with `glow`, of one that is new.
    Found find(const MatchLog& log, const Insight& insight, const Sidebar::Requests& requests,
               const SceneView& view, bool glow, Micros now);

private:
    void remember_new_desyncs(const MatchLog& log, const Insight& insight, const SceneView& view, Micros now);
    [[nodiscard]] std::vector<Highlight> highlights_of(const ListedDesync* entry,
                                                       std::span<const FieldDifference> differences,
                                                       const SceneView& view) const;

    BodyNames names_;
    std::size_t names_for_ = 0;
    /// For each listed desync by number: its bodies just after the repair, since a projectile is soon gone.
    std::map<std::size_t, std::vector<Highlight>> last_seen_;
    Micros newest_desync_time_ = 0;
};

}  // namespace backstep::client
