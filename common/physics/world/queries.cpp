// The tree's shape depends on history, so it may only propose bodies. A body's `reach` does not, and every
// box above it in the tree holds it; so a test that never fails for a larger box finds the same bodies in any
// tree.

#include <backstep/math.hpp>
#include <backstep/physics.hpp>

#include "physics/composite/nearest.hpp"
#include "physics/composite/pieces.hpp"
#include "physics/step/body_cache.hpp"
#include "physics/world/internals.hpp"

namespace backstep::physics {
namespace {

bool in_range(Vec3 v) {
    return within(v, -Queries::kMaxQueryM, Queries::kMaxQueryM);
}

bool sees(const QueryFilter& filter, const Properties& body) {
    return (body.layers & filter.layers) != 0 && body.id != filter.ignored &&
           (filter.sensors || !body.sensor);
}

/// For a Hit or a Proximity.
constexpr auto kIsBefore = [](const auto& a, const auto& b) {
    return a.distance_m != b.distance_m ? a.distance_m < b.distance_m : a.body < b.body;
};

bool is_usable(const Shape& shape, const Pose& pose) {
    return in_range(pose.position_m) && is_unit(pose.orientation) && within(shape.size_m, 0, kMaxSizeM);
}

/// The least of `find(part)` over the parts of a shape at a pose.
template <class Find>
std::optional<ShapeHit> least_of_parts(const Shape& shape, const Pose& pose, const Find& find) {
    std::optional<ShapeHit> least;
    for (std::uint32_t index = 0; index < part_count(shape); ++index) {
        const Part part = part_of(shape, index);
        const std::optional<ShapeHit> found = find(Part{part.shape, compose(pose, part.pose)});
        if (found && (!least || found->distance_m < least->distance_m)) least = found;
    }
    return least;
}

class Path {
public:
    explicit Path(const Cast& cast)
        : Path(cast, {cast.origin_m, cast.origin_m}, within(cast.radius_m, 0, kMaxSizeM)) {}
    explicit Path(const ShapeCast& cast)
        : Path({cast.pose.position_m, cast.travel_m}, bounds_of(cast.shape, cast.pose).grown(0.001F),
               is_usable(cast.shape, cast.pose) && !is_surface(cast.shape.kind)) {
        shape_cast_ = &cast;
    }

    [[nodiscard]] std::optional<Hit> closest_hit(const BodyCache& cache, const QueryFilter& filter) const {
        std::optional<Hit> closest;
        for_each_hit(cache, filter, [&](const Hit& hit) {
            if (!closest || kIsBefore(hit, *closest)) closest = hit;
            return closest->distance_m;
        });
        return closest;
    }
    void all_hits(const BodyCache& cache, const QueryFilter& filter, std::vector<Hit>& out) const {
        out.clear();
        for_each_hit(cache, filter, [&](const Hit& hit) {
            out.push_back(hit);
            return kNever;
        });
        std::sort(out.begin(), out.end(), kIsBefore);
    }

private:
    static constexpr float kNever = 1e30F;

    /// `start` is the box of what moves, without the cast's radius.
    Path(const Cast& cast, const Aabb& start, bool usable)
        : cast_(cast),
          start_(start),
          length_m_(glm::length(cast.travel_m)),
          usable_(usable && in_range(cast.origin_m) && in_range(cast.travel_m)) {
        if (length_m_ > 1e-12F) direction_ = cast.travel_m / length_m_;
        // Far from the origin, rounding outgrows the margin that a reach has around its body.
        const Vec3 far_m = absolute(cast.origin_m) + absolute(cast.travel_m);
        padding_m_ = cast.radius_m + 1e-6F * highest(far_m.x, highest(far_m.y, far_m.z));
        for (int axis = 0; axis < 3; ++axis) {
            per_m_[axis] = std::fabs(direction_[axis]) > 1e-20F ? 1 / direction_[axis] : 1e20F;
        }
    }

    /// In the body's frame.
    [[nodiscard]] std::optional<ShapeHit> hit_on(const CachedBody& body) const {
        const Pose& pose = body.pose();
        const Vec3 direction = glm::conjugate(pose.orientation) * direction_;
        if (shape_cast_ == nullptr)
            return cast_at_shape(body.shape, pose.to_local(cast_.origin_m), direction, length_m_,
                                 cast_.radius_m);
        return least_of_parts(shape_cast_->shape, pose.to_local(shape_cast_->pose), [&](const Part& part) {
            return cast_convex(body.shape, part, direction, length_m_);
        });
    }

