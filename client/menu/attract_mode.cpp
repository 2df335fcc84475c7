#include "menu/attract_mode.hpp"

#include <backstep/error.hpp>

#include <algorithm>

#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"

namespace backstep::client {
namespace {

constexpr int kBots = 4;
constexpr float kLongestFrameSeconds = 0.1F;
constexpr float kDistanceMetres = 20;
constexpr float kOrbitRadiansPerSecond = 0.04F;
/// The menu covers the left of the picture, so the subject belongs to the right of the middle.
constexpr float kAsideRadians = 0.3F;

}  // namespace

AttractMode::AttractMode(const GameDefinition& game, const ClientDefinition& client)
    : client_(client),
      rules_(game.make_game({})),
      bots_(game, std::min(kBots, runtime::seats_of(game)), MatchSetup().seed),
      viewer_(game.make_viewer()),
      effects_(client) {
    try {
        if (client.match_behind_menu)
            state_ = game.load_match({client.menu_scenes.empty() ? "" : client.menu_scenes.front()});
    } catch (const UsageError& error) {
        runtime::log_info(std::string("no match plays behind the menu: ") + error.what());
    }
    ticks_.tick_period = kSecond / MatchSetup().tick_rate;
    step();
    step();
    advance(0);
}

void AttractMode::step() {
    if (!state_) return;
    std::vector<Effect> effects;
    try {
        rules_->step(*state_, bots_.next_inputs(*state_), effects);
    } catch (const std::exception& error) {
        runtime::log_warning(std::string("the match behind the menu has stopped: ") + error.what());
        return state_.reset();
    }
    ticks_.previous = ticks_.current;
    viewer_->update(*state_, ticks_.current);
    for (const Effect& effect : effects) effects_.note({.effect = effect}, ticks_.current);
}

void AttractMode::advance(float elapsed_s) {
    elapsed_s = std::min(elapsed_s, kLongestFrameSeconds);
    now_ += static_cast<Micros>(elapsed_s * kSecond);
    for (; ticks_.due_time + ticks_.tick_period <= now_; ticks_.due_time += ticks_.tick_period) step();
    view_at(ticks_, now_, {}, view_);
    effects_.advance(view_, elapsed_s);

    const Vec3 subject_m = client_.camera_target(view_, kNoSlot).interest_m.value_or(crowd_centre_m(view_));
    focus_m_ = glm::mix(focus_m_, Vec3(0.6F * subject_m.x, 2, 0.6F * subject_m.z), elapsed_s);
    camera_.yaw_rad += kOrbitRadiansPerSecond * elapsed_s;
    const Camera facing{.yaw_rad = camera_.yaw_rad - kAsideRadians, .pitch_rad = camera_.pitch_rad};
    camera_.eye_m = focus_m_ - facing.forward() * kDistanceMetres;
}

}  // namespace backstep::client
