#include "physics/solver/group_solver.hpp"

#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

constexpr float kContactDampingRatio = 5;
constexpr float kJointDampingRatio = 2;
constexpr int kBouncePasses = 8;
/// Enough for an impact to run down a row of 16 balls, or more, within a substep.
constexpr int kMaxReboundPasses = 16;

Softness make_softness(float cycles_per_substep, float damping_ratio, float substep_hz) {
    const float omega_h = 2 * kPi * cycles_per_substep;
    const float drag = 2 * damping_ratio + omega_h;
    const float impulse_scale = 1 / (1 + omega_h * drag);
    return {.bias_rate = omega_h * substep_hz / drag,
            .mass_scale = 1 - impulse_scale,
            .impulse_scale = impulse_scale};
}

/// exp(-x) to second order, and between 0 and 1 for any x that is not negative.
float decay(float x) {
    return x == 0 ? 1 : 1 / (1 + x * (1 + 0.5F * x));
}

/// Field by field: a record that is assembled on the stack and then copied stalls the processor.
void load_body(const CachedBody& body, const SolverContext& context, SolverBody& state, SolverSpin& spin) {
    state.velocity = body.motion.velocity;
    state.angular_velocity = body.motion.angular_velocity;
    state.moved_m = state.turned_rad = {};
    if (!body.dynamic()) {
        spin = {.orientation = body.motion.orientation,
                .max_angular_speed = max_angular_speed(body.properties, context.substep_hz),
                .linear_decay = 1,
                .angular_decay = 1};
        return;
    }
    const Properties& properties = body.properties;
    spin.orientation = body.motion.orientation * properties.mass.principal_axes;
    const Vec3 inverse = properties.mass.inverse_inertia;
    if (inverse == Vec3(inverse.x) || (properties.locks & kLockRotation) != 0) {
        spin.gyroscopic = {};
    } else {
        const Vec3 inertia = 1.0F / inverse;
        spin.gyroscopic = Vec3(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y) * inverse;
    }
    spin.max_angular_speed = max_angular_speed(properties, context.substep_hz);
    spin.gravity_scale = properties.gravity_scale;
    spin.linear_decay = decay(properties.linear_damping * context.substep_s);
    spin.angular_decay = decay(properties.angular_damping * context.substep_s);
}

std::uint32_t substeps_in_tick(const Settings& settings, const IslandGroup& group) {
    return group.effort.substeps(settings) * group.effort.slices;
}

void scale_impulses(const ActiveSet& set, const IslandGroup& group, float factor) {
    for (const std::uint32_t body : group.bodies) {
        for (ActiveContact& active : set.contacts[body]) {
            active.contact.friction_impulse *= factor;
            active.contact.twist_impulse *= factor;
            active.contact.rolling_impulse *= factor;
            for (ContactPoint& point : active.contact.points) point.impulse *= factor;
        }
    }
    for (const std::uint32_t index : group.joints) {
        Joint* const joint = set.joints[index];
        joint->linear_impulse *= factor;
        joint->angular_impulse *= factor;
        joint->motor_impulse *= factor;
        joint->limit_impulse *= factor;
        joint->swing_motor_impulse *= factor;
        joint->spring_impulse *= factor;
        joint->cone_impulse *= factor;
    }
}

}  // namespace

void GroupSolver::reserve(std::size_t bodies, std::size_t joints) {
    make_room(bodies_, bodies + 2 * kBatchLanes);
    make_room(spins_, bodies + 2 * kBatchLanes);
    colouring_.reserve(bodies);
    make_room(coloured_, kUsualContactsPerBody * bodies);
    make_room(dealt_, coloured_.capacity());
    make_room(batches_, coloured_.capacity() / kBatchLanes);
    if (rows_.capacity() < batches_.capacity() * lines_of_batch(2))
        rows_.reserve(batches_.capacity() * lines_of_batch(2));
    joints_.reserve(bodies, joints);
    extras_.reserve();
    slicer_.reserve(std::min<std::size_t>(bodies, 1000));
}

void GroupSolver::load_bodies(const Settings& settings, const ActiveSet& set, const IslandGroup& group) {
    const auto substep_hz = static_cast<float>(settings.tick_rate_hz * substeps_in_tick(settings, group));
    still_ = static_cast<std::uint32_t>((group.bodies.size() + kBatchLanes - 1) / kBatchLanes * kBatchLanes);
    grow_to(bodies_, still_ + 1);
    grow_to(spins_, still_ + 1);
    context_ = {
        .bodies = bodies_.data(),
        .spins = spins_.data(),
        .substep_s = 1 / substep_hz,
        .substep_hz = substep_hz,
        .gravity = {settings.gravity.x, settings.gravity.y, settings.gravity.z},
        .between_dynamic = make_softness(kContactStiffness, kContactDampingRatio, substep_hz),
        .against_fixed = make_softness(kFixedContactStiffness, kContactDampingRatio, substep_hz),
        .joints = make_softness(kJointStiffness, kJointDampingRatio, substep_hz),
        .tick_hz = static_cast<float>(settings.tick_rate_hz),
    };
    workers_->for_each(group.bodies.size(), 128, [&](std::size_t i, std::uint32_t /*thread*/) {
        if (i + 4 < group.bodies.size()) prefetch(*set.bodies[group.bodies[i + 4]]);
        load_body(*set.bodies[group.bodies[i]], context_, bodies_[i], spins_[i]);
    });
    for (std::size_t i = group.bodies.size(); i <= still_; ++i) {
        bodies_[i] = {};
        spins_[i] = {.orientation = kNoRotation, .max_angular_speed = 1};
    }
}

