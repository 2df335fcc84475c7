#include "netcode/client/spread_meter.hpp"

#include <set>

namespace backstep::netcode {

void SpreadMeter::start(Tick desync_tick, Tick first_tick) {
    desync_tick_ = desync_tick;
    next_tick_ = first_tick;
    spoiled_.clear();
}

void SpreadMeter::keep(const Game& game, const GameState& spoiled) {
    spoiled_.emplace_back(game.new_state())->assign(spoiled);
}

std::optional<Spread> SpreadMeter::measure(Tick tick, const GameState& repaired) {
    if (tick != next_tick_) spoiled_.clear();
    if (spoiled_.empty()) return std::nullopt;
    std::vector<FieldDifference> differences;
    spoiled_.front()->diff(repaired, kMaxSpreadFields, differences);
    std::set<std::string_view> objects;
    for (const FieldDifference& difference : differences) objects.insert(difference.name.object);
    const Spread spread{desync_tick_, tick, static_cast<int>(objects.size()),
                        spoiled_.front()->distance_m(repaired)};
    spoiled_.pop_front();
    ++next_tick_;
    return spread;
}

}  // namespace backstep::netcode
