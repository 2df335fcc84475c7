#include "replay/milestones.hpp"

namespace backstep::client {

bool MilestoneSearch::go_on() {
    if ((!client_.milestone && !client_.score_of) || tick_ > replay_.last_tick() || found_.size() == kMost)
        return false;
    if (replay_.show(tick_, after_, Replay::Source::pose_track) != Replay::Source::none) {
        std::string text = !before_            ? ""
                           : client_.milestone ? client_.milestone(*before_, after_)
                                               : changed_scores(*before_);
        if (!text.empty()) found_.push_back({tick_, std::move(text)});
        before_ = after_;
    }
    const Tick next = tick_ + replay_.info().tick_rate / 10;
    tick_ = tick_ < replay_.last_tick() ? std::min(next, replay_.last_tick()) : next;
    return true;
}

std::string MilestoneSearch::changed_scores(const SceneView& before) const {
    std::string text;
    for (const BodyView& body : after_.bodies) {
        if (body.style != BodyStyle::avatar || body.player >= kMaxPlayers) continue;
        const std::string score = client_.score_of(after_, body.player);
        if (score == client_.score_of(before, body.player) ||
            before.find(BodyStyle::avatar, body.player) == nullptr)
            continue;
        text += (text.empty() ? "" : "; ") + replay_.players_at(tick_)[body.player] + ": " + score;
    }
    return text;
}

}  // namespace backstep::client
