// A whole client from one call: the window, menus, renderer, smoothing, sound, overlay and replay viewer.
//
//     int main(int argc, char** argv) { return standard_client_main(define_game<Rules>(), {}, argc, argv); }
//
// It draws the game's SceneView. Every part of a ClientDefinition has a default, and but for `map_input` each
// is called on the window's thread.
#pragma once

#include <backstep/client.hpp>
#include <backstep/hud.hpp>

namespace backstep {

/// Something that a player does with a key or a button. The player can choose others than these.
struct PlayerAction {
    std::string name{};  ///< For the hints, the list of controls and the settings, such as "jump".
    /// "Space", "Shift", "Ctrl", "Alt", "Enter", "Click", a digit, or a capital that the client does not use
    /// itself (W A S D Q E C G V).
    std::vector<std::string> keys{};
    std::vector<std::string> buttons{};  ///< Of a gamepad: "A", "B", "X", "LB", "RB", "LT" or "RT".
};

/// What the player asks for on one tick.
struct PlayerControls {
    Vec2 move{};        ///< The stick or W A S D as (x, z) in the world, at most 1 long.
    float aim_rad = 0;  ///< The camera looks along (sin, 0, cos) of this angle.
    /// One bit for each of ClientDefinition::actions. Each press sets its bit on exactly one tick.
    std::uint16_t pressed = 0;
    std::uint16_t held = 0;
    /// The same push as `move`, as the player makes it: x to the right and y ahead, each from -1 to 1.
    Vec2 stick{};
};

struct CameraTarget {
    /// The body to orbit. Without one, the camera watches `interest_m`, or else all that can move, from the
    /// side.
    std::optional<std::uint32_t> body{};
    /// What to face at first, and after a teleport. By default, the other bodies.
    std::optional<Vec3> ahead_m{};
    /// What the player can have the camera keep facing. An arrow points to it while it is out of sight.
    std::optional<Vec3> interest_m{};
    float distance_m = 9;  ///< The camera eases to a new one, and keeps the player's zoom.
    float pitch_rad = radians(17);
    /// Below 1 for a game of small things: the camera's distances, `distance_m` too, and the details of the
    /// picture shrink by it. By default it follows the size of an avatar that is under 40 cm across.
    float scale = 1;
    /// For a vehicle: the camera swings round to look this way, unless the player has just turned it.
    std::optional<Vec3> heading{};
};

/// The built-in sounds. `first_own` + i is ClientDefinition::clips[i].
enum class Clip : std::uint16_t { knock, thump, jump, dash, shot, horn, first_own = 256 };
inline constexpr int kClipSampleRate = 44100;

struct SoundCue {
    Clip clip = Clip::knock;
    Vec3 position_m{};
    float gain = 1;
    float pitch = 1;
    float reach_m = 10;  ///< It has its full gain up to this distance, and half of it at twice that.
};

/// Sparks in all directions.
struct SparkBurst {
    Vec3 position_m{};
    int count = 10;
    float speed = 6;
    Vec3 velocity{0, 2.5F, 0};  ///< That they all have beside that.
    float radius_m = 0.07F;
    float life_s = 0.5F;
    std::uint32_t colour = 0xFFD75E;
};

/// If a rollback cancels the effect, the client silences the sound and removes the sparks.
struct EffectResponse {
    std::optional<SoundCue> sound{};
    std::optional<SparkBurst> sparks{};
};

/// Paint on level ground: all points at `radius_m` from a line, in (x, z). With equal ends that is a circle.
struct GroundMark {
    Vec2 from_m{};
    Vec2 to_m{};
    float radius_m = 0;
    float width_m = 0.18F;  ///< Zero: filled.
    std::uint32_t colour = 0xE7E7E7;
    float opacity = 0.9F;
};

/// A soft strip of colour that turns its face to the camera.
struct Streak {
    struct End {
        Vec3 position_m{};
        Vec3 along{};  ///< The way that it runs there. Two streaks that share an end meet without a gap.
        float radius_m = 0;
        float opacity = 0;
    };
    std::array<End, 2> ends{};
    std::uint32_t colour = 0;
};

/// What a game adds to one frame. It starts empty.
struct Decoration {
    PlayerSlot self = kNoSlot;               ///< Whom it is for, as Hud::self.
    std::vector<GroundMark> ground_marks{};  ///< A later one covers an earlier one.
    std::vector<Streak> streaks{};
    std::vector<SparkBurst> bursts{};  ///< They start now, and live on by themselves.
    bool clear_bursts = false;         ///< Removes the sparks of earlier frames' bursts.
};

/// One frame's traffic between a game's client and its server.
struct Exchange {
    Client& client;  ///< To send commands and messages with. The standard client takes its chat.
    const ClientStatus& status;
    const SceneView& view;
    /// For each of ClientStatus::locals, the actions that were pressed on this frame, as
    /// PlayerControls::pressed.
    std::span<const std::uint16_t> pressed;
    /// What has come since the last frame. The outcomes are those of the game's own commands.
    std::span<const GameMessage> messages;
    std::span<const CommandOutcome> outcomes;
};

/// The default `map_input`: the stick's x and z as signed bytes, the aim in 256ths of a turn, and the held
/// actions in two bytes, low first. The client keeps as many of these as the game's `held_bytes`.
Input default_input(const PlayerControls& controls);
/// The player's avatar, with the first ball as the interest.
CameraTarget default_camera_target(const SceneView& view, PlayerSlot self);
/// Takes each predicted effect for an impact of the bodies `subject` and `other`, at a speed of `strength`.
EffectResponse default_effect_response(const EffectEvent& event, const SceneView& view);

struct ClientDefinition {
    std::string title{};  ///< ASCII. Empty: the game's program.
    std::string tagline{};
    /// For settings and gamepad mappings, under the user's config folder. Empty: the game's program.
    std::string settings_folder{};
    /// What the menu offers for a match of one's own. Empty: the first four of the game's scenes.
    std::vector<std::string> menu_scenes{};
    /// Whether bots play behind the menu. The client then calls `load_match` itself.
    bool match_behind_menu = true;

