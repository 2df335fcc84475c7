#pragma once

#include "base/triple_buffer.hpp"
#include "runtime/client_session.hpp"
#include "view/marks.hpp"
#include "view/tick_pair.hpp"

namespace backstep::client {

/// Carries what to draw from the simulation thread to the window's thread. Neither waits for the other.
class ViewChannel final : public runtime::Presenter {
public:
    struct Shown {
        TickPair ticks;
        Insight insight;
    };

    /// `game` is what the simulation steps.
    explicit ViewChannel(arena::WatchedGame& game) : game_(game) {}

    void present(const runtime::Presentation& presentation) override;

    /// For the window's thread. The simulation pays only for the insight that is asked for.
    void want(ViewOptions options) { wanted_ = options; }
    /// For the window's thread. The result is unchanged until the next call.
    const Shown& newest() {
        buffer_.refresh();
        return buffer_.front().shown;
    }

private:
    struct Buffer {
        Shown shown;
        arena::ViewUpdater previous;  ///< Only the simulation thread uses these three.
        arena::ViewUpdater current;
        arena::ViewUpdater confirmed;
    };

    arena::WatchedGame& game_;
    std::atomic<ViewOptions> wanted_;
    std::shared_ptr<const arena::BodyNames> names_;
    TripleBuffer<Buffer> buffer_;
};

}  // namespace backstep::client
