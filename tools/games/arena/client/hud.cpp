#include <cmath>

#include "arena/client/client.hpp"
#include "arena/view.hpp"

namespace backstep::arena {
namespace {

std::string clock_text(float seconds_left) {
    const auto seconds = static_cast<long>(std::ceil(seconds_left));
    return std::to_string(seconds / 60) + (seconds % 60 < 10 ? ":0" : ":") + std::to_string(seconds % 60);
}

void draw_score(Hud& hud, const MatchView& match) {
    const Vec2 centre(std::round(hud.size().x / 2), 30);
    const Vec2 clock_size(92, 38);
    const Vec2 score_size(56, 38);
    hud.plate(centre, clock_size, Hud::kPanelColour, 0.85F, HudCorners::none);
    hud.text(centre, clock_text(match.round_seconds_left()), {HudFont::large});
    if (hud.view().zones.empty()) return;
    for (std::uint8_t team = 0; team < 2; ++team) {
        const Vec2 at = centre + Vec2((team == 0 ? -0.5F : 0.5F) * (clock_size.x + score_size.x), 0);
        hud.plate(at, score_size, kTeamColours[team], 1, team == 0 ? HudCorners::left : HudCorners::right);
        hud.text(at, std::to_string(match.score[team]), {HudFont::large});
    }
}

std::string score_text(const MatchView& match) {
    return std::to_string(match.score[0]) + " : " + std::to_string(match.score[1]);
}

void announce(Hud& hud, const MatchView& match) {
    const std::string score = score_text(match);
    if (match.is_in(Phase::goal_scored)) {
        const TeamLook team = team_look(match.last_scoring_team);
        hud.banner("GOAL!", team.name + (" scores, " + score), team.colour);
    } else if (match.is_in(Phase::round_over)) {
        const bool draw = match.score[0] == match.score[1];
        const TeamLook winner = team_look(match.score[0] > match.score[1] ? 0 : 1);
        hud.banner(draw ? "Draw" : winner.name + std::string(" wins"), score + ", a new round follows",
                   draw ? Hud::kPanelColour : winner.colour);
    }
}

}  // namespace

void draw_hud(Hud& hud) {
    const SceneView& view = hud.view();
    const auto match = view.data_as<MatchView>();
    if (!view.zones.empty() || match.round_ticks_left > 0) draw_score(hud, match);
    if (!view.zones.empty()) announce(hud, match);
    if (const BodyView* avatar = view.find(BodyStyle::avatar, hud.self()); avatar != nullptr && hud.live()) {
        const std::uint8_t wait = match.dash_wait[hud.self()];
        hud.gauge(wait == 0 ? "dash ready" : "dash", 1 - static_cast<float>(wait) / 255,
                  team_look(avatar->tag).colour);
    }
}

std::string score_of(const SceneView& view, PlayerSlot slot) {
    const int goals = view.data_as<MatchView>().goals.at(slot);
    return view.zones.empty() ? "" : std::to_string(goals) + (goals == 1 ? " goal" : " goals");
}

std::string goal_between(const SceneView& before, const SceneView& after) {
    const auto was = before.data_as<MatchView>();
    const auto is = after.data_as<MatchView>();
    for (const int team : {0, 1}) {
        if (is.score.at(static_cast<std::size_t>(team)) > was.score.at(static_cast<std::size_t>(team)))
            return team_look(team).name + (" scores, " + score_text(is));
    }
    return {};
}

std::vector<PlayerGroup> teams_of(const SceneView& view) {
    std::vector<PlayerGroup> teams;
    for (std::uint8_t team = 0; team < 2; ++team) {
        const std::string score =
            view.zones.empty() ? "" : std::to_string(view.data_as<MatchView>().score[team]);
        teams.push_back({team_look(team).name, score, kTeamColours[team]});
    }
    for (const BodyView& body : view.bodies) {
        if (body.style == BodyStyle::avatar && body.tag < 2) teams[body.tag].players.push_back(body.player);
    }
    return teams;
}

}  // namespace backstep::arena
