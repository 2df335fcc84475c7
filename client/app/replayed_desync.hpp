#pragma once

#include <backstep/replay.hpp>

#include "overlay/gui.hpp"
#include "world/marks.hpp"

namespace backstep::client {

/// The desyncs of one tick of a recording, once their mark has been clicked.
class ReplayedDesync {
public:
    ReplayedDesync(std::span<const RecordedEvent> events, Tick tick);

    /// It stays open for a few seconds of the match around it.
    [[nodiscard]] bool is_near(Tick tick, int tick_rate) const {
        return std::abs(tick - tick_) <= 3 * Tick{tick_rate};
    }
    /// Only a state names its bodies, so without one there are no highlights.
    void learn_names(const GameDefinition& game, const GameState& state, const netcode::Roster& roster);
    [[nodiscard]] std::vector<Highlight> highlights(const SceneView& view) const;
    void draw(Vec2 size, const Fonts& fonts) const;

private:
    Tick tick_;
    std::vector<RecordedEvent> desyncs_;
    std::vector<FieldDifference> differences_;
    std::optional<BodyNames> names_;
};

}  // namespace backstep::client
