#include "netcode/server/hash_audit.hpp"

#include <backstep/fields.hpp>

namespace backstep::netcode {

void HashAudit::restart(Tick snapshot_tick) {
    verified_tick_ = snapshot_tick;
    verified_chain_ = 0;
    suspect_through_ = snapshot_tick;
}

void HashAudit::check_chain(const History& history, Tick tick, std::uint64_t chain) {
    if (tick <= verified_tick_) return;
    std::uint64_t expected = verified_chain_;
    for (Tick next = verified_tick_ + 1; next <= tick; ++next)
        expected = hash_chain(expected, history.hash(next));
    if (chain == expected) {
        verified_tick_ = tick;
        verified_chain_ = chain;
    } else {
        suspect_through_ = tick;
    }
}

HashRequest HashAudit::request() const {
    // If all the other suspects match, the last one is to blame; it need not be asked for.
    const Tick others = suspect_through_ - verified_tick_ - 1;
    return {verified_tick_ + 1, static_cast<std::uint32_t>(std::min<Tick>(others, kMaxHashesInList))};
}

bool HashAudit::check_list(const History& history, const HashList& list) {
    const HashRequest asked = request();
    if (list.first_tick != asked.first_tick || (!list.hashes.empty() && list.hashes.size() != asked.count)) {
        return false;
    }
    for (const std::uint64_t hash : list.hashes) {
        if (hash != history.hash(verified_tick_ + 1)) break;
        ++verified_tick_;
        verified_chain_ = hash_chain(verified_chain_, hash);
    }
    if (verified_tick_ < asked.first_tick + asked.count - 1) suspect_through_ = verified_tick_ + 1;
    return true;
}

}  // namespace backstep::netcode
