#include "server_journal.hpp"

#include <fmt/core.h>

namespace backstep::server {
namespace {

using Kind = netcode::ServerEvent::Kind;

std::string phase_line(const ServerNews& news) {
    const std::string match =
        fmt::format("match {}{}{}", news.match, news.scene.empty() ? "" : " in ", news.scene);
    switch (news.event.phase) {
        case MatchPhase::playing: return fmt::format("{} is playing from tick {}", match, news.event.tick);
        case MatchPhase::waiting: return match + " is waiting for players";
        case MatchPhase::paused: return fmt::format("{} is paused at tick {}", match, news.event.tick);
        case MatchPhase::ended:
            return fmt::format("{} has ended at tick {}{}{}", match, news.event.tick,
                               news.event.reason.empty() ? "" : ": ", news.event.reason);
        case MatchPhase::loading: return fmt::format("loading match {}", news.match + 1);
        case MatchPhase::count: break;
    }
    return {};
}

}  // namespace

std::string log_line(const ServerNews& news) {
    const netcode::ServerEvent& event = news.event;
    const std::string& name = event.player.name;
    switch (event.kind) {
        case Kind::refused: return fmt::format("refused {}: {}", news.address.str(), event.reason);
        case Kind::joined:
            return fmt::format("{} joined from {} at tick {}{}; player key {}", name, news.address.str(),
                               event.tick, event.player.slot == kNoSlot ? ", to watch" : "",
                               netcode::key_text(event.player.key));
        case Kind::rejoined:
            return fmt::format("{} rejoined from {} at tick {}, in the same seat", name, news.address.str(),
                               event.tick);
        case Kind::left:
            return fmt::format("{} left at tick {}{}; late inputs: {} of {}; desyncs: {}", name, event.tick,
                               news.connection_lost ? ", because the connection was lost" : "",
                               event.player.late_inputs, event.player.inputs, event.player.desyncs);
        case Kind::desynced:
            if (event.player.diverging) break;
            return fmt::format(
                "desync: {}'s world differs from the server's at tick {}; sending a snapshot to repair it, "
                "which nobody else will notice",
                name, event.tick);
        case Kind::differed:
            if (event.player.diverging) break;
            return fmt::format("{}'s client says that tick {} differed in {} {}", name, event.tick,
                               event.what.object, event.what.field);
        case Kind::repaired:
            if (event.player.diverging) break;
            return fmt::format("{} is back in sync at tick {}", name, event.tick);
        case Kind::diverging:
            return fmt::format(
                "{}'s repairs do not last. Likely its build computes differently, or the game keeps state "
                "outside its snapshot; that client's desync reports say which. It plays on with a snapshot "
                "each second, and these are not logged",
                name);
        case Kind::fell_behind:
            return fmt::format("{} has fallen too far behind to catch up; sending a snapshot of tick {}",
                               name, event.tick);
        case Kind::said: return fmt::format("chat: {}: {}", name, event.reason);
        case Kind::phase: return phase_line(news);
        case Kind::entered: break;
    }
    return {};
}

void PlayerRecords::note(const ServerNews& news) {
    if (news.event.kind == Kind::entered) start_positions_[news.event.player.slot] = news.position;
    if (news.event.kind == Kind::left && players_.size() < runtime::kMaxSummaryEntries)
        close(news.event.player, news.position);
}

void PlayerRecords::close(const netcode::PlayerStats& stats,
                          const std::optional<runtime::Position>& position) {
    players_.push_back({stats, start_positions_[stats.slot], position});
    start_positions_.erase(stats.slot);
}

}  // namespace backstep::server
