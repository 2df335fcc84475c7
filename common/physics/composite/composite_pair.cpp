// The contacts of a pair with a compound, a mesh or a height field. Only a compound can be the owner.
#include "physics/collision/approach.hpp"
#include "physics/collision/narrow_phase.hpp"
#include "physics/collision/persistence.hpp"
#include "physics/composite/surface_contacts.hpp"

namespace backstep::physics {
namespace {

/// A surface has many features that may be just out of a manifold's reach.
constexpr float kSurfaceReuseM = 0.002F;
/// A contact is in a further place if its normal is over 25 degrees from all that touched.
constexpr float kSamePlaceCosine = 0.9F;

}  // namespace

class NarrowPhase::CompositePair final : SeamTest {
public:
    CompositePair(const NarrowPhase& phase, const CachedBody& owner, const CachedBody& other,
                  std::span<const Contact> previous, std::span<ActiveContact> out)
        : phase_(phase),
          owner_(owner),
          other_(other),
          previous_(previous),
          out_(other.properties.sensor ? out.first(1) : out),
          pose_(other.pose().to_local(owner.pose())) {
        Vec3 velocity = owner.motion.velocity - other.motion.velocity;
        float turn_m = owner.turn_m + other.turn_m;
        if (is_surface(other.shape.kind) && other.turn_m > 0) {
            // Only its motion near the owner matters, however large it is.
            const Vec3 spin = other.motion.angular_velocity;
            const Vec3 arm_m = owner.pose().position_m - other.pose().position_m;
            const float turn_rad = lowest(glm::length(spin) * phase.tick_s_, 1);
            velocity -= glm::cross(spin, arm_m);
            turn_m = owner.turn_m +
                     turn_rad * (owner.properties.outer_radius_m + 0.5F * turn_rad * glm::length(arm_m));
        }
        horizon_ = {phase.slack_m(owner, other, turn_m),
                    glm::conjugate(other.pose().orientation) * velocity * phase.tick_s_};
        motion_m_ = glm::length(horizon_.travel_m) + turn_m;
    }

    std::size_t find() {
        Aabb near;
        if (owner_.shape.kind == ShapeKind::compound) {
            near = bounds_of(other_.shape, pose_.to_local(Pose{}))
                       .swept(glm::conjugate(pose_.orientation) * -horizon_.travel_m)
                       .grown(horizon_.slack_m);
        }
        for_each_part(owner_.shape, near, [&](const Part& part, std::uint32_t index) {
            const Part placed{part.shape, compose(pose_, part.pose)};
            if (is_surface(other_.shape.kind)) return meet_surface(placed, index);
            const Aabb box =
                bounds_of(placed.shape, placed.pose).swept(horizon_.travel_m).grown(horizon_.slack_m);
            for_each_part(other_.shape, box, [&](const Part& its, std::uint32_t its_index) {
                meet_part(placed, index, its, its_index);
            });
        });
        for (std::size_t i = 0; i < count_; ++i) {
            Contact& contact = out_[i].contact;
            contact.number = static_cast<std::uint16_t>(i);
            out_[i].strikes = std::ranges::none_of(previous_, [&](const Contact& before) {
                return before.touching && glm::dot(before.normal, contact.normal) > kSamePlaceCosine;
            });
        }
        return count_;
    }

private:
    void keep(const Contact& contact) {
        if (count_ < out_.size()) {
            out_[count_++].contact = contact;
            return;
        }
        const auto gap_of = [](const ActiveContact& active) { return active.contact.least_separation_m(); };
        ActiveContact& farthest = *std::ranges::max_element(out_, {}, gap_of);
        if (gap_of(farthest) > contact.least_separation_m()) farthest.contact = contact;
    }

    /// `part` is in the other's frame.
    void meet_part(const Part& part, std::uint32_t index, const Part& its, std::uint32_t its_index) {
        const auto previous = std::ranges::find_if(previous_, [&](const Contact& before) {
            return before.owner_part == index && before.other_part == its_index;
        });
        const bool known = previous != previous_.end();
        const float inner_radius_m = std::min(inner_radius_of(part.shape), inner_radius_of(its.shape));
        Contact contact;
        if (known && previous->reusable &&
            reuse(*previous, owner_, other_, pose_, motion_m_,
                  reuse_distance_m(part.shape, its.shape, inner_radius_m), contact))
            return keep(contact);

        const Pose start = its.pose.to_local(part.pose);
        Approach approach{its.shape,
                          part.shape,
                          start,
                          glm::conjugate(its.pose.orientation) * horizon_.travel_m,
                          horizon_.slack_m,
                          graze_depth_m(inner_radius_m)};
        Manifold manifold;
        if (!approach.find(other_.properties.sensor, manifold)) return;
        manifold.normal = its.pose.orientation * manifold.normal;
        for (ManifoldPoint& point : std::span(manifold.points.data(), manifold.count))
            point.position_m = its.pose.to_parent(point.position_m);
        const Vec3 gone_m = its.pose.orientation * (approach.pose.position_m - start.position_m);
        set_contact(owner_, other_, manifold, {pose_.position_m + gone_m, pose_.orientation},
                    keeps_points(part.shape, manifold) && keeps_points(its.shape, manifold), contact);
        contact.owner_part = static_cast<std::uint16_t>(index);
        contact.other_part = its_index;
        if (known && !contact.sensor) inherit_impulses(*previous, contact);
        keep(contact);
    }

