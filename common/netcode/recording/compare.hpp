#pragma once

#include "netcode/recording/recording.hpp"

namespace backstep::netcode {

/// Where two recordings part.
struct Comparison {
    enum class Basis : std::uint8_t {
        simulation,  ///< Both states of `tick` itself.
        keyframes,   ///< The next ones that both have, since this build does not reproduce one of the runs.
        pose_track,  ///< The first samples that differ, to 1 mm.
    };
    struct InputDifference {
        Tick tick = 0;
        PlayerSlot slot = 0;
    };

    /// The ticks that both have.
    Tick first_tick = 0;
    Tick last_tick = 0;
    /// False for two revisions, whose hashes say nothing about each other. `tick` is then by the pose tracks.
    bool by_hashes = true;
    std::optional<Tick> tick;               ///< The first that differs.
    std::optional<InputDifference> inputs;  ///< The first, if it is no later than `tick`.

    Basis basis = Basis::simulation;
    Tick compared_tick = 0;
    std::vector<FieldDifference> differences;  ///< At most kMaxDifferences. `ours` is from the first.
};

/// Throws DamageError if a part that it needs is damaged, and DecodeError if the two have no tick in common,
/// differ in their tick rate, or differ in their revision and do not both have a pose track.
Comparison compare(const Recording& first, const Recording& second, Game& game);

}  // namespace backstep::netcode