void GroupSolver::store_bodies(const IslandGroup& group, std::span<SolvedBody> solved) {
    workers_->for_each(group.bodies.size(), 512, [&](std::size_t i, std::uint32_t /*thread*/) {
        SolvedBody& body = solved[group.bodies[i]];
        body.velocity = bodies_[i].velocity;
        body.angular_velocity = bodies_[i].angular_velocity;
        body.moved_m = bodies_[i].moved_m;
        body.orientation = spins_[i].orientation;
    });
}

void GroupSolver::batch_contacts(const IslandGroup& group) {
    // Each colour has a run of batches for each number of points. First count the lanes, then deal them out.
    std::array<std::array<std::uint32_t, kMaxContactPoints>, kOverflow + 1> lanes{};
    colouring_.reset(group.bodies.size());
    grow_to(coloured_, group.weight - group.bodies.size());
    std::size_t contact_count = 0;
    for (std::uint32_t owner = 0; owner < group.bodies.size(); ++owner) {
        for (const ContactSummary& contact : groups_.contacts_of(group.bodies[owner])) {
            if (contact.point_count == 0) continue;
            const std::uint32_t other = std::min(groups_.place_of(contact.other), still_);
            const std::uint32_t colour = colouring_.take(owner, other, contact.dynamic_other);
            coloured_[contact_count++] = {&contact, owner, other, static_cast<std::uint8_t>(colour),
                                          contact.point_count};
            ++lanes[colour][colour == kOverflow ? 0 : contact.point_count - 1U];
        }
    }
    std::uint32_t batch_count = 0;
    for (std::uint32_t colour = 0; colour <= kOverflow; ++colour) {
        batch_starts_[colour] = batch_count;
        for (std::uint32_t& count : lanes[colour]) {
            const std::uint32_t batches =
                colour == kOverflow ? count : (count + kBatchLanes - 1) / kBatchLanes;
            count = batch_count * kBatchLanes;
            batch_count += batches;
        }
    }
    batch_starts_.back() = batch_count;

    make_room(dealt_, batch_count * kBatchLanes);
    dealt_.assign(std::size_t{batch_count} * kBatchLanes, kNoContact);
    for (std::uint32_t i = 0; i < contact_count; ++i) {
        const ColouredContact& coloured = coloured_[i];
        const bool alone = coloured.colour == kOverflow;
        std::uint32_t& next = lanes[coloured.colour][alone ? 0 : coloured.point_count - 1U];
        dealt_[next] = i;
        next += alone ? kBatchLanes : 1;
    }
    grow_to(batches_, batch_count);
    workers_->for_each(batch_count, 64, [&](std::size_t i, std::uint32_t /*thread*/) { fill_batch(i); });
    finish_batches();
}

void GroupSolver::fill_batch(std::size_t index) {
    ContactBatch& batch = batches_[index];
    const ColouredContact* coloured = &coloured_[dealt_[index * kBatchLanes]];
    batch.point_count = coloured->point_count;
    std::uint8_t size = 0;
    bool bouncy = false;
    bool elastic = false;
    bool rolling = false;
    for (std::uint32_t lane = 0; lane < kBatchLanes; ++lane) {
        if (const std::uint32_t dealt = dealt_[index * kBatchLanes + lane]; dealt != kNoContact) {
            coloured = &coloured_[dealt];
            ++size;
        }
        const ContactSummary& contact = *coloured->summary;
        auto* const other = reinterpret_cast<std::byte*>(&bodies_[coloured->other]);
        batch.contacts[lane] = contact.contact;
        batch.owners[lane] = reinterpret_cast<std::byte*>(&bodies_[coloured->owner]);
        batch.others[lane] = other;
        batch.written_others[lane] = contact.dynamic_other ? other : batch.discarded;
        bouncy |= contact.bouncy;
        elastic |= contact.elastic;
        rolling |= contact.rolling;
    }
    batch.size = size;
    batch.bouncy = bouncy;
    batch.elastic = elastic;
    batch.rolling = rolling;
}

std::size_t GroupSolver::lines_of_batch(std::size_t points) const {
    return (kernels_.batch_bytes + points * kernels_.point_bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine);
}

