// The expanding polytope algorithm (van den Bergen, "Proximity Queries and Penetration Depth Computation on
// 3D Game Objects"). On a curved shape it only converges, so the answer is the best direction that it tried.
#include "physics/convex/difference.hpp"

namespace backstep::physics {
namespace {

using glm::dvec3;

constexpr std::size_t kMaxPoints = 40;
constexpr std::size_t kMaxFaces = 2 * kMaxPoints;

/// Adds points until it is a tetrahedron. False if the difference itself is flat.
bool inflate(const Difference& difference, Simplex& simplex) {
    while (simplex.count < 4) {
        const dvec3 first = simplex.points[0].at;
        dvec3 direction(1, 0, 0);
        if (simplex.count > 1) {
            const dvec3 line = simplex.points[1].at - first;
            direction = simplex.count == 2 ? dvec3(perpendicular(Vec3(glm::normalize(line))))
                                           : glm::normalize(glm::cross(line, simplex.points[2].at - first));
        }
        DifferencePoint point = difference.farthest(direction);
        if (!(glm::dot(point.at - first, direction) > kConvergedM)) point = difference.farthest(-direction);
        if (!(std::fabs(glm::dot(point.at - first, direction)) > kConvergedM)) return false;
        simplex.points[simplex.count++] = point;
    }
    return true;
}

class Polytope {
public:
    struct Face {
        std::array<std::uint8_t, 3> corners;  ///< Anticlockwise from outside.
        dvec3 normal;
        double offset;
    };

    explicit Polytope(const Simplex& tetrahedron) {
        std::ranges::copy(tetrahedron.points, points_.begin());
        const dvec3 first = points_[0].at;
        if (glm::dot(glm::cross(points_[1].at - first, points_[2].at - first), points_[3].at - first) > 0)
            std::swap(points_[1], points_[2]);
        sound_ = add_face(0, 1, 2) && add_face(0, 3, 1) && add_face(1, 3, 2) && add_face(2, 3, 0);
    }

    /// False once it is full, or rounding has spoilt it.
    [[nodiscard]] bool sound() const { return sound_; }
    [[nodiscard]] Face nearest_face() const {
        return std::ranges::min(std::span(faces_.data(), face_count_), {}, &Face::offset);
    }

    /// The point of a that stands for the face's point nearest to the origin.
    [[nodiscard]] Vec3 on_a(const Face& face) const {
        dvec3 sum(0);
        double total = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            const dvec3 across =
                glm::cross(points_[face.corners[(i + 1) % 3]].at, points_[face.corners[(i + 2) % 3]].at);
            const double weight = std::max(glm::dot(across, face.normal), 1e-30);
            sum += dvec3(points_[face.corners[i]].on_a) * weight;
            total += weight;
        }
        return Vec3(sum / total);
    }

    /// Replaces the faces that the point sees with a cone from their rim.
    void add(const DifferencePoint& point) {
        using Edge = std::array<std::uint8_t, 2>;
        std::array<Edge, 3 * kMaxFaces> rim;
        Edge* end = rim.data();
        for (std::size_t index = face_count_; index-- > 0;) {
            const Face& face = faces_[index];
            if (glm::dot(face.normal, point.at) - face.offset <= 1e-10) continue;
            for (std::size_t i = 0; i < 3; ++i) {
                const Edge edge{face.corners[i], face.corners[(i + 1) % 3]};
                Edge* twin = std::find_if(rim.data(), end, [&](const Edge& other) {
                    return other[0] == edge[1] && other[1] == edge[0];
                });
                if (twin == end) {
                    *end++ = edge;
                } else {
                    *twin = *--end;
                }
            }
            faces_[index] = faces_[--face_count_];
        }
        const auto apex = static_cast<std::uint8_t>(point_count_++);
        points_[apex] = point;
        sound_ =
            point_count_ < kMaxPoints && end != rim.data() &&
            std::all_of(rim.data(), end, [&](const Edge& edge) { return add_face(edge[0], edge[1], apex); });
    }

private:
    bool add_face(std::uint8_t a, std::uint8_t b, std::uint8_t c) {
        const dvec3 across = glm::cross(points_[b].at - points_[a].at, points_[c].at - points_[a].at);
        const double length = glm::length(across);
        if (face_count_ == kMaxFaces || !(length > 1e-20)) return false;
        const dvec3 normal = across * (1 / length);
        faces_[face_count_++] = {{a, b, c}, normal, glm::dot(normal, points_[a].at)};
        return true;
    }

    std::array<DifferencePoint, kMaxPoints> points_;
    std::array<Face, kMaxFaces> faces_;
    std::size_t point_count_ = 4;
    std::size_t face_count_ = 0;
    bool sound_ = false;
};

}  // namespace

Separation find_overlap(const Difference& difference, Simplex simplex, Vec3 guess) {
    const auto along = [](const dvec3& outwards, const DifferencePoint& point) {
        return Separation{-Vec3(outwards), static_cast<float>(-glm::dot(point.at, outwards)), point.on_a};
    };
    if (!inflate(difference, simplex)) return {guess, 0, simplex.points[0].on_a};
    Separation best = along(-dvec3(guess), difference.farthest(-dvec3(guess)));
    for (Polytope polytope(simplex); polytope.sound();) {
        const Polytope::Face face = polytope.nearest_face();
        const DifferencePoint point = difference.farthest(face.normal);
        if (const Separation here = along(face.normal, point); here.gap_m > best.gap_m) best = here;
        best.on_a_m = polytope.on_a(face);
        if (-best.gap_m - face.offset < kConvergedM + 1e-3 * face.offset) break;
        polytope.add(point);
    }
    return best;
}

}  // namespace backstep::physics
