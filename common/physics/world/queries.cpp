// The tree's shape depends on history, so it may only propose bodies. A body's `reach` does not, and every
// box above it in the tree holds it; so a test that never fails for a larger box finds the same bodies in any
// tree.

#include <backstep/math.hpp>
#include <backstep/physics.hpp>

#include "physics/collision/cast.hpp"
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

bool is_before(const Hit& a, const Hit& b) {
    return a.distance_m != b.distance_m ? a.distance_m < b.distance_m : a.body < b.body;
}

class Path {
public:
    explicit Path(const Cast& cast) : cast_(cast), length_m_(glm::length(cast.travel_m)) {
        if (length_m_ > 1e-12F) direction_ = cast.travel_m / length_m_;
        // Far from the origin, rounding outgrows the margin that a reach has around its body.
        const Vec3 far_m = absolute(cast.origin_m) + absolute(cast.travel_m);
        padding_m_ = cast.radius_m + 1e-6F * highest(far_m.x, highest(far_m.y, far_m.z));
        for (int axis = 0; axis < 3; ++axis) {
            per_m_[axis] = std::fabs(direction_[axis]) > 1e-20F ? 1 / direction_[axis] : 1e20F;
        }
    }

    /// Calls `visit(hit)` for each hit, in no fixed order, unless it is past the distance that `visit`
    /// returned.
    template <class Visit>
    void for_each_hit(const BodyCache& cache, const QueryFilter& filter, const Visit& visit) const {
        if (!in_range(cast_.origin_m) || !in_range(cast_.travel_m) || !within(cast_.radius_m, 0, kMaxSizeM))
            return;
        float limit_m = length_m_;
        const auto wanted = [&](const Aabb& box) { return entry_m(box) <= limit_m; };
        cache.tree().search(wanted, [&](Slot slot) {
            const CachedBody& body = cache[slot];
            if (!wanted(body.reach) || !sees(filter, body.properties)) return;
            const Pose& pose = body.pose();
            const auto hit =
                cast_at_shape(body.shape, pose.to_local(cast_.origin_m),
                              glm::conjugate(pose.orientation) * direction_, length_m_, cast_.radius_m);
            if (!hit) return;
            // Never before the box, even by rounding, or the limit could prune a body that would have won.
            const float distance_m = std::max(hit->distance_m, entry_m(body.reach));
            limit_m = std::min(limit_m, visit(Hit{body.id(), distance_m, pose.to_parent(hit->point_m),
                                                  pose.orientation * hit->normal, hit->part}));
        });
    }

    static constexpr float kNever = 1e30F;

private:
    [[nodiscard]] float entry_m(const Aabb& box) const {
        const Vec3 low = (box.low - cast_.origin_m - padding_m_) * per_m_;
        const Vec3 high = (box.high - cast_.origin_m + padding_m_) * per_m_;
        const Vec3 enter = lowest(low, high);
        const Vec3 leave = highest(low, high);
        const float distance_m = highest(highest(0, enter.x), highest(enter.y, enter.z));
        return distance_m <= lowest(leave.x, lowest(leave.y, leave.z)) ? distance_m : kNever;
    }

    Cast cast_;
    float length_m_;
    float padding_m_ = 0;
    Vec3 direction_{1, 0, 0};
    Vec3 per_m_{};
};

}  // namespace

std::optional<Hit> Queries::closest_hit(const Cast& cast, const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    std::optional<Hit> closest;
    Path(cast).for_each_hit(Internals::bodies(stepper_, world_), filter, [&](const Hit& hit) {
        if (!closest || is_before(hit, *closest)) closest = hit;
        return closest->distance_m;
    });
    return closest;
}

void Queries::all_hits(const Cast& cast, std::vector<Hit>& out, const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    out.clear();
    Path(cast).for_each_hit(Internals::bodies(stepper_, world_), filter, [&](const Hit& hit) {
        out.push_back(hit);
        return Path::kNever;
    });
    std::sort(out.begin(), out.end(), is_before);
}

void Queries::overlaps(const Shape& shape, const Pose& pose, std::vector<BodyId>& out,
                       const QueryFilter& filter) const {
    const StandardFloatMode float_mode;
    out.clear();
    if (!in_range(pose.position_m) || !is_unit(pose.orientation) || !within(shape.size_m, 0, kMaxSizeM))
        return;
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
