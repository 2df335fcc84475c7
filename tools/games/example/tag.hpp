// Tag, on a square pitch: whoever is "it" must touch another runner, who then is.
#pragma once

#include <backstep/rules.hpp>

namespace tag {

using namespace backstep;

inline constexpr float kHalfWidthM = 10;
inline constexpr float kRadiusM = 0.5F;
inline constexpr std::uint16_t kDash = 1;  ///< A bit of Input::pressed.
inline constexpr std::uint32_t kItColour = 0xF6762F;

struct Runner {
    Vec2 position_m{};
    Vec2 velocity{};
    float dash_wait_s = 0;
    float it_for_s = 0;  ///< The lower, the better.

    static constexpr void fields(auto&& visit, auto&... runner) {
        visit("position", runner.position_m...);
        visit("velocity", runner.velocity...);
        visit("dash_wait", runner.dash_wait_s...);
        visit("it_for", runner.it_for_s...);
    }
};

/// All that affects the next tick.
struct Pitch {
    std::array<Runner, kMaxPlayers> runners{};
    Slots present{};
    std::uint64_t seed = 0;
    PlayerSlot it = 0;
    float truce_s = 0;

    [[nodiscard]] bool valid() const { return it < kMaxPlayers; }
    /// Optional, for the overlay's graph of corrections.
    [[nodiscard]] float distance_m(const Pitch& other) const {
        float most_m = 0;
        for_each_slot(present & other.present, [&](PlayerSlot slot) {
            most_m =
                std::max(most_m, glm::distance(runners[slot].position_m, other.runners[slot].position_m));
        });
        return most_m;
    }

    static constexpr void fields(auto&& visit, auto&... pitch) {
        visit("runners", pitch.runners...);
        visit("present", pitch.present...);
        visit("seed", pitch.seed...);
        visit("it", pitch.it...);
        visit("truce", pitch.truce_s...);
    }
};

inline Vec2 at_most_unit(Vec2 v) {
    return v / std::max(glm::length(v), 1.0F);
}

/// The stick travels as two signed bytes.
inline Input to_input(Vec2 stick, bool dash) {
    const auto byte = [](float axis) { return static_cast<std::uint8_t>(static_cast<int>(axis * 127)); };
    stick = at_most_unit(stick);
    return {{byte(stick.x), byte(stick.y)}, dash ? kDash : std::uint16_t{0}};
}

inline void run(Runner& runner, const Input& input, float tick_s) {
    const Vec2 bytes{static_cast<std::int8_t>(input.held[0]), static_cast<std::int8_t>(input.held[1])};
    const Vec2 stick = at_most_unit(bytes / 127.0F);
    runner.dash_wait_s = std::max(runner.dash_wait_s - tick_s, 0.0F);
    if ((input.pressed & kDash) != 0 && runner.dash_wait_s == 0) {
        runner.velocity = stick * 22.0F;
        runner.dash_wait_s = 2;
    }
    runner.velocity += (stick * 7.0F - runner.velocity) * (5 * tick_s);
    runner.position_m = glm::clamp(runner.position_m + runner.velocity * tick_s, -kHalfWidthM, kHalfWidthM);
}

struct Rules {
    using State = Pitch;

    static GameIdentity identity() {
        return {.name = "tag", .revision = 1, .held_bytes = 2, .seats = kMaxPlayers};
    }

    static Pitch start(const MatchSetup& setup) { return {.seed = setup.seed}; }

    static void step(Pitch& pitch, const Step& step) {
        for_each_slot(step.inputs.present & ~pitch.present, [&](PlayerSlot slot) {
            const SinCos way = sin_cos(Random(pitch.seed, step.tick, slot).between(0, 2 * kPi));
            pitch.runners[slot] = {.position_m = Vec2(way.cos, way.sin) * 8.0F};
        });
        pitch.present = step.inputs.present;
        if (pitch.present.empty()) return;
        if (!step.inputs.has(pitch.it)) pitch.it = pitch.present.first();

        pitch.truce_s = std::max(pitch.truce_s - step.tick_s, 0.0F);
        pitch.runners[pitch.it].it_for_s += step.tick_s;
        for_each_slot(pitch.present, [&](PlayerSlot slot) {
            run(pitch.runners[slot], step.inputs.players[slot], step.tick_s);
        });
        for_each_slot(pitch.present, [&](PlayerSlot slot) {
            const float gap_m =
                glm::distance(pitch.runners[slot].position_m, pitch.runners[pitch.it].position_m);
            if (slot == pitch.it || pitch.truce_s > 0 || gap_m > 2 * kRadiusM) return;
            pitch.it = slot;
            pitch.truce_s = 1;
            const Vec2 at_m = pitch.runners[slot].position_m;
            step.effects.push_back(
                {.subject = slot, .position_m = {at_m.x, kRadiusM, at_m.y}, .strength = 12});
        });
    }

    static void view(const Pitch& pitch, SceneView& view) {
        for_each_slot(pitch.present, [&](PlayerSlot slot) {
            const auto [at_m, velocity] =
                std::pair(pitch.runners[slot].position_m, pitch.runners[slot].velocity);
            view.put({.id = slot,
                      .shape = ShapeKind::sphere,
                      .style = BodyStyle::avatar,
                      .player = slot,
                      .size_m = Vec3(kRadiusM),
                      .colour = slot == pitch.it ? kItColour : 0x2F7DF6,
                      .position_m = {at_m.x, kRadiusM, at_m.y},
                      .orientation = Quat(Vec3(at_m.y, 0, -at_m.x) / kRadiusM),
                      .velocity = {velocity.x, 0, velocity.y}});
        });
        const auto slab = [&](std::uint32_t id, Vec3 size_m, Vec3 at_m, std::uint32_t colour) {
            view.put({.id = id,
                      .style = BodyStyle::scenery,
                      .dynamic = false,
                      .size_m = size_m,
                      .colour = colour,
                      .position_m = at_m});
        };
        constexpr float kEdgeM = kHalfWidthM + 2 * kRadiusM;
        slab(1000, {kEdgeM + 4, 1, kEdgeM + 4}, {0, -1, 0}, 0x4F8F5B);
        for (const float side : {-kEdgeM, kEdgeM}) {
            slab(side < 0 ? 1001 : 1002, {kRadiusM, 0.4F, kEdgeM + kRadiusM}, {side, 0.4F, 0}, 0xC8934F);
            slab(side < 0 ? 1003 : 1004, {kEdgeM - kRadiusM, 0.4F, kRadiusM}, {0, 0.4F, side}, 0xC8934F);
        }
        view.set_data(pitch.it);
    }
    static std::string body_name(const Pitch& /*pitch*/, std::uint32_t id) {
        return id < kMaxPlayers ? "runners[" + std::to_string(id) + ']' : "";
    }

    /// It chases the next runner, or flees and circles the middle.
    static Input bot(const Pitch& pitch, PlayerSlot self, Random& random) {
        const PlayerSlot next = pitch.present.first(self + 1U);
        const Vec2 prey_m =
            pitch.runners[next != kNoSlot ? next : pitch.present.first() % kMaxPlayers].position_m;
        const Vec2 at_m = pitch.runners[self].position_m;
        const Vec2 swirl = Vec2(-at_m.y, at_m.x) * (static_cast<float>(self % 4) - 1.5F);
        const Vec2 flight =
            at_most_unit(at_m - pitch.runners[pitch.it].position_m) + swirl * 0.1F - at_m * 0.12F;
        return to_input(self == pitch.it ? prey_m - at_m : flight, random.chance(0.02F));
    }
};

}  // namespace tag
