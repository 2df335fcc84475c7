#include "physics/solver.hpp"

#include <bit>

#include "physics/scratch.hpp"

namespace backstep::physics {
namespace {

// Stiffness is a frequency, as a fraction of the substep rate. From about 0.18 between dynamic bodies, two
// passes a substep no longer damp the slow sway of a large stack, and it starts to shiver.
constexpr float kContactStiffness = 0.15F;
constexpr float kFixedContactStiffness = 0.25F;
constexpr float kContactDampingRatio = 5;
constexpr float kJointStiffness = 0.25F;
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
    return 1 / (1 + x * (1 + 0.5F * x));
}

SolverSpin spin_of(const CachedBody& body, float substep_s) {
    SolverSpin spin{.orientation = body.motion.orientation, .linear_decay = 1, .angular_decay = 1};
    if (!body.dynamic()) return spin;
    const Properties& properties = body.properties;
    const Vec3 inertia = 1.0F / properties.mass.inverse_inertia;
    spin.orientation = body.motion.orientation * properties.mass.principal_axes;
    spin.gyroscopic = Vec3(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y) *
                      properties.mass.inverse_inertia;
    spin.gravity_scale = 1;
    spin.linear_decay = decay(properties.linear_damping * substep_s);
    spin.angular_decay = decay(properties.angular_damping * substep_s);
    return spin;
}

}  // namespace

void Solver::load_bodies(const Settings& settings, const ActiveSet& set) {
    const auto substep_hz = static_cast<float>(settings.tick_rate_hz * settings.substep_count());
    still_ = static_cast<std::uint32_t>((set.bodies.size() + kBatchLanes - 1) / kBatchLanes * kBatchLanes);
    grow_to(bodies_, cache_.slot_count() + kBatchLanes);
    grow_to(spins_, bodies_.size());
    grow_to(used_colours_, bodies_.size());
    context_ = {
        .bodies = bodies_.data(),
        .spins = spins_.data(),
        .substep_s = 1 / substep_hz,
        .substep_hz = substep_hz,
        .gravity = {settings.gravity.x, settings.gravity.y, settings.gravity.z},
        .max_angular_speed = std::min(kMaxAngularSpeed, substep_hz),
        .between_dynamic = make_softness(kContactStiffness, kContactDampingRatio, substep_hz),
        .against_fixed = make_softness(kFixedContactStiffness, kContactDampingRatio, substep_hz),
    };
    workers_.for_each(set.bodies.size(), 128, [&](std::size_t i, std::uint32_t /*thread*/) {
        const CachedBody& body = *set.bodies[i];
        bodies_[i] = {body.motion.velocity, body.motion.angular_velocity, {}, {}};
        spins_[i] = spin_of(body, context_.substep_s);
    });
    for (std::size_t i = set.bodies.size(); i <= still_; ++i) {
        bodies_[i] = {};
        spins_[i] = {.orientation = kNoRotation};
    }
}

/// For a constraint between the dynamic body with this index and any other body.
std::uint32_t Solver::take_colour(std::uint32_t index, const CachedBody& other) {
    std::uint32_t& used = used_colours_[index];
    if (!other.dynamic()) {
        // The last word goes to what cannot give way.
        const auto taken = static_cast<std::uint32_t>(std::countl_one(used));
        if (taken >= kColours) return kOverflow;
        const std::uint32_t colour = kColours - 1 - taken;
        used |= 1U << colour;
        return colour;
    }
    std::uint32_t& used_by_other = used_colours_[other.awake_index];
    const auto colour = static_cast<std::uint32_t>(std::countr_one(used | used_by_other));
    if (colour == kOverflow) return kOverflow;
    used |= 1U << colour;
    used_by_other |= 1U << colour;
    return colour;
}

