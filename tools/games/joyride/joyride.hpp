// Joyride: walk about a park, take a car, and race through the gates. Whoever is run over goes limp.
#pragma once

#include <backstep/rules.hpp>
#include <backstep/scene_file.hpp>

namespace joyride {

using namespace backstep;
using physics::BodyId;

inline constexpr PlayerSlot kSeats = 16;
inline constexpr BodyId kIdsPerPlayer = 16;  ///< A character, then a ragdoll.

/// The bits of Input::pressed, and of the held actions.
enum Action : std::uint8_t { kJump = 1, kUse = 2, kRun = 4, kCrouch = 8 };
enum EffectKind : std::uint8_t { kImpact, kJumped, kGate };

/// `stick` is x to the right and y ahead, for a camera that looks along (sin, 0, cos) of `aim_rad`.
Input to_input(Vec2 stick, float aim_rad, std::uint16_t held, std::uint16_t pressed);

enum class Mode : std::uint8_t { absent, walking, driving, limp, count };

struct Player {
    Mode mode = Mode::absent;
    std::uint8_t gate = 0;  ///< The next. Gate 0 starts a lap.
    std::uint8_t laps = 0;
    std::uint8_t tune = 0;           ///< Of whichever car it drives: standard, steady or drifter.
    BodyId body = physics::kNoBody;  ///< Its character, its car or its pelvis.
    float wait_s = 0;                ///< How long it has lain, or its car has been on its back.
    float lap_s = 0;                 ///< Zero until it has started.
    float best_lap_s = 0;
    float stride_rad = 0;

    static constexpr void fields(auto&& visit, auto&... player) {
        visit("mode", player.mode...);
        visit("gate", player.gate...);
        visit("laps", player.laps...);
        visit("tune", player.tune...);
        visit("body", player.body...);
        visit("wait", player.wait_s...);
        visit("lap", player.lap_s...);
        visit("best_lap", player.best_lap_s...);
        visit("stride_rad", player.stride_rad...);
    }
};

struct Course {
    std::array<Vec3, 16> gates_m{};
    std::uint32_t gate_count = 0;
    Vec3 start_m{};
    std::uint32_t laps = 0;  ///< That win. Zero: the race goes on.

    static constexpr void fields(auto&& visit, auto&... course) {
        visit("gates", course.gates_m...);
        visit("gate_count", course.gate_count...);
        visit("start", course.start_m...);
        visit("laps", course.laps...);
    }
};

struct Park {
    physics::World world;
    Table<SceneLook> looks;
    Table<SceneName> names;
    Course course;
    std::array<Player, kSeats> players{};
    physics::Ragdoll first_ids;  ///< Where the players' ids start. They depend on the slot alone.

    [[nodiscard]] BodyId character_of(PlayerSlot slot) const {
        return first_ids.first_body + slot * kIdsPerPlayer;
    }
    [[nodiscard]] physics::Ragdoll ragdoll_of(PlayerSlot slot) const {
        return {character_of(slot) + 1, first_ids.first_joint + slot * kIdsPerPlayer};
    }
    /// The nearest that nobody drives, or kNoBody.
    [[nodiscard]] BodyId free_car_near(Vec3 point_m, float within_m) const;
    [[nodiscard]] bool valid() const;

    static constexpr void fields(auto&& visit, auto&... park) {
        visit("world", park.world...);
        visit("looks", park.looks...);
        visit("names", park.names...);
        visit("course", park.course...);
        visit("players", park.players...);
        visit("first_ids", park.first_ids...);
    }
};

/// What the HUD needs, as SceneView::data.
struct Board {
    Course course;
    std::array<Player, kSeats> players{};
    std::uint32_t near_a_car = 0;  ///< One bit for each slot.
};

inline constexpr float kReachM = 3.5F;  ///< Of a car's middle, to get in.
inline constexpr float kGateRadiusM = 5;
inline constexpr std::array<std::uint32_t, 8> kColours{0x2F7DF6, 0xF6762F, 0x3DBB61, 0xD8382E,
                                                       0xF2C230, 0x8A5FC4, 0x2BBFC7, 0xE8E8E2};

struct Rules {
    using State = Park;

    static GameIdentity identity() {
        return {.name = "joyride", .revision = 1, .held_bytes = 4, .seats = kSeats};
    }
    static Park start(const MatchSetup& setup);
    static void step(Park& park, const Step& step);
    static void view(const Park& park, SceneView& view);
    static std::string body_name(const Park& park, std::uint32_t id);
    Input bot(const Park& park, PlayerSlot self, Random& random);

    int stuck_ticks = 0;  ///< A bot's. Below zero, it is backing out.
};

GameDefinition definition();
std::span<const BuiltInScene> scenes();
std::span<const BuiltInScene> scene_files();

}  // namespace joyride
