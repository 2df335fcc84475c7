#include "app/replayed_desync.hpp"

#include <fmt/core.h>

#include "hud/annotations.hpp"

namespace backstep::client {
namespace {

constexpr std::size_t kMostListed = 6;

}  // namespace

ReplayedDesync::ReplayedDesync(std::span<const RecordedEvent> events, Tick tick) : tick_(tick) {
    for (const RecordedEvent& event : events) {
        if (event.tick != tick) continue;
        if (event.kind == RecordedEvent::Kind::desynced && desyncs_.size() < kMostListed)
            desyncs_.push_back(event);
        const auto desync = std::ranges::find(desyncs_, event.name, &RecordedEvent::name);
        if (event.kind != RecordedEvent::Kind::differed || desync == desyncs_.end()) continue;
        desync->what = event.what;
        differences_.push_back({event.what});
    }
}

void ReplayedDesync::learn_names(const GameDefinition& game, const GameState& state,
                                 const netcode::Roster& roster) {
    if (!names_) names_.emplace().add(BodyNames::list(game, state), roster);
}

std::vector<Highlight> ReplayedDesync::highlights(const SceneView& view) const {
    return names_ ? find_highlights(differences_, *names_, view) : std::vector<Highlight>();
}

void ReplayedDesync::draw(Vec2 size, const Fonts& fonts) const {
    std::string lines;
    for (const RecordedEvent& desync : desyncs_) {
        lines += lines.empty() ? "" : "\n";
        lines +=
            desync.what.field.empty()
                ? fmt::format("The recording does not say what differed for {}; that client's report does.",
                              desync.name)
                : fmt::format("{}: {} differed for {}", desync.what.object, desync.what.field, desync.name);
    }
    draw_notice(fmt::format("Desync at tick {}", tick_), lines, size, fonts, palette::kDesync);
}

}  // namespace backstep::client
