#include "physics/composite/nearest.hpp"

#include <utility>

#include "physics/composite/pieces.hpp"
#include "physics/convex/patch.hpp"

namespace backstep::physics {
namespace {

constexpr float kArrivedGapM = 5e-5F;
constexpr float kGrazingSine = 1e-4F;

/// All is in the mover's frame, through which the piece comes. Its `distance_m` is the gap.
template <class Separate>
std::optional<ShapeHit> gap_to(const Separate& separate_after, const Shape& mover, Vec3 gone_m,
                               const Horizon& horizon) {
    const std::optional<Separation> found = separate_after(gone_m, horizon);
    if (!found) return {};
    const Vec3 on_mover_m = core_support(mover, -found->normal) - found->normal * round_radius_m(mover);
    const Vec3 point_m = found->on_a_m.value_or(on_mover_m - found->normal * found->gap_m);
    return ShapeHit{found->gap_m, point_m + gone_m, found->normal};
}

auto separator(const Part& piece, const Shape& mover) {
    return [&mover, piece](Vec3 gone_m, const Horizon& horizon) {
        const Pose pose{piece.pose.position_m - gone_m, piece.pose.orientation};
        return separate(Convex(piece.shape, pose), Convex(mover), -pose.position_m, horizon);
    };
}

auto separator(const Corners& triangle, const Shape& mover) {
    return [&mover, triangle](Vec3 gone_m, const Horizon& horizon) {
        const Corners corners{triangle[0] - gone_m, triangle[1] - gone_m, triangle[2] - gone_m};
        const Vec3 up = Patch(corners, -corners[0]).normal;
        // A round shape has its gap in closed form, also when its axis pierces the triangle.
        if (mover.kind == ShapeKind::sphere || mover.kind == ShapeKind::capsule)
            return separate_from_triangle(corners, up, -glm::dot(corners[0], up), mover, horizon);
        return separate(Convex(corners), Convex(mover), up, horizon);
    };
}

/// Conservative advancement: nothing of a convex piece lies beyond the plane at its nearest point.
template <class Separate>
std::optional<ShapeHit> advance_to(const Separate& separate_after, const Shape& mover, Vec3 direction,
                                   float length_m) {
    constexpr int kMaxSteps = 32;
    float gone_m = 0;
    for (int step = 0;; ++step) {
        std::optional<ShapeHit> gap = gap_to(separate_after, mover, direction * gone_m,
                                             {kArrivedGapM, direction * (length_m - gone_m)});
        if (!gap) return {};
        const float gap_m = std::exchange(gap->distance_m, gone_m);
        const float rate = -glm::dot(direction, gap->normal);
        if (gap_m < -kArrivedGapM) return gap;
        if (rate <= kGrazingSine) return {};
        // Floats cannot tell a finer gap so far along.
        if (gap_m <= kArrivedGapM + 2e-7F * gone_m || step == kMaxSteps) return gap;
        gone_m = lowest(gone_m + (gap_m - 0.5F * kArrivedGapM) / rate, length_m);
    }
}

/// Keeps the least distance, and of equal ones the lowest part.
class First {
public:
    explicit First(const Pose& mover) : mover_(mover) {}

    /// Lowers `limit_m` to its distance.
    void offer(const std::optional<ShapeHit>& hit, std::uint32_t part, float& limit_m) {
        if (!hit ||
            (first_ && std::pair(first_->distance_m, first_->part) < std::pair(hit->distance_m, part)))
            return;
        first_ = {hit->distance_m, mover_.to_parent(hit->point_m), mover_.orientation * hit->normal, part};
        limit_m = highest(hit->distance_m, 0);
    }
    [[nodiscard]] const std::optional<ShapeHit>& get() const { return first_; }

private:
    const Pose& mover_;
    std::optional<ShapeHit> first_;
};

Part seen_from(const Pose& pose, const Part& part) {
    return {part.shape, pose.to_local(part.pose)};
}

}  // namespace

std::optional<ShapeHit> find_nearest(const Shape& shape, const Part& mover, float within_m) {
    First nearest(mover.pose);
    const Aabb bounds = bounds_of(mover.shape, mover.pose);
    // The search widens, so that a generous distance does not cost all of a level's triangles.
    float margin_m = is_composite(shape.kind) ? lowest(within_m, 0.25F) : within_m;
    while (true) {
        float limit_m = margin_m;
        const auto meet = [&](const auto& piece, std::uint32_t index) {
            nearest.offer(gap_to(separator(piece, mover.shape), mover.shape, {}, {limit_m}), index, limit_m);
        };
        const Aabb box = bounds.grown(margin_m);
        if (is_surface(shape.kind)) {
            surface_of(shape).search({box.low, box.high}, [&](const geometry::Triangle& triangle) {
                meet(to_local(mover.pose, triangle.corners_m), triangle.index);
            });
        } else {
            for_each_part(shape, box, [&](const Part& part, std::uint32_t index) {
                meet(seen_from(mover.pose, part), index);
            });
        }
        if (nearest.get() || margin_m >= within_m) return nearest.get();
        margin_m = lowest(2 * margin_m, within_m);
    }
}

std::optional<ShapeHit> cast_convex(const Shape& shape, const Part& mover, Vec3 direction, float length_m) {
    First first(mover.pose);
    const Vec3 own_direction = glm::conjugate(mover.pose.orientation) * direction;
    const float full_length_m = length_m;
    const auto meet = [&](const auto& piece, std::uint32_t index) {
        first.offer(advance_to(separator(piece, mover.shape), mover.shape, own_direction, full_length_m),
                    index, length_m);
    };
    const float radius_m = outer_radius_of(mover.shape) + kArrivedGapM;
    if (is_surface(shape.kind)) {
        surface_of(shape).search_along(
            mover.pose.position_m, direction, radius_m, length_m, [&](const geometry::Triangle& triangle) {
                // One that slides along a floor meets none of its inner edges.
                Vec3 up = geometry::normal_of(triangle.corners_m);
                const float height_m = glm::dot(mover.pose.position_m - triangle.corners_m[0], up);
                up *= std::copysign(1.0F, height_m);
                const float gap_m = std::fabs(height_m) -
                                    reach_along(mover.shape, glm::conjugate(mover.pose.orientation) * -up);
                if (gap_m >= -kArrivedGapM && glm::dot(direction, up) >= -kGrazingSine) return;
                meet(to_local(mover.pose, triangle.corners_m), triangle.index);
            });
    } else {
        for_each_part(
            shape, bounds_of(mover.shape, mover.pose).swept(direction * length_m).grown(kArrivedGapM),
            [&](const Part& part, std::uint32_t index) { meet(seen_from(mover.pose, part), index); });
    }
    if (!first.get() || first.get()->distance_m > 0) return first.get();
    // Of several pieces that it starts in, the deepest shows the way out.
    std::optional<ShapeHit> deepest = find_nearest(shape, mover, 0);
    if (!deepest || deepest->distance_m >= -kArrivedGapM) return first.get();
    deepest->distance_m = 0;
    return deepest;
}

}  // namespace backstep::physics
