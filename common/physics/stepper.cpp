#include "physics/stepper.hpp"

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "physics/contact_finder.hpp"
#include "physics/contact_writer.hpp"
#include "physics/inertia.hpp"
#include "physics/resimulator.hpp"
#include "physics/settle.hpp"

namespace backstep::physics {
namespace {

const Kernels& kernels_for(VectorPath path) {
    BACKSTEP_ASSERT(is_available(path));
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

    Workers workers;
    BodyCache cache{workers};
    ActiveSet set;
    ContactFinder finder{cache, workers};
    Solver solver;
    Settler settler{cache, workers};
    ContactWriter writer{cache, workers};
    Resimulator resimulator{cache};
};

Stepper::Stepper(const StepOptions& options) {
    BACKSTEP_ASSERT(options.threads >= 1 && options.threads <= kMaxThreads);
    const StandardFloatMode float_mode;
    parts_ = std::make_unique<Parts>(options);
}
Stepper::Stepper(Stepper&& other) noexcept = default;
Stepper& Stepper::operator=(Stepper&& other) noexcept = default;
Stepper::~Stepper() = default;

const BodyCache& Stepper::bodies_of(const World& world) {
    parts_->cache.sync(world.tables());
    return parts_->cache;
}

StepReport Stepper::step(World& world, std::vector<ContactEvent>& events) {
    const StandardFloatMode float_mode;
    parts_->cache.sync(world.tables_);
    return parts_->step(world.tables_, nullptr, events);
}

StepReport Stepper::step(World& world, std::vector<ContactEvent>& events, StepHint& hint) {
    const StandardFloatMode float_mode;
    Tables& tables = world.tables_;
    parts_->cache.sync(tables);
    StepReport report = parts_->step(tables, parts_->resimulator.begin(hint, tables), events);
    parts_->resimulator.finish(hint, parts_->set, tables, events, report);
    return report;
}

void Stepper::list_simulated(std::vector<BodyId>& ids) const {
    for (const CachedBody* body : parts_->set.bodies) {
        if (body->dynamic()) ids.push_back(body->id());
    }
}

}  // namespace backstep::physics
