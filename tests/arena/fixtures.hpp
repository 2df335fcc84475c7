// What the tests of Arena share: a match that a test plays by hand, and scratch files.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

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

/// Sticks stay where they are put, and presses last one tick.
class Playground {
public:
    explicit Playground(const std::string& scene, int tick_rate = 60, std::uint64_t seed = 1)
        : state(parse_scene(scene, "test.toml", tick_rate), seed) {}

    void control(PlayerSlot slot, const Controls& controls = {}) { inputs.set(slot, to_input(controls)); }
    void leave(PlayerSlot slot) {
        inputs.present &= ~(std::uint64_t{1} << slot);
        inputs.players[slot] = {};
    }
    void step() {
        game.step(state, inputs, effects);
        for (Input& input : inputs.players) input.pressed = 0;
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

/// A folder that lasts as long as this object.
class Scratch {
public:
    struct Outcome {
        int status = 0;
        std::string out;
        std::string err;
    };

    Scratch() { std::filesystem::create_directories(folder_); }
    ~Scratch() { std::filesystem::remove_all(folder_); }

    [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
    void write(const std::string& name, std::string_view contents) const {
        std::ofstream(path(name), std::ios::binary) << contents;
    }
    [[nodiscard]] std::string read(const std::string& name) const {
        std::ostringstream contents;
        contents << std::ifstream(path(name), std::ios::binary).rdbuf();
        return contents.str();
    }
    /// Runs a program in the folder.
    [[nodiscard]] Outcome run(const std::string& program, const std::string& arguments) const {
        const std::string command = "cd '" + folder_.string() + "' && '" + program + "' " + arguments;
        const int status = std::system((command + " >out 2>err").c_str());
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("out"), read("err")};
    }

private:
    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("backstep-arena-" + std::to_string(getpid()));
};

}  // namespace backstep::arena