void Solver::batch_contacts(const ActiveSet& set) {
    // Each colour has a run of batches for each number of points. First count the lanes, then deal them out.
    std::array<std::array<std::uint32_t, kMaxContactPoints>, kColours + 1> lanes{};
    std::fill_n(used_colours_.begin(), set.bodies.size(), 0);
    coloured_.clear();
    make_room(coloured_, kUsualContactsPerBody * cache_.slot_count());
    for (std::uint32_t owner = 0; owner < set.bodies.size(); ++owner) {
        for (ActiveContact& active : set.contacts[owner]) {
            if (active.contact.sensor) continue;
            const CachedBody& other = cache_[active.other_slot];
            const std::uint32_t colour = take_colour(owner, other);
            coloured_.push_back({&active, owner, index_of(other), static_cast<std::uint8_t>(colour),
                                 active.contact.point_count, other.dynamic(), active.restitution > 0,
                                 active.elastic > 0});
            ++lanes[colour][colour == kOverflow ? 0 : active.contact.point_count - 1U];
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

    make_room(batches_, coloured_.capacity() / kBatchLanes);
    grow_to(batches_, batch_count);
    any_bouncy_ = any_elastic_ = false;
    for (const ColouredContact& coloured : coloured_) {
        const bool alone = coloured.colour == kOverflow;
        std::uint32_t& next = lanes[coloured.colour][alone ? 0 : coloured.point_count - 1U];
        ContactBatch& batch = batches_[next / kBatchLanes];
        const std::uint32_t lane = next % kBatchLanes;
        next += alone ? kBatchLanes : 1;
        batch.contacts[lane] = coloured.contact;
        batch.owners[lane] = coloured.owner;
        batch.others[lane] = coloured.other;
        batch.size = static_cast<std::uint8_t>(lane + 1);
        batch.point_count = coloured.point_count;
        const std::uint32_t earlier_lanes = batch.dynamic_others & ((1U << lane) - 1);
        batch.dynamic_others =
            static_cast<std::uint8_t>(earlier_lanes | (coloured.dynamic_other ? 0xFFU << lane : 0));
        batch.bouncy = (lane != 0 && batch.bouncy) || coloured.bouncy;
        batch.elastic = (lane != 0 && batch.elastic) || coloured.elastic;
        any_bouncy_ = any_bouncy_ || coloured.bouncy;
        any_elastic_ = any_elastic_ || coloured.elastic;
    }
    finish_batches();
}

void Solver::finish_batches() {
    const std::span batches(batches_.data(), batch_starts_.back());
    const auto lines_of = [&](std::size_t points) {
        return (kernels_.batch_bytes + points * kernels_.point_bytes + sizeof(CacheLine) - 1) /
               sizeof(CacheLine);
    };
    std::size_t lines = 0;
    for (const ContactBatch& batch : batches) lines += lines_of(batch.point_count);
    // Memory that is reserved but never written costs only addresses.
    if (rows_.capacity() < batches_.capacity() * lines_of(2))
        rows_.reserve(batches_.capacity() * lines_of(2));
    grow_to(rows_, lines);
    CacheLine* next = rows_.data();
    for (ContactBatch& batch : batches) {
        batch.rows = next->bytes.data();
        next += lines_of(batch.point_count);
        for (std::uint32_t lane = batch.size; lane < kBatchLanes; ++lane) {
            batch.contacts[lane] = batch.contacts[lane - 1];
            batch.owners[lane] = batch.owners[lane - 1];
            batch.others[lane] = batch.others[lane - 1];
        }
    }
}

void Solver::prepare_joints(ActiveSet& set) {
    joint_starts_ = {};
    grow_to(joints_, set.joints.size());
    grow_to(joint_places_, set.joints.size());
    if (set.joints.empty()) return;
    std::fill_n(used_colours_.begin(), set.bodies.size(), 0);
    for (std::size_t i = 0; i < set.joints.size(); ++i) {
        const CachedBody& a = cache_.by_id(set.joints[i].a);
        const CachedBody& b = cache_.by_id(set.joints[i].b);
        joint_places_[i] = a.dynamic() ? take_colour(a.awake_index, b) : take_colour(b.awake_index, a);
        ++joint_starts_[joint_places_[i] + 1];
    }
    for (std::size_t i = 1; i < joint_starts_.size(); ++i) joint_starts_[i] += joint_starts_[i - 1];
    ColourStarts next = joint_starts_;
    for (std::size_t i = 0; i < set.joints.size(); ++i) joint_places_[i] = next[joint_places_[i]]++;
    workers_.for_each(set.joints.size(), 16, [&](std::size_t i, std::uint32_t /*thread*/) {
        const CachedBody& a = cache_.by_id(set.joints[i].a);
        const CachedBody& b = cache_.by_id(set.joints[i].b);
        joints_[joint_places_[i]].prepare(set.joints[i], a, index_of(a), b, index_of(b), context_);
    });
}

void Solver::run(Kernels::OnBodies kernel) {
    workers_.for_ranges(still_ / kBatchLanes, 64,
                        [&](std::size_t first, std::size_t last, std::uint32_t /*thread*/) {
                            kernel(context_, first, last);
                        });
}

bool Solver::run(Kernels::OnContacts kernel, std::size_t first_batch, std::size_t last_batch,
                 bool in_parallel) {
    const ContactBatch* batches = batches_.data() + first_batch;
    const std::size_t count = last_batch - first_batch;
    std::atomic<bool> any{false};
    workers_.for_ranges(count, in_parallel ? 16 : count,
                        [&](std::size_t first, std::size_t last, std::uint32_t /*thread*/) {
                            if (kernel(context_, batches + first, batches + last))
                                any.store(true, std::memory_order_relaxed);
                        });
    return any.load(std::memory_order_relaxed);
}

bool Solver::run_on_all(Kernels::OnContacts kernel) {
    return run(kernel, 0, batch_starts_.back(), true);
}

bool Solver::run_by_colour(Kernels::OnContacts kernel) {
    bool any = false;
    for (std::uint32_t colour = 0; colour <= kOverflow; ++colour) {
        if (batch_starts_[colour] == batch_starts_[colour + 1]) continue;
        any = run(kernel, batch_starts_[colour], batch_starts_[colour + 1], colour != kOverflow) || any;
    }
    return any;
}

/// An island that one pass leaves as it was, all further passes leave so too. So stopping early is only a
/// saving, and no island's result depends on how long another one keeps the passes going.
void Solver::pass_on_impacts() {
    if (!any_elastic_) return;
    for (int pass = 0; pass < kMaxReboundPasses && run_by_colour(kernels_.rebound); ++pass) {
    }
}

template <class Run>
void Solver::run_joints(const Run& run) {
    if (joint_starts_.back() == 0) return;
    for (std::uint32_t colour = 0; colour <= kOverflow; ++colour) {
        JointSolver* joints = joints_.data() + joint_starts_[colour];
        const std::size_t count = joint_starts_[colour + 1] - joint_starts_[colour];
        workers_.for_each(count, colour == kOverflow ? count : 16,
                          [&](std::size_t i, std::uint32_t /*thread*/) { run(joints[i]); });
    }
}

void Solver::solve(const Settings& settings, ActiveSet& set) {
    load_bodies(settings, set);
    batch_contacts(set);
    run_on_all(kernels_.prepare);
    prepare_joints(set);

    const Softness joint_softness = make_softness(kJointStiffness, kJointDampingRatio, context_.substep_hz);
    pass_on_impacts();
    for (std::uint32_t substep = settings.substep_count(); substep > 0; --substep) {
        run(kernels_.accelerate);
        run_joints([&](JointSolver& joint) { joint.warm_start(context_); });
        run_by_colour(kernels_.warm_start);
        run_joints([&](JointSolver& joint) { joint.push(context_, joint_softness); });
        run_by_colour(kernels_.push);
        run(kernels_.advance);
        pass_on_impacts();
        run_joints([&](JointSolver& joint) { joint.relax(context_); });
        run_by_colour(kernels_.relax);
    }
    if (any_bouncy_ && run_on_all(kernels_.find_bounces)) {
        run_on_all(kernels_.aim_bounces);
        for (int pass = 0; pass < kBouncePasses; ++pass) run_by_colour(kernels_.bounce);
    }

    run_on_all(kernels_.store);
    run_joints([](const JointSolver& joint) { joint.store(); });
}

}  // namespace backstep::physics
