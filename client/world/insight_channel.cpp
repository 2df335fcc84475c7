#include "world/insight_channel.hpp"

#include "base/time.hpp"

namespace backstep::client {
namespace {

/// A body shows as simulated again for this long, since a single frame would be a flicker.
constexpr Micros kResimulationGlow = 150 * kMillisecond;

}  // namespace

void InsightChannel::present(const Presentation& presentation) {
    next_.present(presentation);
    Buffer& buffer = buffer_.back();
    if (buffer.match != presentation.match) buffer = {.match = presentation.match};
    if (std::exchange(match_, presentation.match) != presentation.match) names_.reset();
    Insight& insight = buffer.insight;
    if (const std::size_t desync = desync_; std::exchange(names_for_, desync) != desync)
        names_ = std::make_shared<const BodyNames::List>(BodyNames::list(game_, presentation.current));
    insight.names = names_;
    insight.names_for = names_for_;
    insight.options = options_;

    if (insight.options.ghosts) {
        if (!buffer.confirmed) buffer.confirmed = game_.make_viewer();
        buffer.confirmed->update(presentation.confirmed, insight.confirmed);
    }
    const Colouring colouring = insight.options.colouring;
    if (colouring == Colouring::island && game_.body_tools.find_islands)
        game_.body_tools.find_islands(presentation.current, insight.islands);
    if (runtime::LabGame* rules = rules_) {
        rules->watch_rollbacks(colouring == Colouring::resimulation);
        if (colouring == Colouring::resimulation)
            rules->list_resimulated(kResimulationGlow / presentation.tick_period, insight.resimulated);
    }
    buffer_.publish();
}

}  // namespace backstep::client
