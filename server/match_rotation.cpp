#include "match_rotation.hpp"

namespace backstep::server {

MatchRotation::MatchRotation(const Game& game, const SceneList& scenes, MatchRecordings& recordings,
                             netcode::ServerCore& core, LoadedScene first)
    : game_(game), scenes_(scenes), recordings_(recordings), core_(core), present_(std::move(first)) {}

void MatchRotation::change_to(LoadedScene scene) {
    core_.end_match({"The host has changed the scene"});
    chosen_ = std::move(scene);
}

void MatchRotation::finish_with(LoadedScene scene) {
    chosen_ = std::move(scene);
    last_number_ = next_number();
}

bool MatchRotation::is_finished() const {
    const MatchStatus& status = core_.status();
    const bool was_shown = status.phase == MatchPhase::ended && core_.history().tick() >= status.ends_at;
    return is_finishing() && was_shown && !chosen_ && !next_ && !job_.valid();
}

bool MatchRotation::advance() {
    const MatchPhase phase = core_.status().phase;
    if ((phase != MatchPhase::ended && phase != MatchPhase::loading) || !take_news()) return false;
    if (is_finishing() && !next_) return false;
    if (last_number_) recordings_.begin();
    // Votes count until the result has been shown, so what was loaded meanwhile may be the wrong scene.
    const std::size_t place = core_.next_scene();
    if (!next_ || next_->asked_for.value_or(place) != place) {
        load(place);
        return false;
    }
    if (phase != MatchPhase::loading) return false;
    if (!next_->scene.state) repeat_present(*next_);
    if (recordings_.wanted() && !next_->recording_is_settled) {
        open_recording(std::move(*next_));
        return false;
    }
    return start(*next_);
}

bool MatchRotation::take_news() {
    if (job_.valid()) {
        if (job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
        next_ = job_.get();
    }
    if (chosen_) next_ = NextMatch{std::move(*chosen_)};
    chosen_.reset();
    return true;
}

void MatchRotation::load(std::size_t place) {
    job_ = std::async(std::launch::async, [&scenes = scenes_, place, number = next_number()] {
        return NextMatch{scenes.load_next(place, number), place};
    });
}

void MatchRotation::open_recording(NextMatch next) {
    job_ = std::async(std::launch::async,
                      [&recordings = recordings_, number = next_number(), match = std::move(next)]() mutable {
                          match.recording = recordings.open(number, match.scene.name, *match.scene.state);
                          match.recording_is_settled = true;
                          return std::move(match);
                      });
}

/// For when no scene loads. This state shares its pages with the history's, so no other thread may record it.
void MatchRotation::repeat_present(NextMatch& next) {
    next.scene = {present_.name, present_.place, game_.new_state()};
    next.scene.state->assign(*present_.state);
    next.recording = recordings_.open(next_number(), next.scene.name, *next.scene.state);
    next.recording_is_settled = true;
}

bool MatchRotation::start(NextMatch& next) {
    const std::unique_ptr<GameState> last = game_.new_state();
    last->assign(core_.history().state(core_.history().tick()));
    if (!core_.start_match(*next.scene.state, next.scene.name, next.scene.place)) return false;
    recordings_.go_on(*last, std::move(next.recording));
    present_ = std::move(next.scene);
    next_.reset();
    return true;
}

}  // namespace backstep::server
