#include <backstep/math.hpp>
#include <backstep/physics.hpp>

#include <stdexcept>
#include <tuple>

#include "physics/actors/actor_records.hpp"
#include "physics/collision/contact_finder.hpp"
#include "physics/solver/inertia.hpp"
#include "physics/step/contact_writer.hpp"
#include "physics/step/culler.hpp"
#include "physics/step/destinations.hpp"
#include "physics/step/recent_steps.hpp"
#include "physics/step/resimulator.hpp"
#include "physics/step/sensing.hpp"
#include "physics/step/settle.hpp"
#include "physics/world/edits.hpp"
#include "physics/world/joints.hpp"

namespace backstep::physics {
namespace {

/// With fewer, a phase that cannot be divided is not worth handing to another thread.
constexpr std::size_t kLeastSharedBodies = 256;

const Kernels& kernels_for(VectorPath path) {
    if (!is_available(path)) throw std::invalid_argument("this processor has no AVX2");
    if (path == VectorPath::scalar) return kScalarKernels;
#if defined(__x86_64__)
    if (path != VectorPath::simd4 && is_available(VectorPath::avx2)) return kAvx2Kernels;
#endif
    return kSimd4Kernels;
}

}  // namespace

bool is_available(VectorPath path) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2")) return true;
#endif
    return path != VectorPath::avx2;
}

struct Stepper::Parts {
    explicit Parts(const StepOptions& options)
        : workers(options.threads), solver(kernels_for(options.vector_path), cache, workers) {}

    /// With a cached step, it costs only the islands that differ from that.
    StepReport step(World& world, std::vector<ContactEvent>& events, CachedStep* cached,
                    std::int64_t tick = 0, std::span<const Region> regions = {}) {
        const StandardFloatMode float_mode;
        Tables& tables = Internals::tables(world);
        raise_characters(world);
        steer_to_destinations(tables);
        cache.sync(tables);
        late_events.clear();
        make_room(late_events, 0);
        take_ended_touches(tables);
        sensing.update(tables, late_events);

        const bool culls = culler.begin(tick, regions, tables);
        WakeListener* listener =
            cached != nullptr ? resimulator.begin(*cached, tables, culler.parked()) : nullptr;
        StepReport report = simulate(tables, listener, culls ? &culler : nullptr, events);
        const bool held_any = culler.release_held();
        if (cached != nullptr) resimulator.finish(*cached, set, tables, events, report);
        reused_bodies = cached != nullptr ? cached->reused_bodies() : 0;
        culled_bodies = std::max(culler.finish(), held_any ? 1U : 0U);
        if (held_any && cached != nullptr) cached->forget();
        if (!culls) culler.note_large_islands(set, solver.islands(), tables);
        add_late_events(events);
        return report;
    }

    StepReport simulate(Tables& tables, WakeListener* listener, Culler* culling,
                        std::vector<ContactEvent>& events) {
        StepReport report;
        events.clear();
        finder.find(tables, listener, culling, set, report);
        set.has_extras = cache.census().locked + cache.census().actors > 0 || tables.loads.size() > 0;
        set.loads = &tables.loads;
        set.actors = &actors;
        actors.plan(tables, set);
        allow_for_impacts(set, cache, tables.settings.tick_s());
        const bool large = set.bodies.size() >= kLeastSharedBodies;
        solver.islands().summarize_contacts(set);
        workers.run_both(
            large, [&] { solver.islands().divide(tables.settings, set); },
            [&] { writer.plan_pages(set, tables); });
        solver.solve(tables.settings, set);
        find_broken_joints();
        settler.settle(tables, set, solver, report);

        writer.write(set, events);
        cache.write_motions(set.bodies, tables);
        workers.run_both(
            large, [&] { cache.publish(set.bodies); }, [&] { writer.complete(set, tables, events); });
        actors.write(tables);
        for (const JointId id : broken) erase_joint(tables, id);
        tables.vacancies.clear();
        tables.loads.clear();
        ++tables.tick;
        return report;
    }

