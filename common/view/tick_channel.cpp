#include "view/tick_channel.hpp"

namespace backstep {
namespace {

/// Under load a rollback takes several passes. The picture waits this long for it to get back to the present,
/// and does not go back in time with it.
constexpr Micros kRollbackPatience = 500 * kMillisecond;

}  // namespace

void TickChannel::present(const Presentation& presentation) {
    if (presentation.match == presented_match_ && presentation.tick < presented_tick_ &&
        presentation.now < presented_at_ + kRollbackPatience)
        return;
    presented_match_ = presentation.match;
    presented_tick_ = presentation.tick;
    presented_at_ = presentation.now;

    Buffer& buffer = buffer_.back();
    TickPair& ticks = buffer.ticks;
    CulledBodies::restore(ticks, buffer.culled);
    // A viewer may write only what has changed, so it must not go on to another scene.
    if (!buffer.current || ticks.match != presentation.match) {
        ticks = {};
        buffer.previous = make_viewer_();
        buffer.current = make_viewer_();
    }
    buffer.previous->update(presentation.previous, ticks.previous);
    buffer.current->update(presentation.current, ticks.current);
    ticks.self = presentation.self;
    ticks.locals.assign(presentation.locals.begin(), presentation.locals.end());
    ticks.match = presentation.match;
    ticks.paused = presentation.paused;
    ticks.tick = presentation.tick;
    ticks.due_time = presentation.due_time;
    ticks.tick_period = presentation.tick_period;
    ticks.published = presentation.now;
    corrections_.place_culled(ticks, presentation.culled_since, buffer.culled);
    corrections_.note(ticks);

    buffer_.publish();
}

}  // namespace backstep
