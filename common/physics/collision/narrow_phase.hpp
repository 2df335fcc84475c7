// The contact of one pair of bodies in the coming tick.
#pragma once

#include "geometry/surface.hpp"
#include "physics/step/body_cache.hpp"

namespace backstep::physics {

/// Whether the pair is taken piece by piece, and may have several contacts.
inline bool is_composite(const CachedBody& a, const CachedBody& b) {
    return has_pieces(a.shape) || has_pieces(b.shape);
}

class NarrowPhase {
public:
    /// With `slices`, it looks only so far into the tick.
    NarrowPhase(const BodyCache& cache, const Settings& settings, std::uint32_t slices = 1)
        : cache_(cache),
          tick_s_(settings.tick_s() / static_cast<float>(slices)),
          fall_m_(fall_in_a_tick_m(settings)),
          sliced_(slices > 1) {}

    /// For convex bodies. False if they cannot touch in the coming tick; else fills `out`. `previous` is the
    /// pair's contact in the last tick, or null. The result depends on nothing else, not even on whether the
    /// bodies sleep.
    bool find(const CachedBody& owner, const CachedBody& other, const Contact* previous, Contact& out) const;
    /// The same for a composite pair. It sets the `contact` and `strikes` of as many of `out` as it returns,
    /// and keeps the deepest if there are more.
    std::size_t find_several(const CachedBody& owner, const CachedBody& other,
                             std::span<const Contact> previous, std::span<ActiveContact> out) const;
    /// Whether any two bodies would have a contact.
    [[nodiscard]] bool would_touch(const CachedBody& owner, const CachedBody& other) const {
        ActiveContact active;
        return is_composite(owner, other) ? find_several(owner, other, {}, {&active, 1}) != 0
                                          : find(owner, other, nullptr, active.contact);
    }

private:
    class CompositePair;

    /// What turning and new forces may add to a pair's travel.
    [[nodiscard]] float slack_m(const CachedBody& owner, const CachedBody& other, float turn_m) const {
        if (other.properties.sensor) return 0;
        return speculative_margin_m(owner.properties, fall_m_) +
               speculative_margin_m(other.properties, fall_m_) + turn_m;
    }

    const BodyCache& cache_;
    float tick_s_;
    float fall_m_;
    bool sliced_;
};

/// Sets the friction and the restitution, which on a mesh may be those of the triangle.
inline void set_material(const CachedBody& owner, const CachedBody& other, ActiveContact& active) {
    float friction = other.properties.friction;
    float restitution = other.properties.restitution;
    if (other.shape.kind == ShapeKind::mesh) {
        const SurfaceMaterial& material = *surface_of(other.shape).material_of(active.contact.other_part);
        friction = material.friction.value_or(friction);
        restitution = material.restitution.value_or(restitution);
    }
    active.friction = std::sqrt(owner.properties.friction * friction);
    active.restitution = std::max(owner.properties.restitution, restitution);
}

inline bool layers_collide(const Properties& a, const Properties& b) {
    return (a.layers & b.collides_with) != 0 && (b.layers & a.collides_with) != 0;
}

/// Whether one of a body's joints leads to `other`, and keeps the two from colliding.
inline bool are_joined(std::span<const JointLink> joints, BodyId other) {
    return std::ranges::any_of(
        joints, [&](const JointLink& link) { return link.other == other && link.collide == 0; });
}

}  // namespace backstep::physics