    /// Calls `visit(hit)` for each hit, in no fixed order, unless it is past the distance that `visit`
    /// returned.
    template <class Visit>
    void for_each_hit(const BodyCache& cache, const QueryFilter& filter, const Visit& visit) const {
        if (!usable_) return;
        float limit_m = length_m_;
        const auto wanted = [&](const Aabb& box) { return entry_m(box) <= limit_m; };
        cache.tree().search(wanted, [&](Slot slot) {
            const CachedBody& body = cache[slot];
            if (!wanted(body.reach) || !sees(filter, body.properties)) return;
            const Pose& pose = body.pose();
            const std::optional<ShapeHit> hit = hit_on(body);
            if (!hit) return;
            // Never before the box, even by rounding, or the limit could prune a body that would have won.
            const float distance_m = std::max(hit->distance_m, entry_m(body.reach));
            limit_m = std::min(limit_m, visit(Hit{body.id(), distance_m, pose.to_parent(hit->point_m),
                                                  pose.orientation * hit->normal, hit->part}));
        });
    }

    [[nodiscard]] float entry_m(const Aabb& box) const {
        const Vec3 low = (box.low - start_.high - padding_m_) * per_m_;
        const Vec3 high = (box.high - start_.low + padding_m_) * per_m_;
        const Vec3 enter = lowest(low, high);
        const Vec3 leave = highest(low, high);
        const float distance_m = highest(highest(0, enter.x), highest(enter.y, enter.z));
        return distance_m <= lowest(leave.x, lowest(leave.y, leave.z)) ? distance_m : kNever;
    }

    Cast cast_;
    const ShapeCast* shape_cast_ = nullptr;
    Aabb start_;
    float length_m_;
    bool usable_;
    float padding_m_ = 0;
    Vec3 direction_{1, 0, 0};
    Vec3 per_m_{};
};

}  // namespace

std::optional<Hit> Queries::closest_hit(const Cast& cast, const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    return Path(cast).closest_hit(Internals::bodies(stepper_, world_), filter);
}

void Queries::all_hits(const Cast& cast, std::vector<Hit>& out, const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    Path(cast).all_hits(Internals::bodies(stepper_, world_), filter, out);
}

std::optional<Hit> Queries::cast_shape(const ShapeCast& cast, const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    return Path(cast).closest_hit(Internals::bodies(stepper_, world_), filter);
}

void Queries::cast_shape_all(const ShapeCast& cast, std::vector<Hit>& out, const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    Path(cast).all_hits(Internals::bodies(stepper_, world_), filter, out);
}

void Queries::closest_points(const Shape& shape, const Pose& pose, float within_m,
                             std::vector<Proximity>& out, const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    out.clear();
    if (!is_usable(shape, pose) || is_surface(shape.kind) || !within(within_m, 0, kMaxQueryM)) return;
    Internals::bodies(stepper_, world_)
        .query(bounds_of(shape, pose).grown(within_m), [&](const CachedBody& body) {
            if (!sees(filter, body.properties)) return;
            const auto nearest = least_of_parts(shape, body.pose().to_local(pose), [&](const Part& part) {
                return find_nearest(body.shape, part, within_m);
            });
            if (nearest)
                out.push_back({body.id(), nearest->distance_m, body.pose().to_parent(nearest->point_m),
                               body.pose().orientation * nearest->normal, nearest->part});
        });
    std::sort(out.begin(), out.end(), kIsBefore);
}

void Queries::overlaps(const Shape& shape, const Pose& pose, std::vector<BodyId>& out,
                       const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    out.clear();
    if (!is_usable(shape, pose)) return;
    Internals::bodies(stepper_, world_).query(bounds_of(shape, pose), [&](const CachedBody& body) {
        if (sees(filter, body.properties) && find_deepest(body.shape, shape, body.pose().to_local(pose)))
            out.push_back(body.id());
    });
    std::sort(out.begin(), out.end());
}

void Queries::overlaps(BodyId id, std::vector<BodyId>& out, const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    overlaps(shape_of(world_, id), centred_pose(world_, id), out, filter);
}

}  // namespace backstep::physics
