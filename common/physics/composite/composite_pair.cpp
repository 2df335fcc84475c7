// The contacts of a pair with a compound, a mesh, a height field or a shape that is off centre. The owner is
// no mesh or height field.
#include "physics/collision/approach.hpp"
#include "physics/collision/narrow_phase.hpp"
#include "physics/collision/persistence.hpp"
#include "physics/composite/surface_contacts.hpp"

namespace backstep::physics {
namespace {

/// Such a shape has many features that may be just out of a manifold's reach.
constexpr float kCompositeReuseM = 0.002F;
/// The manifolds of two parts become one if their normals are within 0.3 degrees; or 1.7, for flat parts.
constexpr float kRoundMergeCosine = 0.999987F;
constexpr float kFlatMergeCosine = 0.99955F;
/// A contact is in a further place if its normal is over 25 degrees from all that touched.
constexpr float kSamePlaceCosine = 0.9F;
/// For what is so many times as small as a turning compound, the turn is all but a straight move.
constexpr float kWideRatio = 8;

/// Whether the body's pieces are spread far beyond what the other one can touch.
bool is_wide(const CachedBody& body, const CachedBody& other) {
    return is_surface(body.shape.kind) ||
           (body.shape.kind == ShapeKind::compound &&
            body.properties.outer_radius_m > kWideRatio * other.properties.outer_radius_m);
}

/// In the other's frame.
struct Found {
    Manifold manifold;
    Vec3 gone_m;  ///< How far the owner was advanced for it.
    std::uint32_t owner_part;
    std::uint32_t other_part;
    const SurfaceMaterial* material;
    bool flat;

