#pragma once

#include "overlay/gui.hpp"
#include "view/frame_pacer.hpp"

namespace backstep::client {

/// The view mode, smoothing, vsync and the frame cap, with what they do to the frames.
void draw_motion(PlaySettings& settings, const FrameCounts& counts, const Fonts& fonts);

}  // namespace backstep::client
