#pragma once

#include "base/triple_buffer.hpp"
#include "runtime/client_session.hpp"
#include "view/tick_pair.hpp"

namespace backstep::client {

/// Carries what to draw from the simulation thread to the window's thread. Neither waits for the other.
class ViewChannel final : public runtime::Presenter {
public:
    void present(const runtime::Presentation& presentation) override {
        auto& [ticks, previous, current] = buffer_.back();
        previous.update(presentation.previous, presentation.self, ticks.previous);
        current.update(presentation.current, presentation.self, ticks.current);
        ticks.self = presentation.self;
        ticks.due_time = presentation.due_time;
        ticks.tick_period = presentation.tick_period;
        buffer_.publish();
    }

    /// For the window's thread. The result is unchanged until the next call.
    const TickPair& newest() {
        buffer_.refresh();
        return buffer_.front().ticks;
    }

private:
    struct Buffer {
        TickPair ticks;
        arena::ViewUpdater previous;  ///< Only the simulation thread uses these two.
        arena::ViewUpdater current;
    };

    TripleBuffer<Buffer> buffer_;
};

}  // namespace backstep::client
