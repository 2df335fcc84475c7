// Gilbert, Johnson and Keerthi, "A Fast Procedure for Computing the Distance Between Complex Objects".
#include "physics/convex/difference.hpp"

namespace backstep::physics {
namespace {

using glm::dvec3;

constexpr int kMaxIterations = 40;

/// The point of a simplex that is nearest to the origin, with the weight of each vertex in it.
struct Nearest {
    dvec3 at{0};
    double squared = 1e300;
    std::array<double, 4> weights{};
};

/// The newest vertex is part of the answer, so only the faces and edges that have it are tried.
Nearest nearest_of(const Simplex& simplex) {
    const std::size_t last = simplex.count - 1;
    const dvec3 tip = simplex.points[last].at;
    std::array<dvec3, 3> edges{};
    Nearest best{tip, glm::dot(tip, tip)};
    const auto offer = [&](std::size_t i, double along_i, std::size_t j, double along_j) {
        const dvec3 at = tip + edges[i] * along_i + edges[j] * along_j;
        if (glm::dot(at, at) >= best.squared) return;
        best = {at, glm::dot(at, at)};
        best.weights[j] = along_j;
        best.weights[i] = along_i;
    };
    for (std::size_t i = 0; i < last; ++i) {
        edges[i] = simplex.points[i].at - tip;
        const double ii = glm::dot(edges[i], edges[i]);
        const double towards_i = -glm::dot(tip, edges[i]);
        if (towards_i > 0) offer(i, std::min(towards_i / ii, 1.0), i, 0);
        for (std::size_t j = 0; j < i; ++j) {
            const double jj = glm::dot(edges[j], edges[j]);
            const double ij = glm::dot(edges[i], edges[j]);
            const double towards_j = -glm::dot(tip, edges[j]);
            const double area = ii * jj - ij * ij;
            const double u = towards_i * jj - towards_j * ij;
            const double v = towards_j * ii - towards_i * ij;
            if (u > 0 && v > 0 && u + v < area && area > 1e-14 * ii * jj) offer(i, u / area, j, v / area);
        }
    }
    if (last == 3) {
        const double volume = glm::dot(edges[0], glm::cross(edges[1], edges[2]));
        const dvec3 shares = dvec3(glm::dot(tip, glm::cross(edges[1], edges[2])),
                                   glm::dot(tip, glm::cross(edges[2], edges[0])),
                                   glm::dot(tip, glm::cross(edges[0], edges[1]))) *
                             (volume < 0 ? 1.0 : -1.0);
        const double total = shares.x + shares.y + shares.z;
        if (shares.x > 0 && shares.y > 0 && shares.z > 0 && total < std::fabs(volume))
            return {dvec3(0), 0, {1, 1, 1, 1}};
    }
    best.weights[last] = 1 - (best.weights[0] + best.weights[1] + best.weights[2]);
    return best;
}

/// Drops the vertices without weight, and returns the point of a that the rest stand for.
Vec3 reduce(Simplex& simplex, const Nearest& nearest) {
    dvec3 on_a(0);
    std::size_t kept = 0;
    for (std::size_t i = 0; i < simplex.count; ++i) {
        if (nearest.weights[i] <= 0) continue;
        on_a += dvec3(simplex.points[i].on_a) * nearest.weights[i];
        simplex.points[kept++] = simplex.points[i];
    }
    simplex.count = kept;
    return Vec3(on_a);
}

}  // namespace

std::optional<Separation> separate(const Convex& a, const Convex& b, Vec3 guess, const Horizon& horizon) {
    const Difference difference{a, b, a.skin_m(), b.skin_m()};
    const float skins_m = difference.skin_a_m + difference.skin_b_m;
    const float radii_m = a.radius_m() + b.radius_m();
    guess = length_squared(guess) > 1e-20F ? glm::normalize(guess) : Vec3(0, 1, 0);
    Separation best{guess, -kWorldExtentM, {}};
    dvec3 normal(guess);
    double distance = 1e150;
    Simplex simplex;
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
        const DifferencePoint point = difference.farthest(-normal);
        const double gap = glm::dot(point.at, normal);
        if (horizon.excludes(Vec3(normal), static_cast<float>(gap) - radii_m - 1.5F * skins_m)) return {};
        if (gap >= best.gap_m) best = {Vec3(normal), static_cast<float>(gap), best.on_a_m};
        if (distance - gap < kConvergedM) break;

        simplex.points[simplex.count++] = point;
        const Nearest nearest = nearest_of(simplex);
        if (nearest.squared >= distance * distance) break;
        best.on_a_m = reduce(simplex, nearest);
        distance = std::sqrt(nearest.squared);
        if (distance < kConvergedM) {
            best = find_overlap(difference, simplex, guess);
            break;
        }
        normal = nearest.at / distance;
    }
    if (skins_m > 0) best.gap_m = glm::dot(b.support(-best.normal) - a.support(best.normal), best.normal);
    best.gap_m -= radii_m;
    if (best.on_a_m) *best.on_a_m += best.normal * (a.radius_m() + difference.skin_a_m);
    return horizon.excludes(best.normal, best.gap_m) ? std::nullopt : std::optional(best);
}

}  // namespace backstep::physics
