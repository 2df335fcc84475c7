#include "arena/client/client.hpp"

#include "arena/controls.hpp"
#include "arena/effects.hpp"
#include "arena/view.hpp"

namespace backstep::arena {
namespace {

Input map_input(const PlayerControls& controls) {
    const auto pressed = [&](int action) { return (controls.pressed >> action & 1) != 0; };
    return to_input({controls.move, controls.aim_rad, pressed(0), pressed(1), pressed(2)});
}

CameraTarget camera_target(const SceneView& view, PlayerSlot self) {
    CameraTarget target = default_camera_target(view, self);
    if (const BodyView* avatar = view.find(BodyStyle::avatar, self)) {
        const auto goal =
            std::ranges::find_if(view.zones, [&](const ZoneView& zone) { return zone.tag != avatar->tag; });
        if (goal != view.zones.end()) target.ahead_m = goal->centre_m;
    }
    return target;
}

/// A sound comes with its picture; but a goal's horn, which could not be taken back, waits for the
/// confirmation.
EffectResponse respond(const EffectEvent& event, const SceneView& view) {
    const auto kind = static_cast<EffectKind>(event.effect.kind);
    if (event.status != (kind == EffectKind::goal ? EffectStatus::confirmed : EffectStatus::predicted))
        return {};
    const auto& [x, y, z] = event.effect.position_m;
    const Vec3 at_m(x, y, z);
    const auto dust = [&](int count) {
        const float scale = default_camera_target(view, kNoSlot).scale;
        return SparkBurst{at_m, count, 6 * scale, {0, scale, 0}, 0.05F * scale, 0.35F, 0xFFFFFF};
    };
    switch (kind) {
        case EffectKind::jump: return {SoundCue{Clip::jump, at_m, 0.3F}, dust(6)};
        case EffectKind::dash: return {SoundCue{Clip::dash, at_m, 0.55F}, dust(14)};
        case EffectKind::shot: return {SoundCue{Clip::shot, at_m, 0.4F}};
        case EffectKind::impact: return default_effect_response(event, view);
        case EffectKind::goal: return {SoundCue{Clip::horn, at_m, 0.8F, 1, 60}};
    }
    return {};
}

}  // namespace

TeamLook team_look(int team) {
    if (team == 0) return {"Blue", kTeamColours[0]};
    return team == 1 ? TeamLook{"Orange", kTeamColours[1]} : TeamLook{"", 0xC8CDD6};
}

ClientDefinition client_definition() {
    return {.title = "Backstep",
            .tagline = "Roll the ball into the other goal. Knock over the rest.",
            .menu_scenes = {"arena", "park", "demolition", "city", "tabletop"},  // the others are benchmarks
            .move_name = "roll",
            .actions = {{"jump", {"Space"}, {"A"}},
                        {"dash", {"Shift"}, {"X", "LT"}},
                        {"fire", {"Click", "F"}, {"RT"}}},
            .map_input = map_input,
            .camera_target = camera_target,
            .respond = respond,
            .decorate = PitchDecorator(),
            .draw_hud = draw_hud,
            .scoreboard = teams_of,
            .score_of = score_of,
            .milestone = goal_between};
}

}  // namespace backstep::arena
