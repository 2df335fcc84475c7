#include <backstep/standard_client.hpp>

#include "joyride/joyride.hpp"

using namespace joyride;

namespace {

/// In a replay the board comes from a file, so nothing is taken on trust.
Player player_in(const Board& board, PlayerSlot self) {
    Player player = self < kSeats ? board.players[self] : Player();
    if (player.gate >= board.course.gates_m.size()) player.gate = 0;
    return player;
}

std::string time_text(float seconds) {
    const int tenths = seconds > 0 ? static_cast<int>(std::min(seconds, 9999.0F) * 10) : 0;
    return tenths == 0 ? "-" : std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10);
}

CameraTarget camera_target(const SceneView& view, PlayerSlot self) {
    const BodyView* avatar = view.find(BodyStyle::avatar, self);
    if (avatar == nullptr) return {};
    const auto board = view.data_as<Board>();
    const Player player = player_in(board, self);
    const Vec3 ahead = avatar->orientation * Vec3(1, 0, 0);
    CameraTarget target{.body = avatar->id, .ahead_m = avatar->position_m + ahead, .distance_m = 5.5F};
    if (player.mode != Mode::driving) return target;
    target.distance_m = 9;
    target.heading = ahead;
    if (board.course.gate_count > 0) target.interest_m = board.course.gates_m[player.gate];
    return target;
}

/// An arch of light over the player's next gate.
void decorate(SceneView& view, float /*elapsed_s*/, Decoration& out) {
    const auto board = view.data_as<Board>();
    const std::uint32_t count = std::min<std::uint32_t>(board.course.gate_count, board.course.gates_m.size());
    if (count < 2) return;
    const std::uint32_t gate = player_in(board, out.self).gate % count;
    const auto& gates_m = board.course.gates_m;
    const Vec3 way_m = gates_m[(gate + 1) % count] - gates_m[(gate + count - 1) % count];
    const Vec3 across = glm::normalize(Vec3(way_m.z + 1e-3F, 0, -way_m.x));
    const auto end = [&](int step) {
        const SinCos turn = sin_cos(kPi * static_cast<float>(step) / 20);
        return Streak::End{gates_m[gate] + (across * turn.cos + Vec3(0, turn.sin, 0)) * 4.5F,
                           Vec3(0, turn.cos, 0) - across * turn.sin, 0.3F, 1};
    };
    for (int step = -2; step < 22; ++step) out.streaks.push_back({{end(step), end(step + 1)}, 0xFFD75E});
}

void draw_hud(Hud& hud) {
    const auto board = hud.view().data_as<Board>();
    const Player player = player_in(board, hud.self());
    const BodyView* avatar = hud.view().find(BodyStyle::avatar, hud.self());
    if (avatar == nullptr) return;
    const Vec2 top(hud.size().x / 2, 30);
    std::string line = "Find a car";
    if ((board.near_a_car >> hud.self() % kSeats & 1) != 0) line = "Press " + hud.key_of(1) + " to get in";
    if (player.mode == Mode::limp) line = "Ouch";
    if (player.mode == Mode::driving) {
        line = "Lap " + std::to_string(player.laps + 1) + "   " + time_text(player.lap_s) + "   best " +
               time_text(player.best_lap_s);
        const float speed = glm::length(avatar->velocity);
        hud.gauge(std::to_string(std::lround(speed * 3.6F)) + " km/h", speed / 25, 0xF6762F);
    }
    hud.plate(top, {280, 38}, Hud::kPanelColour, 0.85F, HudCorners::all);
    hud.text(top, line, {});
}

std::string laps_of(const SceneView& view, PlayerSlot slot) {
    return "lap " + std::to_string(player_in(view.data_as<Board>(), slot).laps + 1);
}

EffectResponse respond(const EffectEvent& event, const SceneView& view) {
    if (event.effect.kind == kImpact || event.status != EffectStatus::predicted)
        return default_effect_response(event, view);
    const auto& [x, y, z] = event.effect.position_m;
    if (event.effect.kind == kJumped) return {SoundCue{Clip::jump, {x, y, z}, 0.3F}};
    return {SoundCue{Clip::dash, {x, y, z}, 0.5F, 1.5F}};
}

}  // namespace

int main(int argc, char** argv) {
    const ClientDefinition client{
        .title = "Joyride",
        .tagline = "Take a car. Mind the others.",
        .actions = {{"jump, handbrake", {"Space"}, {"A"}},
                    {"get in, out", {"F"}, {"X"}},
                    {"run", {"Shift"}, {"RB"}},
                    {"crouch", {"Ctrl"}, {"B"}}},
        .map_input =
            [](const PlayerControls& now) { return to_input(now.stick, now.aim_rad, now.held, now.pressed); },
        .camera_target = camera_target,
        .interest_name = "gate",
        .respond = respond,
        .decorate = decorate,
        .draw_hud = draw_hud,
        .score_of = laps_of,
        .crosshair_m = 0};
    return standard_client_main(definition(), client, argc, argv);
}
