#include "physics/composite/clusters.hpp"

namespace backstep::physics {
namespace {

/// With no room left, a normal joins a cluster within 25 degrees before it displaces another.
constexpr float kCrowdedCosine = 0.9F;
constexpr float kLevelCosine = 0.999999F;
/// Triangles share a manifold if that misjudges the shape's travel by no more than this, within the angles
/// below. What rolls feels every change of slope.
constexpr float kMisjudgedM = 0.002F;
constexpr float kRollingRad = 0.005F;
constexpr float kSlidingRad = 0.09F;
/// A triangle this far from touching has half the say in its cluster's normal.
constexpr float kHalfWeightM = 0.001F;

constexpr float cosine_of(float small_rad) {
    return 1 - 0.5F * small_rad * small_rad;
}

}  // namespace

Clusters::Clusters(const Horizon& horizon, float spacing_m)
    : horizon_(horizon),
      flat_cosine_(cosine_of(
          std::clamp(kMisjudgedM / (glm::length(horizon.travel_m) + 1e-9F), kRollingRad, kSlidingRad))),
      spacing_m_(spacing_m) {}

Clusters::Cluster* Clusters::cluster_for(Vec3 normal, float gap_m, const SurfaceMaterial* material,
                                         bool flat) {
    Cluster* found = nullptr;
    float best_cosine = count_ == clusters_.size() ? kCrowdedCosine
                        : flat                     ? flat_cosine_
                                                   : cosine_of(kRollingRad);
    for (Cluster& cluster : std::span(clusters_.data(), count_)) {
        const float cosine = glm::dot(cluster.first_normal, normal);
        if (cosine < best_cosine || !feel_alike(cluster.material, material)) continue;
        found = &cluster;
        best_cosine = cosine;
    }
    if (found != nullptr) return found;
    if (count_ < clusters_.size()) {
        found = &clusters_[count_++];
    } else {
        found = &*std::ranges::max_element(clusters_, {}, &Cluster::gap_m);
        if (found->gap_m <= gap_m) return nullptr;
    }
    found->first_normal = normal;
    found->weighted_normal = {};
    found->gap_m = gap_m;
    found->material = material;
    found->flat = true;
    found->curved = false;
    found->points.count = 0;
    return found;
}

void Clusters::add(Vec3 normal, std::span<const ManifoldPoint> points, std::uint32_t triangle,
                   const SurfaceMaterial* material, bool flat) {
    if (points.empty()) return;
    const float gap_m =
        std::ranges::min(points, {}, &ManifoldPoint::separation_m).separation_m - horizon_.closing_m(normal);
    Cluster* cluster = cluster_for(normal, gap_m, material, flat);
    if (cluster == nullptr) return;
    cluster->flat &= flat;
    cluster->curved |= glm::dot(cluster->first_normal, normal) < kLevelCosine;
    const float excess = highest(gap_m, 0) * (1 / kHalfWeightM);
    cluster->weighted_normal += normal / (1 + excess * excess);
    if (gap_m <= cluster->gap_m) cluster->triangle = triangle;
    cluster->gap_m = lowest(gap_m, cluster->gap_m);

    PointList& list = cluster->points;
    for (const ManifoldPoint& point : points) {
        if (list.count == list.points.size()) {
            Manifold few;
            reduce(*cluster, few);
            std::ranges::copy(few.points, list.points.begin());
            list.count = few.count;
        }
        list.points[list.count++] = point;
    }
}

void Clusters::reduce(const Cluster& cluster, Manifold& out) const {
    const float length = glm::length(cluster.weighted_normal);
    out.normal = length > 1e-15F ? cluster.weighted_normal / length : cluster.first_normal;
    out.separation_m = cluster.gap_m;
    keep_supporting(cluster.points.all(), horizon_.whip_m(out.normal), spacing_m_,
                    cluster.curved ? kCurvedHalfWeightM : kFlatHalfWeightM, out);
}

bool Clusters::pushes_along(Vec3 normal, float gap_m) const {
    return std::ranges::any_of(std::span(clusters_.data(), count_), [&](const Cluster& cluster) {
        return cluster.gap_m <= gap_m && glm::dot(cluster.first_normal, normal) > 0.7F;
    });
}

std::size_t Clusters::finish(std::span<SurfaceManifold, kMaxSurfaceManifolds> out) const {
    for (std::size_t i = 0; i < count_; ++i) {
        reduce(clusters_[i], out[i].manifold);
        out[i].triangle = clusters_[i].triangle;
        out[i].flat = clusters_[i].flat;
    }
    return count_;
}

}  // namespace backstep::physics