void GroupSolver::finish_batches() {
    const std::span batches(batches_.data(), batch_starts_.back());
    std::size_t lines = 0;
    for (const ContactBatch& batch : batches) lines += lines_of_batch(batch.point_count);
    grow_to(rows_, lines);
    CacheLine* next = rows_.data();
    any_bouncy_ = any_elastic_ = any_rolling_ = false;
    for (ContactBatch& batch : batches) {
        batch.rows = next->bytes.data();
        next += lines_of_batch(batch.point_count);
        any_bouncy_ |= batch.bouncy;
        any_elastic_ |= batch.elastic;
        any_rolling_ |= batch.rolling;
    }
}

void GroupSolver::run(Kernels::OnBodies kernel) {
    workers_->for_ranges(still_ / kBatchLanes, 64,
                         [&](std::size_t first, std::size_t last, std::uint32_t /*thread*/) {
                             kernel(context_, first, last);
                         });
}

bool GroupSolver::run(Kernels::OnContacts kernel, std::size_t first_batch, std::size_t last_batch,
                      bool in_parallel) {
    const ContactBatch* batches = batches_.data() + first_batch;
    const std::size_t count = last_batch - first_batch;
    std::atomic<bool> any{false};
    workers_->for_ranges(count, in_parallel ? 16 : count,
                         [&](std::size_t first, std::size_t last, std::uint32_t /*thread*/) {
                             if (kernel(context_, batches + first, batches + last))
                                 any.store(true, std::memory_order_relaxed);
                         });
    return any.load(std::memory_order_relaxed);
}

bool GroupSolver::run_on_all(Kernels::OnContacts kernel) {
    return run(kernel, 0, batch_starts_.back(), true);
}

bool GroupSolver::run_by_colour(Kernels::OnContacts kernel) {
    bool any = false;
    for (std::uint32_t colour = 0; colour <= kOverflow; ++colour) {
        if (batch_starts_[colour] == batch_starts_[colour + 1]) continue;
        any = run(kernel, batch_starts_[colour], batch_starts_[colour + 1], colour != kOverflow) || any;
    }
    return any;
}

/// An island that one pass leaves as it was, all further passes leave so too. So stopping early is only a
/// saving, and no island's result depends on how long another one keeps the passes going.
void GroupSolver::pass_on_impacts() {
    if (!any_elastic_) return;
    for (int pass = 0; pass < kMaxReboundPasses && run_by_colour(kernels_.rebound); ++pass) {
    }
}

void GroupSolver::solve(const Settings& settings, const ActiveSet& set, const IslandGroup& group,
                        Workers& workers, std::span<SolvedBody> solved) {
    workers_ = &workers;
    if (group.effort.steps_like({})) return solve_slice(settings, set, group, solved);

    // The state holds the impulses of one of the settings' substeps, whatever an island's own are.
    const float share =
        static_cast<float>(settings.substep_count()) / static_cast<float>(substeps_in_tick(settings, group));
    scale_impulses(set, group, share);
    if (group.effort.slices == 1) {
        solve_slice(settings, set, group, solved);
    } else {
        slicer_.begin(set, group);
        for (std::uint32_t slice = 0; slice < group.effort.slices; ++slice) {
            slicer_.find_points(settings, set, group);
            solve_slice(settings, set, group, solved);
            slicer_.advance(set, group, solved);
        }
        slicer_.end(set, group, solved);
    }
    scale_impulses(set, group, 1 / share);
}

void GroupSolver::solve_slice(const Settings& settings, const ActiveSet& set, const IslandGroup& group,
                              std::span<SolvedBody> solved) {
    load_bodies(settings, set, group);
    batch_contacts(group);
    run_on_all(kernels_.prepare);
    joints_.prepare(set, group, context_, still_, *workers_);
    extras_.prepare(set, group, context_, still_);

    pass_on_impacts();
    for (std::uint32_t substep = group.effort.substeps(settings); substep > 0; --substep) {
        run(kernels_.accelerate);
        joints_.warm_start();
        run_by_colour(kernels_.warm_start);
        if (any_rolling_) run_by_colour(kernels_.warm_start_rolling);
        extras_.accelerate();
        joints_.push();
        run_by_colour(kernels_.push);
        if (any_rolling_) run_by_colour(kernels_.resist_rolling);
        extras_.hold();
        run(kernels_.advance);
        pass_on_impacts();
        extras_.relax();
        joints_.relax();
        run_by_colour(kernels_.relax);
        extras_.hold();
    }
    if (any_bouncy_ && run_on_all(kernels_.find_bounces)) {
        run_on_all(kernels_.aim_bounces);
        for (int pass = 0; pass < kBouncePasses; ++pass) run_by_colour(kernels_.bounce);
    }

    run_on_all(kernels_.store);
    joints_.store(set, group);
    extras_.finish();
    store_bodies(group, solved);
}

}  // namespace backstep::physics
