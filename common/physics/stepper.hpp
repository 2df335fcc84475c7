#pragma once

#include <memory>
#include <vector>

#include "physics/world.hpp"

namespace backstep::physics {

/// The instructions that the solver uses. All paths give the same bits.
enum class VectorPath : std::uint8_t {
    best,    ///< The fastest that this processor has.
    scalar,  ///< One lane.
    simd4,   ///< SSE2 or NEON.
    avx2,
};
bool is_available(VectorPath path);

inline constexpr std::uint32_t kMaxThreads = 64;

struct StepOptions {
    VectorPath vector_path = VectorPath::best;  ///< Must be available.
    std::uint32_t threads = 1;                  ///< Counting the caller's; from 1 to kMaxThreads.
};

/// Two bodies began or ceased to touch.
struct ContactEvent {
    enum class Kind : std::uint8_t { begin, end };
    Kind kind = Kind::begin;
    bool sensor = false;  ///< One of the two is a sensor.
    BodyId a = kNoBody;   ///< The lower id.
    BodyId b = kNoBody;
    Vec3 point_m{};
    Vec3 normal{};             ///< Unit, from a to b.
    float approach_speed = 0;  ///< Along the normal, before the impact. Zero for an end and for a sensor.
};

/// How often a step met one of the limits in limits.hpp.
struct LimitCount {
    std::uint32_t count = 0;
    BodyId first_body = kNoBody;  ///< The lowest id concerned.
};

/// What a step did. Like its events, it depends on the world alone.
struct StepReport {
    std::uint32_t stepped_bodies = 0;  ///< Dynamic bodies that were awake during the step.
    std::uint32_t awake_bodies = 0;    ///< Those still awake after it. Zero: the whole world sleeps.
    std::uint32_t contacts = 0;        ///< Of the stepped bodies, as are the joints.
    std::uint32_t joints = 0;
    LimitCount dropped_contacts;
    LimitCount too_fast;    ///< Bodies held at a speed limit.
    LimitCount at_edge;     ///< Bodies stopped at the world's extent.
    LimitCount overflowed;  ///< Bodies stopped where they were, because their result was not finite.
};

class StepHint;
class BodyCache;

/// Steps worlds. It holds only caches and scratch memory: the result is the same for any world that it is
/// given, whatever it stepped before. Catching up with a world costs what differs from the last one.
/// It shares pages with that world, and so belongs to the same thread.
class Stepper {
public:
    explicit Stepper(const StepOptions& options = {});
    Stepper(Stepper&& other) noexcept;
    Stepper& operator=(Stepper&& other) noexcept;
    ~Stepper();

    /// Advances the world by one tick. Replaces the contents of `events` with this tick's, ordered by (a, b).
    StepReport step(World& world, std::vector<ContactEvent>& events);
    /// The same, at the cost of only the islands that differ from the hint's run; then this run replaces the
    /// hint. Keep one for each tick that may be rolled back.
    StepReport step(World& world, std::vector<ContactEvent>& events, StepHint& hint);
    /// Appends the dynamic bodies that the latest step worked out, and so neither left asleep nor took from a
    /// hint. Ask before the next query. Unlike a result, this does depend on the hint.
    void list_simulated(std::vector<BodyId>& ids) const;

private:
    friend class Queries;
    /// Catches up with the world, without stepping it.
    const BodyCache& bodies_of(const World& world);

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace backstep::physics