    std::string move_name = "move";
    std::vector<PlayerAction> actions{{"act", {"Space"}, {"A"}}};  ///< At most 16.
    /// On the simulation thread.
    std::function<Input(const PlayerControls&)> map_input = default_input;

    std::function<CameraTarget(const SceneView&, PlayerSlot self)> camera_target = default_camera_target;
    std::string interest_name = "ball";

    /// It gets each event more than once, so it must keep no state. Answer either the predicted one, so that
    /// a sound comes with its picture, or the confirmed one.
    std::function<EffectResponse(const EffectEvent&, const SceneView&)> respond = default_effect_response;
    /// Each is one channel at kClipSampleRate.
    std::vector<std::vector<std::int16_t>> clips{};

    /// Before each frame is drawn; it may also change the view. Each match and replay gets a fresh copy for
    /// each player at this client, so it may keep state.
    std::function<void(SceneView&, float elapsed_s, Decoration&)> decorate{};
    std::function<void(Hud&)> draw_hud{};
    /// By default, one list of all who have a name.
    std::function<std::vector<PlayerGroup>(const SceneView&)> scoreboard{};
    /// On each frame while the client is in a match, and never in a replay.
    std::function<void(const Exchange&)> exchange{};

    /// What the scoreboard says beside a player's name, such as "2 goals".
    std::function<std::string(const SceneView&, PlayerSlot)> score_of{};
    /// For the marks on a replay's track: what has happened between two views that are a moment apart, such
    /// as "Blue scores"; or empty. By default, each change of a `score_of`.
    std::function<std::string(const SceneView& before, const SceneView& after)> milestone{};
    /// The crosshair is this far from the avatar, along PlayerControls::aim_rad. Zero: there is none.
    float crosshair_m = 14;
    /// Whether the client sets the scenery in a lake among hills, and puts stands around ground with goals.
    bool surroundings = true;
};

/// A `main` as in program.hpp, with all the options of backstep-client. Its menu starts the PROGRAM-server
/// that lies beside it.
int standard_client_main(const GameDefinition& game, const ClientDefinition& client, int argc, char** argv);

}  // namespace backstep
