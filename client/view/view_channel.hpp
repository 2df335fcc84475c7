#pragma once

#include "base/triple_buffer.hpp"
#include "runtime/client_session.hpp"
#include "view/tick_pair.hpp"

namespace backstep::client {

/// Carries what to draw from the simulation thread to the window's thread. Neither waits for the other.
class ViewChannel final : public runtime::Presenter {
public:
    void present(const runtime::Presentation& presentation) override {
        TickPair& ticks = buffer_.back();
        arena::fill_view(presentation.previous, presentation.self, ticks.previous);
        arena::fill_view(presentation.current, presentation.self, ticks.current);
        ticks.self = presentation.self;
        ticks.due_time = presentation.due_time;
        ticks.tick_period = presentation.tick_period;
        buffer_.publish();
    }

    /// For the window's thread. The result is unchanged until the next call.
    const TickPair& newest() {
        buffer_.refresh();
        return buffer_.front();
    }

private:
    TripleBuffer<TickPair> buffer_;
};

}  // namespace backstep::client
