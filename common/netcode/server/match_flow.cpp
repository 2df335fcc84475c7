#include "netcode/server/match_flow.hpp"

#include "netcode/protocol/text.hpp"

namespace backstep::netcode {

MatchFlow::MatchFlow(const ServerConfig& config) : config_(config) {
    begin(config.first_tick, config.scene);
}

void MatchFlow::begin_next(const std::string& scene, std::optional<std::size_t> place) {
    place_ = place.value_or(place_);
    begin(0, scene);
}

void MatchFlow::begin(Tick tick, const std::string& scene) {
    status_ = {.number = status_.number + 1, .scene = clean_name(scene)};
    tick_ = tick;
    steps_ = 0;
    chosen_.reset();
    enter(config_.wait_for_players > 0 ? MatchPhase::waiting : MatchPhase::playing);
    set_census({.players = census_.players, .votes = std::vector<std::uint16_t>(config_.scenes.size())});
}

void MatchFlow::enter(MatchPhase phase) {
    status_.phase = phase;
    status_.ends_at.reset();
    status_.players_needed = 0;
    status_.ready = {};
    if (phase == MatchPhase::playing && config_.match_ticks > 0)
        status_.ends_at = tick_ + config_.match_ticks - steps_;
    // No match is shorter than a second, since clients limit how often they take a snapshot.
    if (phase == MatchPhase::ended)
        status_.ends_at = std::max<Tick>(tick_ + std::max<Tick>(config_.result_ticks, 1), config_.tick_rate);
}

void MatchFlow::set_census(Census census) {
    census_ = std::move(census);
    if (config_.rules.vote && config_.scenes.size() > 1 && status_.phase != MatchPhase::loading)
        status_.votes = census_.votes;
    if (status_.phase != MatchPhase::waiting) return;
    status_.ready = census_.ready;
    status_.players_needed = std::max(config_.wait_for_players - census_.players, 0);
}

bool MatchFlow::advance(Tick tick) {
    tick_ = tick;
    if (status_.phase == MatchPhase::waiting) {
        const bool enough = status_.players_needed == 0;
        status_.ends_at =
            enough ? std::optional(status_.ends_at.value_or(tick + config_.ready_ticks)) : std::nullopt;
        if (enough && (census_.ready.count() == census_.players || tick >= status_.ends_at))
            enter(MatchPhase::playing);
    } else if (status_.phase == MatchPhase::ended && tick >= status_.ends_at) {
        enter(MatchPhase::loading);
    }
    ++tick_;
    return status_.phase == MatchPhase::playing;
}

bool MatchFlow::note_step() {
    return ++steps_ == config_.match_ticks;
}

void MatchFlow::set_paused(bool paused) {
    const MatchPhase wanted = paused ? MatchPhase::paused : MatchPhase::playing;
    if (!has_ended() && status_.phase != wanted) enter(wanted);
}

void MatchFlow::end(const MatchResult& result) {
    if (has_ended()) return;
    enter(MatchPhase::ended);
    status_.result = clean_text(result.text, kMaxResultBytes);
    if (result.next_scene >= config_.scenes.size()) return;
    chosen_ = result.next_scene;
}

std::size_t MatchFlow::next_scene() const {
    const std::size_t count = std::max<std::size_t>(config_.scenes.size(), 1);
    // Of equal ones, that whose turn comes first.
    std::size_t best = (place_ + 1) % count;
    for (std::size_t ahead = 2; ahead <= status_.votes.size(); ++ahead) {
        const std::size_t place = (place_ + ahead) % count;
        if (status_.votes[place] > status_.votes[best]) best = place;
    }
    return chosen_.value_or(best);
}

}  // namespace backstep::netcode
