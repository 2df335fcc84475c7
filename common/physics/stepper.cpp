#include "physics/stepper.hpp"

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "physics/contact_finder.hpp"
#include "physics/contact_writer.hpp"
#include "physics/inertia.hpp"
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

    Workers workers;
    BodyCache cache{workers};
    ActiveSet set;
    ContactFinder finder{cache, workers};
    Solver solver;
    Settler settler{cache, workers};
    ContactWriter writer{cache, workers};
};

Stepper::Stepper(const StepOptions& options) {
    BACKSTEP_ASSERT(options.threads >= 1 && options.threads <= kMaxThreads);
    const StandardFloatMode float_mode;
    parts_ = std::make_unique<Parts>(options);
}
Stepper::Stepper(Stepper&& other) noexcept = default;
Stepper& Stepper::operator=(Stepper&& other) noexcept = default;
Stepper::~Stepper() = default;

StepReport Stepper::step(World& world, std::vector<ContactEvent>& events) {
    const StandardFloatMode float_mode;
    Parts& parts = *parts_;
    Tables& tables = world.tables_;
    StepReport report;
    events.clear();

    parts.cache.sync(tables);
    parts.finder.find(tables, parts.set, report);
    allow_for_impacts(parts.set, parts.cache, tables.settings.tick_s());
    parts.solver.solve(tables.settings, parts.set);
    parts.settler.settle(tables, parts.set, parts.solver, report);

    parts.writer.write(parts.set, tables, events);
    parts.cache.write_motions(parts.set.bodies, tables);
    for (const Joint& joint : parts.set.joints) tables.joints.put(joint);
    tables.vacancies.clear();
    ++tables.tick;
    return report;
}

}  // namespace backstep::physics
