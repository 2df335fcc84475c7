// Small scenes that between them have every kind of record.
#pragma once

#include "arena/scene_file.hpp"
#include "arena/state.hpp"

namespace backstep::fuzz {

inline constexpr std::array<std::string_view, 5> kSeedScenes{
    R"(gravity = [0, -10, 0]
round_seconds = 2
[[body]]
name = "ground"
type = "static"
half_extents = [9, 1, 9]
position = [0, -1, 0]
[[body]]
name = "gem"
shape = "hull"
points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1]]
rotation = [10, 20, 30]
colour = "#c8934f"
[[body]]
name = "pill"
shape = "capsule"
radius = 0.3
half_height = 0.4
position = [0.5, 1.4, 0.5]
restitution = 0.5
[[joint]]
type = "hinge"
bodies = ["gem", "pill"]
anchor = [0, 1, 0]
axis = [0, 0, 1]
limits = [-30, 30]
)",
    R"([[body]]
name = "a"
type = "kinematic"
velocity = [0, 1, 0]
[[body]]
name = "b"
ball = true
shape = "sphere"
radius = 0.5
position = [0, 1, 0]
angular_velocity = [1, 2, 3]
[[joint]]
type = "distance"
bodies = ["a", "b"]
anchor = [0, 0, 0]
anchor_b = [0, 1, 0]
[[goal]]
team = 0
position = [-5, 2, 0]
half_extents = [1, 2, 1]
mirror = true
[[spawn]]
team = 0
position = [-2, 0, 0]
mirror = true
)",
    R"([[stack]]
rows = 2
asleep = true
[[grid]]
count = [2, 1, 1]
spacing = [1, 1, 1]
position = [0, 2.4, 0]
)",
    R"([[body]]
shape = "heightfield"
heights = [[0, 0.2, 0], [0.1, 0, 0], [0, 0, nan]]
size = [8, 8]
[[body]]
shape = "compound"
position = [-1, 0.6, 0]
parts = [{ shape = "sphere" }, { shape = "hull", points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], rotation = [0, 9, 0] }]
[[body]]
shape = "cylinder"
position = [-1, 0.55, -1]
)",
    R"([[body]]
name = "deck"
type = "kinematic"
half_extents = [9, 1, 9]
shape_offset = [0, -1, 0]
[[body]]
type = "static"
sensor = true
[[character]]
walk = [1, 0, 0]
crouch = true
[[vehicle]]
name = "car"
position = [0, 0, 3]
throttle = 0.5
wheels = [{ position = [1, 0.34, 0], steer = 1 }, { position = [-1, 0.34, 0.8] }, { position = [-1, 0.34, -0.8] }]
[[ragdoll]]
name = "doll"
position = [0, 0, -3]
[[joint]]
type = "slider"
bodies = ["deck", "doll-head"]
limits = [-1, 0]
break_force = 900
[[joint]]
type = "wheel"
bodies = ["car", "doll"]
spring_hz = 2
)"};

/// They live as long as the process, so that an input finds the assets that it names.
inline const auto& seed_scenes() {
    static const auto scenes = [] {
        std::array<std::shared_ptr<const arena::Scene>, kSeedScenes.size()> all;
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = arena::parse_scene(kSeedScenes[i], "seed.toml", 60);
        return all;
    }();
    return scenes;
}

inline arena::ArenaState seed_state(std::size_t index) {
    return {seed_scenes().at(index), 1};
}

}  // namespace backstep::fuzz
