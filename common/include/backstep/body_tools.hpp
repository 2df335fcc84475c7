// What the commands and the debugging views can do with a state's bodies, without knowing its physics.
#pragma once

#include <backstep/archive.hpp>
#include <backstep/game.hpp>
#include <backstep/math.hpp>

#include <functional>

namespace backstep {

/// Each is optional. `define_game` sets those that it can, and `world_tools` makes all of them.
struct BodyTools {
    struct Pair {
        std::uint32_t a = 0;
        std::uint32_t b = 0;
        std::uint32_t joint = 0;  ///< From `list_joints`.
        float depth_m = 0;        ///< From `find_overlaps`.
    };

    /// For the lab: multiplies one number of something that moves. False if nothing does.
    std::function<bool(GameState&, float factor)> perturb{};
    /// For `bench`: adds to a body's velocity.
    std::function<void(GameState&, std::uint32_t id, Vec3 velocity)> push{};
    /// For `bench`: appends the bodies' state, without what never changes beside them.
    std::function<void(const GameState&, std::vector<std::byte>& out)> save{};
    /// For `check`.
    std::function<std::vector<Pair>(const GameState&, std::size_t limit)> find_overlaps{};
    /// For marking a desync's joint in the scene.
    std::function<std::vector<Pair>(const GameState&)> list_joints{};
    /// As physics::World::find_islands.
    std::function<void(const GameState&, std::vector<std::uint32_t>& islands)> find_islands{};
    /// For the lab, to strike a body that is in sight: sets its velocity to what `change` makes of it. False
    /// if that changes nothing, or if no dynamic body has the id.
    std::function<bool(GameState&, std::uint32_t id, const std::function<Vec3(Vec3)>& change)>
        change_velocity{};
};

/// `world_of(state)` gives the physics::World in a state, const or not as the state is.
template <class WorldOf>
BodyTools world_tools(WorldOf world_of) {
    BodyTools tools;
    tools.perturb = [=](GameState& state, float factor) {
        auto& world = world_of(state);
        std::uint32_t fastest = 0;
        Vec3 velocity{};
        world.motions().for_each([&](const auto& body) {
            if (glm::length(body.velocity) <= glm::length(velocity) || !world.properties(body.id).dynamic())
                return;
            fastest = body.id;
            velocity = body.velocity;
        });
        if (velocity == Vec3(0)) return false;
        world.set_velocity(fastest, velocity * factor);
        return world.motion(fastest).velocity != velocity;
    };
    tools.push = [=](GameState& state, std::uint32_t id, Vec3 velocity) {
        auto& world = world_of(state);
        if (world.has_body(id)) world.apply_impulse(id, velocity * world.properties(id).mass_kg());
    };
    tools.save = [=](const GameState& state, std::vector<std::byte>& out) {
        Writer writer(out);
        world_of(state).save(writer);
    };
    tools.find_overlaps = [=](const GameState& state, std::size_t limit) {
        std::vector<BodyTools::Pair> pairs;
        for (const auto& overlap : world_of(state).find_overlaps(limit))
            pairs.push_back({.a = overlap.a, .b = overlap.b, .depth_m = overlap.depth_m});
        return pairs;
    };
    tools.list_joints = [=](const GameState& state) {
        std::vector<BodyTools::Pair> pairs;
        world_of(state).joints().for_each([&](const auto& joint) {
            pairs.push_back({joint.a, joint.b, joint.id});
        });
        return pairs;
    };
    tools.find_islands = [=](const GameState& state, std::vector<std::uint32_t>& islands) {
        world_of(state).find_islands(islands);
    };
    tools.change_velocity = [=](GameState& state, std::uint32_t id, const std::function<Vec3(Vec3)>& change) {
        auto& world = world_of(state);
        if (!world.has_body(id) || !world.properties(id).dynamic()) return false;
        const Vec3 before = world.motion(id).velocity;
        if (const Vec3 after = change(before); after != before) world.set_velocity(id, after);
        return world.motion(id).velocity != before;
    };
    return tools;
}

}  // namespace backstep
