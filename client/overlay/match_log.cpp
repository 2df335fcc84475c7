#include "overlay/match_log.hpp"

#include <algorithm>

namespace backstep::client {

void MatchLog::note(const runtime::SessionEvent& event) {
    std::visit([this](const auto& news) { add(news); }, event);
}

void MatchLog::explain(std::size_t number, netcode::Diagnosis diagnosis) {
    const auto found = std::ranges::find(desyncs_, number, &ListedDesync::number);
    if (found != desyncs_.end()) found->diagnosis = std::move(diagnosis);
}

const ListedDesync* MatchLog::find_desync(std::size_t number) const {
    const auto found = std::ranges::find(desyncs_, number, &ListedDesync::number);
    return found == desyncs_.end() ? nullptr : &*found;
}

void MatchLog::add(const netcode::TickSample& sample) {
    sample_log_.add(sample);
    if (!desyncs_.empty() &&
        sample.confirmed_tick > desyncs_.front().desync.compared_tick + kCalmSeconds * joined_.tick_rate)
        diverging_ = false;
}

void MatchLog::add(const runtime::Joined& joined) {
    if (joined.rejoined && !joined.another_match && joined.tick_rate == joined_.tick_rate) {
        sample_log_.resume_at(joined.tick);
    } else {
        sample_log_ = SampleLog(joined.tick_rate, joined.tick);
        injected_ticks_.clear();
        for (ListedDesync& entry : desyncs_) entry.earlier_match = true;
        diverging_ = false;
    }
    joined_ = joined;
    standings_ = {};
    reconnecting_ = false;
}

void MatchLog::add(const SharedRoster& roster) {
    for (std::size_t slot = 0; slot < kMaxPlayers; ++slot) {
        if ((*roster)[slot] != (*roster_)[slot]) standings_[slot].reset();
    }
    roster_ = roster;
}

void MatchLog::add(const netcode::Standing& standing) {
    if (standing.slot < kMaxPlayers) standings_[standing.slot] = standing;
}

void MatchLog::add(const netcode::Injection& injection) {
    injected_ticks_.push_front(injection.tick);
    if (injected_ticks_.size() > kListedDesyncs) injected_ticks_.pop_back();
}

void MatchLog::add(const netcode::Desync& desync) {
    const bool injected =
        std::find(injected_ticks_.begin(), injected_ticks_.end(), desync.tick) != injected_ticks_.end();
    desyncs_.push_front({.number = ++desync_count_, .desync = desync, .injected = injected});
    if (desyncs_.size() > kListedDesyncs) desyncs_.pop_back();
}

void MatchLog::add(const netcode::Spread& spread) {
    if (desyncs_.empty()) return;
    ListedDesync& newest = desyncs_.front();
    if (newest.earlier_match || newest.desync.tick != spread.desync_tick) return;
    if (newest.spread.empty() || spread.tick > newest.spread.back().tick) newest.spread.push_back(spread);
}

void MatchLog::add(const runtime::Reported& report) {
    const auto found =
        std::ranges::find(desyncs_, report.tick, [](const ListedDesync& entry) { return entry.desync.tick; });
    if (found == desyncs_.end()) return;
    found->report_path = report.path;
    found->explain_command = report.command;
}

}  // namespace backstep::client