    /// All of a part's manifolds are reused, or none.
    bool reuse_on_surface(const Part& part, std::uint32_t index, std::span<Contact> found,
                          std::size_t& count) {
        const float reuse_m = std::min(kSurfaceReuseM, 0.1F * inner_radius_of(part.shape));
        if (motion_m_ >= reuse_m) return false;
        for (const Contact& before : previous_) {
            if (before.owner_part != index) continue;
            if (count == found.size() || !before.reusable ||
                !reuse(before, owner_, other_, pose_, motion_m_, reuse_m, found[count++]))
                return false;
        }
        return count > 0;
    }

    void meet_surface(const Part& part, std::uint32_t index) {
        std::array<SurfaceManifold, kMaxSurfaceManifolds> manifolds;
        std::array<Contact, kMaxSurfaceManifolds>& found = scratch();
        std::size_t count = 0;
        if (!reuse_on_surface(part, index, found, count)) {
            count = 0;
            const std::size_t all =
                collide_surface(surface_of(other_.shape), part, horizon_, *this, manifolds);
            for (const auto& [manifold, triangle] : std::span(manifolds.data(), all)) {
                if (!is_unit(manifold.normal) ||
                    (other_.properties.sensor && manifold.separation_m >= kArrivedM))
                    continue;
                Contact& contact = found[count++];
                set_contact(owner_, other_, manifold, pose_, keeps_points(part.shape, manifold), contact);
                contact.owner_part = static_cast<std::uint16_t>(index);
                contact.other_part = triangle;
            }
            if (!other_.properties.sensor) hand_on_impulses(index, {found.data(), count});
        }
        for (const Contact& contact : std::span(found.data(), count)) keep(contact);
    }

    /// Manifolds on a surface have no lasting identity, so each old one goes to the new one most like it.
    void hand_on_impulses(std::uint32_t index, std::span<Contact> found) const {
        for (const Contact& before : previous_) {
            if (before.owner_part != index || found.empty()) continue;
            const auto likeness = [&](const Contact& now) { return glm::dot(now.normal, before.normal); };
            Contact& heir = *std::ranges::max_element(found, {}, likeness);
            if (likeness(heir) > 0.7F) inherit_impulses(before, heir);
        }
    }

    /// Not on the stack, where each pair would pay for clearing it.
    static std::array<Contact, kMaxSurfaceManifolds>& scratch() {
        thread_local std::array<Contact, kMaxSurfaceManifolds> contacts;
        return contacts;
    }

    // A moving third body counts only beside a moving surface, whose islands are never reused. Within a tick
    // it may be half way through a slice of its own.
    [[nodiscard]] bool anything_rises_at(Vec3 point_m, Vec3 normal, float level_m) const override {
        if (rises_at(other_.shape, point_m, normal, level_m)) return true;
        const Vec3 at_m = other_.pose().to_parent(point_m);
        bool rises = false;
        phase_.cache_.query(Aabb{at_m, at_m}.grown(kSeamM), [&](const CachedBody& third) {
            if (rises || third.dynamic() || third.properties.sensor || third.id() == other_.id() ||
                (third.awake && (!other_.awake || phase_.sliced_)) || !third.reach.overlaps(owner_.reach) ||
                !layers_collide(third.properties, owner_.properties))
                return;
            const Pose& pose = third.pose();
            rises =
                rises_at(third.shape, pose.to_local(at_m),
                         glm::conjugate(pose.orientation) * (other_.pose().orientation * normal), level_m);
        });
        return rises;
    }

    const NarrowPhase& phase_;
    const CachedBody& owner_;
    const CachedBody& other_;
    std::span<const Contact> previous_;
    std::span<ActiveContact> out_;
    std::size_t count_ = 0;
    Pose pose_;  ///< The owner's, in the other's frame, as is the horizon.
    Horizon horizon_;
    float motion_m_ = 0;
};

std::size_t NarrowPhase::find_several(const CachedBody& owner, const CachedBody& other,
                                      std::span<const Contact> previous, std::span<ActiveContact> out) const {
    return CompositePair(*this, owner, other, previous, out).find();
}

}  // namespace backstep::physics
