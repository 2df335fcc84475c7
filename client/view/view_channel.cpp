#include "view/view_channel.hpp"

namespace backstep::client {
namespace {

/// A body shows as simulated again for this long, since a single frame would be a flicker.
constexpr Micros kResimulationGlow = 150 * kMillisecond;
/// Under load a rollback takes several passes. The picture waits this long for it to get back to the present,
/// and does not go back in time with it.
constexpr Micros kRollbackPatience = 500 * kMillisecond;

}  // namespace

void ViewChannel::present(const Presentation& presentation) {
    if (presentation.tick < presented_tick_ && presentation.now < presented_at_ + kRollbackPatience) return;
    presented_tick_ = presentation.tick;
    presented_at_ = presentation.now;

    Buffer& buffer = buffer_.back();
    auto& [ticks, insight] = buffer.shown;
    buffer.previous.update(presentation.previous, presentation.self, ticks.previous);
    buffer.current.update(presentation.current, presentation.self, ticks.current);
    ticks.self = presentation.self;
    ticks.tick = presentation.tick;
    ticks.due_time = presentation.due_time;
    ticks.tick_period = presentation.tick_period;
    ticks.published = presentation.now;
    corrections_.note(ticks);

    if (!names_ || !names_->fits(presentation.current))
        names_ = std::make_shared<arena::BodyNames>(presentation.current);
    insight.names = names_;
    insight.options = wanted_;
    const Colouring colouring = insight.options.colouring;
    game_.watch(colouring == Colouring::resimulation);
    if (insight.options.ghosts)
        buffer.confirmed.update(presentation.confirmed, presentation.self, insight.confirmed);
    if (colouring == Colouring::island) arena::find_islands(presentation.current, insight.islands);
    if (colouring == Colouring::resimulation)
        game_.list_resimulated(kResimulationGlow / presentation.tick_period, insight.resimulated);
    buffer_.publish();
}

}  // namespace backstep::client