    /// Before the bodies settle, so that those which lose a joint stay awake.
    void find_broken_joints() {
        broken.clear();
        set.lost_a_joint.clear();
        for (std::size_t i = 0; i < set.joints.size(); ++i) {
            if (!set.joint_ends[i].breakable || !is_broken(*set.joints[i])) continue;
            const Joint& joint = *set.joints[i];
            set.lost_a_joint.push_back(set.bodies[set.joint_ends[i].dynamic]->id());
            broken.push_back(joint.id);
            for (const BodyId id : {joint.a, joint.b}) {
                if (cache.by_id(id).dynamic()) cache.by_id(id).motion.rest_ticks = 0;
            }
            const Vec3 on_b =
                glm::normalize(joint.force != Vec3(0) ? limited(joint.force, 1) : Vec3(0, 1, 0));
            late_events.push_back(
                {.kind = ContactEvent::Kind::broke,
                 .a = std::min(joint.a, joint.b),
                 .b = std::max(joint.a, joint.b),
                 .point_m = cache.by_id(joint.b).motion.pose().to_parent(joint.frame_b.position_m),
                 .normal = is_unit(on_b) ? (joint.a < joint.b ? -on_b : on_b) : Vec3(0, 1, 0),
                 .joint = joint.id});
        }
    }

    void take_ended_touches(Tables& tables) {
        if (tables.ended_touches.size() == 0) return;
        tables.ended_touches.for_each([&](const EndedTouch& touch) {
            late_events.push_back({ContactEvent::Kind::end, touch.sensor != 0, touch.a, touch.b,
                                   touch.point_m, touch.normal, 0, touch.part_a, touch.part_b});
        });
        tables.ended_touches.clear();
    }

    void add_late_events(std::vector<ContactEvent>& events) const {
        if (late_events.empty()) return;
        events.insert(events.end(), late_events.begin(), late_events.end());
        // A pair that touches again at once has its end first.
        std::ranges::sort(events, {}, [](const ContactEvent& event) {
            return std::tuple(event.a, event.b, event.kind != ContactEvent::Kind::end, event.kind,
                              event.joint);
        });
    }

    Workers workers;
    BodyCache cache{workers};
    ActiveSet set;
    ContactFinder finder{cache, workers};
    Solver solver;
    Settler settler{cache, workers};
    ContactWriter writer{cache, workers};
    Resimulator resimulator{cache, solver.islands()};
    Culler culler{cache};
    Actors actors{cache, workers};
    Sensing sensing{cache};
    /// Those that no cached run has: of edits, of kinematic bodies in sensors, and of joints that broke.
    std::vector<ContactEvent> late_events;
    std::vector<JointId> broken;

    RecentSteps recent_steps;
    std::uint32_t culled_bodies = 0;
    std::uint32_t reused_bodies = 0;
};

Stepper::Stepper(const StepOptions& options) {
    if (options.threads < 1 || options.threads > kMaxThreads)
        throw std::invalid_argument("a stepper has from 1 to " + std::to_string(kMaxThreads) + " threads");
    const StandardFloatMode float_mode;
    parts_ = std::make_unique<Parts>(options);
}
Stepper::Stepper(Stepper&& other) noexcept = default;
Stepper& Stepper::operator=(Stepper&& other) noexcept = default;
Stepper::~Stepper() = default;

const BodyCache& Internals::bodies(Stepper& stepper, const World& world) {
    stepper.parts_->cache.sync(tables(world));
    return stepper.parts_->cache;
}

StepReport Internals::step(Stepper& stepper, World& world, std::vector<ContactEvent>& events,
                           CachedStep& cached) {
    return stepper.parts_->step(world, events, &cached);
}

StepReport Stepper::step(World& world, std::vector<ContactEvent>& events) {
    return parts_->step(world, events, nullptr);
}

StepReport Stepper::step(World& world, std::vector<ContactEvent>& events, std::int64_t tick) {
    return predict(world, events, tick, {});
}

StepReport Stepper::predict(World& world, std::vector<ContactEvent>& events, std::int64_t tick,
                            std::span<const Region> regions) {
    return parts_->step(world, events, parts_->recent_steps.step_for(tick), tick, regions);
}

std::uint32_t Stepper::culled_bodies() const {
    return parts_->culled_bodies;
}

std::uint32_t Stepper::reused_bodies() const {
    return parts_->reused_bodies;
}

void Stepper::list_simulated(std::vector<BodyId>& ids) const {
    for (const CachedBody* body : parts_->set.bodies) {
        if (body->dynamic()) ids.push_back(body->id());
    }
}

}  // namespace backstep::physics
