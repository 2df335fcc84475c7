#include "app/frame_pacer.hpp"

#include <algorithm>
#include <utility>

namespace backstep::client {
namespace {

/// The simulation thread signals nobody, so a tick that is due is looked for this often.
constexpr Micros kPoll = 250;

}  // namespace

Micros next_capped_frame(Micros due, Micros now, Micros period) {
    return std::max(due + period, now + period / 2);
}

Micros FramePacer::wait(Micros now, const TickTiming& newest, ViewMode mode) const {
    if (mode != ViewMode::latest_tick || drawn_.empty() || newest.tick != drawn_.tick) return 0;
    const Micros due = newest.due_time + newest.tick_period;
    const Micros give_up = std::max(due + newest.run_on(), drawn_at_ + newest.tick_period);
    return now >= give_up ? 0 : std::clamp(due - now, std::min(kPoll, give_up - now), give_up - now);
}

void FramePacer::note_frame(Micros now, const TickTiming& drawn, ViewMode mode) {
    const TickTiming before = std::exchange(drawn_, drawn);
    const Micros elapsed = now - std::exchange(drawn_at_, now);
    if (before.empty() || before.match != drawn.match) return;

    if (std::exchange(mode_, mode) != mode) {
        counts_.frames = counts_.repeated = counts_.skipped = 0;
    } else {
        ++counts_.frames;
        if (drawn.tick == before.tick) ++counts_.repeated;
        counts_.skipped += std::max<Tick>(0, drawn.tick - before.tick - 1);
    }

    ++frames_;
    total_ += elapsed;
    longest_ = std::max(longest_, elapsed);
    if (total_ < kSecond) return;
    counts_.mean_ms = static_cast<float>(to_ms(std::exchange(total_, 0)) / std::exchange(frames_, 0));
    counts_.longest_ms = static_cast<float>(to_ms(std::exchange(longest_, 0)));
}

}  // namespace backstep::client
