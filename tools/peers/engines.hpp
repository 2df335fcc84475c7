// Other engines, at their default solver settings and on one thread, filled with the bodies of one of our
// worlds. Its bodies must have ids from 0 up. Bullet takes only static and dynamic boxes, spheres and
// capsules; Jolt all shapes and types, characters, vehicles, hinges and ball joints.
#pragma once

#include <backstep/physics.hpp>

#include "commands/benchmark.hpp"

namespace backstep::peers {

/// At most one in a process.
std::unique_ptr<commands::Engine> make_jolt(const physics::World& world);
std::unique_ptr<commands::Engine> make_bullet(const physics::World& world);

/// A mesh that rays can be cast against, in one engine. Making it is what "building" measures.
class RayTarget {
public:
    virtual ~RayTarget() = default;
    /// How many of the rays hit.
    virtual std::size_t cast(std::span<const physics::Cast> rays) = 0;
};
std::unique_ptr<RayTarget> make_jolt_target(const MeshDef& mesh);

}  // namespace backstep::peers
