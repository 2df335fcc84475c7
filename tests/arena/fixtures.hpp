// What the tests of Arena share: a match that a test plays by hand.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "arena/controls.hpp"
#include "arena/effects.hpp"
#include "arena/game.hpp"
#include "arena/scene_file.hpp"

namespace backstep::arena {

inline const std::string kGround = R"(
[[body]]
name = "ground"
type = "static"
half_extents = [60, 1, 60]
position = [0, -1, 0]
)";

inline std::string read_scene_text(std::string_view name) {
    return std::string(std::ranges::find(built_in_scenes(), name, &BuiltInScene::name)->text);
}

inline BodyId id_of(const Scene& scene, const std::string& name) {
    const auto found = std::ranges::find(scene.names, name);
    if (found == scene.names.end()) throw std::runtime_error("no body is called " + name);
    return static_cast<BodyId>(found - scene.names.begin());
}

inline std::vector<std::byte> bytes_of(const GameState& state) {
    std::vector<std::byte> bytes;
    state.save(bytes);
    return bytes;
}

/// Sticks stay where they are put, and presses, events and commands last one tick.
class Playground {
public:
    explicit Playground(const std::string& scene, int tick_rate = 60, std::uint64_t seed = 1)
        : state(parse_scene(scene, "test.toml", tick_rate), seed) {}

    void control(PlayerSlot slot, const Controls& controls = {}) { inputs.set(slot, to_input(controls)); }
    void leave(PlayerSlot slot) { inputs.remove(slot); }
    void step() {
        game.step(state, inputs, effects);
        for (Input& input : inputs.players) input.pressed = 0;
        inputs.events.clear();
        inputs.commands.clear();
    }
    void run_for(float seconds) {
        for (int tick = state.ticks_in(seconds); tick > 0; --tick) step();
    }

    [[nodiscard]] physics::Motion avatar(PlayerSlot slot) const {
        return state.world.motion(state.scene().avatar_id(slot));
    }
    [[nodiscard]] physics::Motion body(const std::string& name) const {
        return state.world.motion(id_of(state.scene(), name));
    }
    [[nodiscard]] std::ptrdiff_t count(EffectKind kind) const {
        return std::ranges::count(effects, static_cast<std::uint32_t>(kind), &Effect::kind);
    }

    ArenaState state;
    ArenaGame game;
    TickInputs inputs;
    std::vector<Effect> effects;  ///< Of all ticks so far.
};

}  // namespace backstep::arena
