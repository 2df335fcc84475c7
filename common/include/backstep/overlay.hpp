// The netcode's panels for a window of your own, in Dear ImGui: the graphs, the desyncs with their inspector,
// the players, and the lab. It draws with ImGui only, so any back end will do.
#pragma once

#include <backstep/client.hpp>

namespace backstep {

class Overlay {
public:
    /// Adds fonts to the current ImGui context, so make it before the first frame, and before the client's
    /// status is first asked for. The client must outlive it, and has one at a time. `scale` is 2 on a screen
    /// of twice the usual density.
    explicit Overlay(Client& client, float scale = 1);
    ~Overlay();

    /// Within an ImGui frame: draws a panel down the right edge of the display, and returns its width. It
    /// leaves your style as it was. While it is hidden, ask for the client's status to keep the graphs going.
    float draw();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace backstep
