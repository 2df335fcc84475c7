#include "app/desync_marks.hpp"

namespace backstep::client {
namespace {

constexpr Micros kNewDesyncGlow = 4 * kSecond;

}  // namespace

DesyncMarks::Found DesyncMarks::find(const MatchLog& log, const Insight& insight,
                                     const Sidebar::Requests& requests, const SceneView& view, bool glow,
                                     Micros now) {
    remember_new_desyncs(log, insight, view, now);
    const ListedDesync* entry = requests.pointed_at;
    std::span<const FieldDifference> differences = requests.differences;
    if (entry == nullptr && glow && !log.desyncs().empty() && now < newest_desync_time_ + kNewDesyncGlow) {
        entry = &log.desyncs().front();
        differences = entry->desync.differences;
    }
    Found found{highlights_of(entry, differences, view)};
    const FieldDifference watched{{std::string(requests.watched), ""}};
    const std::vector<Highlight> bodies = highlights_of(requests.inspected, {&watched, 1}, view);
    if (!bodies.empty()) found.watch_m = bodies.front().body.position_m;
    return found;
}

void DesyncMarks::remember_new_desyncs(const MatchLog& log, const Insight& insight, const SceneView& view,
                                       Micros now) {
    if (std::exchange(names_for_, insight.names_for) == insight.names_for || !insight.names) return;
    names_.add(*insight.names, log.roster());
    for (const ListedDesync& entry : log.desyncs()) {
        if (entry.number > names_for_) continue;
        if (last_seen_.contains(entry.number)) break;
        last_seen_[entry.number] = highlights_of(&entry, entry.desync.differences, view);
        newest_desync_time_ = now;
    }
    while (last_seen_.size() > MatchLog::kListedDesyncs) last_seen_.erase(last_seen_.begin());
}

std::vector<Highlight> DesyncMarks::highlights_of(const ListedDesync* entry,
                                                  std::span<const FieldDifference> differences,
                                                  const SceneView& view) const {
    if (entry == nullptr || entry->earlier_match) return {};
    const auto seen = last_seen_.find(entry->number);
    return find_highlights(differences, names_, view,
                           seen != last_seen_.end() ? std::span(seen->second) : std::span<const Highlight>());
}

}  // namespace backstep::client
