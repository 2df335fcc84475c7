#pragma once

#include <backstep/client.hpp>

#include "base/triple_buffer.hpp"
#include "view/corrections.hpp"
#include "view/effect_channel.hpp"

namespace backstep {

/// Carries what to draw from the simulation thread to the window's thread. Neither waits for the other.
class TickChannel {
public:
    explicit TickChannel(const GameDefinition& game) : make_viewer_(game.make_viewer) {}

    // On the simulation thread.
    void present(const Presentation& presentation);
    void effect(const EffectEvent& event) { effects_.send(presented_at_, event); }

    /// For the window's thread. The result is unchanged until the next call.
    const TickPair& newest() {
        buffer_.refresh();
        return buffer_.front().ticks;
    }
    /// For the window's thread, once a frame: the effects since the last call, valid until the next.
    std::span<const EffectEvent> take_effects() { return effects_.take(presented_at_); }

private:
    struct Buffer {
        TickPair ticks;
        std::unique_ptr<SceneViewer> previous;  ///< Only the simulation thread uses these.
        std::unique_ptr<SceneViewer> current;
        std::vector<CulledBodies::Original> culled;
    };

    std::function<std::unique_ptr<SceneViewer>()> make_viewer_;
    Corrections corrections_;
    std::uint32_t presented_match_ = 0;
    Tick presented_tick_ = 0;
    std::atomic<Micros> presented_at_ = 0;
    TripleBuffer<Buffer> buffer_;
    EffectChannel effects_;
};

}  // namespace backstep
