#include "netcode/client/effect_ledger.hpp"

#include <algorithm>
#include <cstdlib>

namespace backstep::netcode {

void EffectLedger::rewind(Tick tick) {
    for (Entry& entry : open_) {
        if (entry.event.tick > tick) entry.in_latest_run = false;
    }
}

void EffectLedger::record(Tick tick, std::span<const Effect> effects) {
    for (const Effect& effect : effects) {
        const auto known = std::ranges::find_if(open_, [&](const Entry& entry) {
            const Effect& earlier = entry.event.effect;
            return !entry.in_latest_run && earlier.subject == effect.subject &&
                   earlier.other == effect.other && earlier.kind == effect.kind &&
                   std::abs(entry.event.tick - tick) <= kSlackTicks;
        });
        if (known != open_.end()) {
            *known = {{known->event.id, tick, EffectStatus::predicted, effect}};
        } else if (open_.size() < kCapacity) {
            open_.push_back({{next_id_++, tick, EffectStatus::predicted, effect}});
            host_.on_effect(open_.back().event);
        }
    }
}

void EffectLedger::confirm(Tick tick) {
    for (Entry& entry : open_) {
        if (entry.event.tick + (entry.in_latest_run ? 0 : kSlackTicks) > tick) continue;
        entry.event.status = entry.in_latest_run ? EffectStatus::confirmed : EffectStatus::cancelled;
        host_.on_effect(entry.event);
    }
    std::erase_if(open_, [](const Entry& entry) { return entry.event.status != EffectStatus::predicted; });
}

void EffectLedger::cancel_all() {
    for (Entry& entry : open_) {
        entry.event.status = EffectStatus::cancelled;
        host_.on_effect(entry.event);
    }
    open_.clear();
}

}  // namespace backstep::netcode