    /// The solver cannot balance a load on many points that lie close together, such as those of four legs.
    bool absorb(const Found& other, const Horizon& horizon, float spacing_m) {
        const float cosine = flat && other.flat ? kFlatMergeCosine : kRoundMergeCosine;
        if (glm::dot(manifold.normal, other.manifold.normal) < cosine || gone_m != Vec3(0) ||
            other.gone_m != Vec3(0) || !feel_alike(material, other.material))
            return false;
        std::array<ManifoldPoint, std::size_t{2} * kMaxContactPoints> points;
        auto* end = std::copy_n(manifold.points.data(), manifold.count, points.data());
        end = std::copy_n(other.manifold.points.data(), other.manifold.count, end);
        const bool all_flat = flat && other.flat;
        if (other.manifold.separation_m < manifold.separation_m) *this = other;
        flat = all_flat;
        keep_supporting({points.data(), end}, horizon.whip_m(manifold.normal), spacing_m, kFlatHalfWeightM,
                        manifold);
        return true;
    }
};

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
        if (is_wide(other, owner) && other.turn_m > 0) {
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
        if (!reuse_all()) {
            meet_all();
            for (std::size_t i = 0; i < count_; ++i) {
                const Found& found = found_[i];
                Contact& contact = out_[i].contact;
                set_contact(owner_, other_, found.manifold,
                            {pose_.position_m + found.gone_m, pose_.orientation},
                            found.flat || owner_.properties.soft, contact);
                contact.owner_part = static_cast<std::uint16_t>(found.owner_part);
                contact.other_part = found.other_part;
            }
            if (count_ > 0 && !other_.properties.sensor) hand_on_impulses();
        }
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
    bool reuse_all() {
        const float reuse_m = std::min(kCompositeReuseM, 0.1F * owner_.properties.inner_radius_m);
        if (motion_m_ >= reuse_m || previous_.empty() || previous_.size() > out_.size()) return false;
        for (std::size_t i = 0; i < previous_.size(); ++i) {
            if (!previous_[i].reusable ||
                !reuse(previous_[i], owner_, other_, pose_, motion_m_, reuse_m, out_[i].contact))
                return false;
        }
        count_ = previous_.size();
        return true;
    }

    /// A small part of a long owner goes the way that the owner's turn takes it, and not every way.
    [[nodiscard]] Horizon horizon_of(const Part& part) const {
        const float radius_m = outer_radius_of(part.shape);
        if (owner_.turn_m == 0 || owner_.properties.outer_radius_m <= kWideRatio * radius_m) return horizon_;
        const Vec3 turn_rad =
            glm::conjugate(other_.pose().orientation) * owner_.motion.angular_velocity * phase_.tick_s_;
        const Vec3 arm_m = part.pose.position_m - pose_.position_m;
        const float angle_rad = glm::length(turn_rad);
        const float turn_m = angle_rad * (radius_m + 0.5F * angle_rad * glm::length(arm_m));
        if (turn_m >= owner_.turn_m) return horizon_;
        return {horizon_.slack_m - (other_.properties.sensor ? 0 : owner_.turn_m - turn_m),
                horizon_.travel_m + glm::cross(turn_rad, arm_m)};
    }

    void meet_all() {
        Aabb near;
        if (owner_.shape.kind == ShapeKind::compound) {
            near = bounds_of(other_.shape, pose_.to_local(Pose{}))
                       .swept(glm::conjugate(pose_.orientation) * -horizon_.travel_m)
                       .grown(horizon_.slack_m);
        }
        for_each_part(owner_.shape, near, [&](const Part& part, std::uint32_t index) {
            const Part placed{part.shape, compose(pose_, part.pose)};
            const Horizon horizon = horizon_of(placed);
            if (is_surface(other_.shape.kind)) return meet_surface(placed, index, horizon);
            const Aabb box =
                bounds_of(placed.shape, placed.pose).swept(horizon.travel_m).grown(horizon.slack_m);
            for_each_part(other_.shape, box, [&](const Part& its, std::uint32_t its_index) {
                meet_part(placed, index, its, its_index, horizon);
            });
        });
    }

    /// It may be merged into one of the first `rivals`.
    void keep(const Found& found, std::size_t rivals) {
        for (Found& kept : std::span(found_.data(), other_.properties.sensor ? 0 : rivals)) {
            if (kept.absorb(found, horizon_, 0.05F * owner_.properties.inner_radius_m)) return;
        }
        if (count_ < out_.size()) {
            found_[count_++] = found;
            return;
        }
        const auto gap_of = [](const Found& one) { return one.manifold.separation_m; };
        Found& farthest = *std::ranges::max_element(std::span(found_.data(), count_), {}, gap_of);
        if (gap_of(farthest) > gap_of(found)) farthest = found;
    }

    /// `part` is in the other's frame.
    void meet_part(const Part& part, std::uint32_t index, const Part& its, std::uint32_t its_index,
                   const Horizon& horizon) {
        const Pose start = its.pose.to_local(part.pose);
        Approach approach{its.shape,
                          part.shape,
                          start,
                          glm::conjugate(its.pose.orientation) * horizon.travel_m,
                          horizon.slack_m,
                          graze_depth_m(std::min(inner_radius_of(part.shape), inner_radius_of(its.shape)))};
        Manifold manifold;
        if (!approach.find(other_.properties.sensor, manifold)) return;
        manifold.normal = its.pose.orientation * manifold.normal;
        for (ManifoldPoint& point : std::span(manifold.points.data(), manifold.count))
            point.position_m = its.pose.to_parent(point.position_m);
        keep({manifold, its.pose.orientation * (approach.pose.position_m - start.position_m), index,
              its_index, nullptr, keeps_points(part.shape, manifold) && keeps_points(its.shape, manifold)},
             count_);
    }

    void meet_surface(const Part& part, std::uint32_t index, const Horizon& horizon) {
        const geometry::Surface& surface = surface_of(other_.shape);
        std::array<SurfaceManifold, kMaxSurfaceManifolds> manifolds;
        const std::size_t all = collide_surface(surface, part, horizon, *this, manifolds);
        const std::size_t of_other_parts = count_;
        for (const auto& [manifold, triangle, flat] : std::span(manifolds.data(), all)) {
            if (!is_unit(manifold.normal) || (other_.properties.sensor && manifold.separation_m >= kArrivedM))
                continue;
            keep({manifold, {}, index, triangle, surface.material_of(triangle), flat}, of_other_parts);
        }
    }

    /// These manifolds have no lasting identity, so each old one goes to the new one most like it.
    void hand_on_impulses() const {
        const float per_m = 0.2F / owner_.properties.outer_radius_m;
        for (const Contact& before : previous_) {
            const auto likeness = [&](const ActiveContact& now) {
                return glm::dot(now.contact.normal, before.normal) -
                       per_m * glm::length(now.contact.points[0].anchor_m - before.points[0].anchor_m);
            };
            Contact& heir = std::ranges::max_element(out_.first(count_), {}, likeness)->contact;
            if (glm::dot(heir.normal, before.normal) > 0.7F) inherit_impulses(before, heir);
        }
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
    std::array<Found, kMaxPairContacts> found_;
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
