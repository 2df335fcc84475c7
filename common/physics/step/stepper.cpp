

#include <backstep/math.hpp>
#include <backstep/physics.hpp>

#include <stdexcept>
#include <tuple>

#include "physics/collision/contact_finder.hpp"
#include "physics/solver/inertia.hpp"
#include "physics/step/contact_writer.hpp"
#include "physics/step/resimulator.hpp"
#include "physics/step/settle.hpp"
#include "physics/world/internals.hpp"

namespace backstep::physics {
namespace {

/// A deeper rollback finds the cached steps of later ticks, which save little but do no harm.
constexpr std::size_t kCachedTicks = 64;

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

    /// The cache must be in sync with the tables.
    StepReport step(Tables& tables, WakeListener* listener, std::vector<ContactEvent>& events) {
        StepReport report;
        events.clear();
        finder.find(tables, listener, set, report);
        allow_for_impacts(set, cache, tables.settings.tick_s());
        solver.solve(tables.settings, set);
        settler.settle(tables, set, solver, report);

        writer.write(set, tables, events);
        cache.write_motions(set.bodies, tables);
        for (const Joint& joint : set.joints) tables.joints.put(joint);
        tables.vacancies.clear();
        ++tables.tick;
        return report;
    }

    /// Apart from the step, so that no cached run has them.
    static void add_ended_touches(Tables& tables, std::vector<ContactEvent>& events) {
        if (tables.ended_touches.size() == 0) return;
        tables.ended_touches.for_each([&](const EndedTouch& touch) {
            events.push_back({ContactEvent::Kind::end, touch.sensor != 0, touch.a, touch.b, touch.point_m,
                              touch.normal, 0, touch.part_a, touch.part_b});
        });
        tables.ended_touches.clear();
        // A pair that touches again at once has its end first.
        std::ranges::sort(events, {}, [](const ContactEvent& event) {
            return std::tuple(event.a, event.b, event.kind != ContactEvent::Kind::end);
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

    /// By tick. Empty until a tick is run for the second time, so that a server never pays for them.
    std::vector<CachedStep> cached_steps;
    std::optional<std::int64_t> last_tick;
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
    const StandardFloatMode float_mode;
    Stepper::Parts& parts = *stepper.parts_;
    parts.cache.sync(tables(world));
    StepReport report = parts.step(tables(world), parts.resimulator.begin(cached, tables(world)), events);
    parts.resimulator.finish(cached, parts.set, tables(world), events, report);
    parts.reused_bodies = cached.reused_bodies();
    Stepper::Parts::add_ended_touches(tables(world), events);
    return report;
}

StepReport Stepper::step(World& world, std::vector<ContactEvent>& events) {
    const StandardFloatMode float_mode;
    parts_->reused_bodies = 0;
    parts_->cache.sync(Internals::tables(world));
    const StepReport report = parts_->step(Internals::tables(world), nullptr, events);
    Parts::add_ended_touches(Internals::tables(world), events);
    return report;
}

StepReport Stepper::step(World& world, std::vector<ContactEvent>& events, std::int64_t tick) {
    if (parts_->last_tick >= tick) parts_->cached_steps.resize(kCachedTicks);
    parts_->last_tick = tick;
    if (parts_->cached_steps.empty()) return step(world, events);
    return Internals::step(*this, world, events,
                           parts_->cached_steps[static_cast<std::size_t>(tick) % kCachedTicks]);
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
