#include <backstep/standard_client.hpp>

#include "tag.hpp"

using namespace backstep;

int main(int argc, char** argv) {
    ClientDefinition client{
        .title = "Tag", .tagline = "Orange is it.", .actions = {{"dash", {"Space"}, {"A"}}}};
    client.crosshair_m = 0;
    client.camera_target = [](const SceneView& view, PlayerSlot self) {
        return CameraTarget{
            .body = default_camera_target(view, self).body, .distance_m = 13, .pitch_rad = radians(28)};
    };
    client.draw_hud = [](Hud& hud) {
        const auto it = hud.view().data_as<PlayerSlot>();
        const Vec2 top(hud.size().x / 2, 30);
        hud.plate(top, {200, 38}, tag::kItColour, 1, HudCorners::all);
        hud.text(top, it == hud.self() ? "You are it!" : std::string(hud.name_of(it)) + " is it", {});
    };
    return standard_client_main(define_game<tag::Rules>(), client, argc, argv);
}
