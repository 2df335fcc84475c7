#include "physics/solver/inertia.hpp"

namespace backstep::physics {
namespace {

/// A body is slender if its moments of inertia differ by more than this factor.
constexpr float kSlenderRatio = 20;

Vec3 smeared(Vec3 inertia, Vec3 turn_rad) {
    const Vec3 share = lowest(turn_rad * turn_rad, Vec3(0.5F));
    const auto gain = [](float own, float other) { return std::max(other - own, 0.0F); };
    return inertia + Vec3(share.z * gain(inertia.x, inertia.y) + share.y * gain(inertia.x, inertia.z),
                          share.x * gain(inertia.y, inertia.z) + share.z * gain(inertia.y, inertia.x),
                          share.y * gain(inertia.z, inertia.x) + share.x * gain(inertia.z, inertia.y));
}

/// Holding one axis changes how the body turns about the others: this is the tensor's Schur complement.
void lock_turns(Locks locks, BodyFrame& frame) {
    Mat3 tensor(spin_from(frame, {1, 0, 0}), spin_from(frame, {0, 1, 0}), spin_from(frame, {0, 0, 1}));
    for (int axis = 0; axis < 3; ++axis) {
        if ((locks & kLockTurnX << axis) == 0 || !(tensor[axis][axis] > 0)) continue;
        const Vec3 held = tensor[axis];
        for (int i = 0; i < 3; ++i) tensor[i] -= held * (held[i] / held[axis]);
    }
    for (int i = 0; i < 3; ++i)
        tensor[i] = (locks & kLockTurnX << i) != 0 ? Vec3(0) : unlocked_spin(tensor[i], locks);
    frame.inverse_inertia_diagonal = highest(Vec3(tensor[0].x, tensor[1].y, tensor[2].z), Vec3(0));
    frame.inverse_inertia_across = {tensor[0].y, tensor[1].z, tensor[2].x};
}

}  // namespace

bool is_slender(const MassData& mass) {
    const Vec3 inverse = mass.inverse_inertia;
    return highest(inverse.x, highest(inverse.y, inverse.z)) >
           kSlenderRatio * lowest(inverse.x, lowest(inverse.y, inverse.z));
}

void set_tick_inertia(CachedBody& body, float tick_s, float extra_turn_rad) {
    const MassData& mass = body.properties.mass;
    BodyFrame& frame = body.frame;
    frame.inverse_inertia_across = {};
    frame.inverse_inertia_diagonal = {};
    const Locks locks = body.properties.locks & kLockRotation;
    if (locks == kLockRotation) return;
    if (mass.inverse_inertia == Vec3(mass.inverse_inertia.x)) {
        frame.inverse_inertia_diagonal = mass.inverse_inertia;
    } else {
        const Mat3 axes = glm::mat3_cast(frame.pose.orientation * mass.principal_axes);
        const Vec3 turn_rad = absolute(body.motion.angular_velocity * axes) * tick_s + extra_turn_rad;
        const Vec3 inverse = 1.0F / smeared(1.0F / mass.inverse_inertia, turn_rad);
        for (int i = 0; i < 3; ++i) {
            frame.inverse_inertia_diagonal += axes[i] * axes[i] * inverse[i];
            frame.inverse_inertia_across += axes[i] * Vec3(axes[i].y, axes[i].z, axes[i].x) * inverse[i];
        }
    }
    if (locks != 0) lock_turns(locks, frame);
}

void allow_for_impacts(const ActiveSet& set, BodyCache& cache, float tick_s) {
    const auto slender = [](const CachedBody* body) { return body->slender; };
    if (std::none_of(set.bodies.begin(), set.bodies.end(), slender)) return;
    for (CachedBody* body : set.bodies) body->impact_m = 0;
    for (std::size_t i = 0; i < set.bodies.size(); ++i) {
        CachedBody& owner = *set.bodies[i];
        for (const ActiveContact& active : set.contacts[i]) {
            if (active.contact.sensor || active.idle) continue;
            CachedBody& other = cache[active.other_slot];
            const Vec3 normal = other.pose().orientation * active.contact.normal;
            const float closing_m = glm::dot(other.motion.velocity - owner.motion.velocity, normal) * tick_s;
            owner.impact_m = std::max(owner.impact_m, closing_m + other.turn_m);
            other.impact_m = std::max(other.impact_m, closing_m + owner.turn_m);
        }
    }
    for (CachedBody* body : set.bodies) {
        if (body->slender) set_tick_inertia(*body, tick_s, impact_turn_rad(*body));
    }
}

}  // namespace backstep::physics
