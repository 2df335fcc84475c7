// What the screen says of the course of a match: waiting, a pause, the time left, the result, the vote and
// loading.
#pragma once

#include <backstep/client.hpp>

#include "overlay/gui.hpp"

namespace backstep::client {

/// The result lists the scenes by pages of this many, one for each digit's key.
inline constexpr std::size_t kScenesPerPage = 9;

/// The first scene of the page that is shown, which is the one with the player's vote.
inline std::size_t first_listed_scene(std::optional<std::size_t> vote) {
    return vote.value_or(0) / kScenesPerPage * kScenesPerPage;
}

struct PhaseViewer {
    std::optional<std::size_t> vote;
    bool gamepad = false;  ///< Name its buttons, and not the keys.
};

/// Draws over the scene, which fills the top left `size` of the window.
void draw_match_phase(const ClientStatus& status, const PhaseViewer& viewer, Vec2 size, const Fonts& fonts);

}  // namespace backstep::client
