// Starts from a tetrahedron and adds the point farthest outside until none is left, as Quickhull does
// (Barber, Dobkin and Huhdanpaa).
#include "physics/shapes/hull_mesh.hpp"

#include <utility>
#include <vector>

#include "base/assert.hpp"

namespace backstep::physics {
namespace {

using Cell = HullMesh::Cell;
using Triangle = HullMesh::Triangle;

/// Six times the volume of a tetrahedron in a cube this wide fits in 63 bits.
constexpr double kCellsAcross = 1 << 20;
/// A point less far outside than this may only have been rounded there.
constexpr double kNoiseCells = 2;
constexpr double kThinnestCells = 64;

constexpr Problem kFlat{"points", "must enclose a volume, but lie in one plane or all but so"};

Cell cross(const Cell& a, const Cell& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

double length_of(const Cell& cell) {
    return glm::length(glm::dvec3(cell));
}

class Wrapper {
public:
    Wrapper(std::span<const Vec3> points_m, Vec3 origin_m, HullMesh& mesh)
        : points_m_(points_m), origin_m_(origin_m), cells_per_m_(1 / mesh.cell_m), mesh_(mesh) {}

    /// False if the points are flat.
    bool start() {
        mesh_.vertex_count = mesh_.triangle_count = 0;
        const auto& cells = mesh_.cells;
        add_vertex(best([](const Cell&) { return 0.0; }).point_m);
        add_vertex(best([&](const Cell& cell) { return length_of(cell - cells[0]); }).point_m);
        const Cell line = cells[1] - cells[0];
        add_vertex(best([&](const Cell& cell) { return length_of(cross(line, cell - cells[0])); }).point_m);
        const Triangle base = triangle(0, 1, 2);
        if (base.length == 0) return false;
        const Choice apex =
            best([&](const Cell& cell) { return std::fabs(static_cast<double>(base.side(cell))); });
        mesh_.thickness_m = apex.score / base.length * mesh_.cell_m;
        if (mesh_.thickness_m < std::max(0.999 * kMinSizeM, kThinnestCells * mesh_.cell_m)) return false;

        // The base and its reverse are a closed surface, of which the apex sees one side.
        add_triangle(base);
        add_triangle(triangle(0, 2, 1));
        extend_to(apex.point_m);
        return true;
    }

    /// Stops at `most` vertices, and then returns false if points are still outside.
    bool finish(std::size_t most) {
        std::vector<Outside> outside;
        outside.reserve(points_m_.size());
        for (const Vec3 point_m : points_m_) outside.push_back(measured(point_m));
        while (true) {
            std::erase_if(outside, [](const Outside& point) { return point.height <= kNoiseCells; });
            if (outside.empty() || mesh_.vertex_count == most) return outside.empty();
            const Vec3 apex_m =
                std::ranges::max(outside, [](const Outside& a, const Outside& b) {
                    return a.height != b.height ? a.height < b.height : comes_before(b.point_m, a.point_m);
                }).point_m;
            const Cell apex = snap(apex_m);
            for (Outside& point : outside) {
                if (mesh_.triangles[mesh_.left_of[point.from][point.to]].side(apex) > 0) point.height = -1;
            }
            extend_to(apex_m);
            for (Outside& point : outside) {
                if (point.height < 0) point = measured(point.point_m);
            }
        }
    }

private:
    struct Choice {
        Vec3 point_m;
        double score;
    };

    /// A point, and an edge of the triangle that it was highest above. It is measured again when that goes.
    struct Outside {
        Vec3 point_m;
        std::uint8_t from = 0;
        std::uint8_t to = 0;
        double height = 0;
    };

    [[nodiscard]] Cell snap(Vec3 point_m) const {
        return Cell((glm::dvec3(point_m) - origin_m_) * cells_per_m_ + 0.5);
    }

    /// Of points that tie, the first in sorted order is a corner of the face or edge that they lie on.
    template <class Score>
    [[nodiscard]] Choice best(const Score& score_of) const {
        Choice choice{points_m_[0], -1};
        for (const Vec3 point_m : points_m_) {
            const double score = score_of(snap(point_m));
            if (score > choice.score || (score == choice.score && comes_before(point_m, choice.point_m))) {
                choice = {point_m, score};
            }
        }
        return choice;
    }

    [[nodiscard]] Outside measured(Vec3 point_m) const {
        const Cell cell = snap(point_m);
        Outside point{point_m};
        for (const Triangle& face : std::span(mesh_.triangles.data(), mesh_.triangle_count)) {
            const std::int64_t side = face.side(cell);
            if (side <= 0 || static_cast<double>(side) / face.length <= point.height) continue;
            point = {point_m, face.corners[0], face.corners[1], static_cast<double>(side) / face.length};
        }
        return point;
    }

    std::uint8_t add_vertex(Vec3 point_m) {
        mesh_.points_m[mesh_.vertex_count] = point_m + 0.0F;  // minus zero becomes zero
        mesh_.cells[mesh_.vertex_count] = snap(point_m);
        return static_cast<std::uint8_t>(mesh_.vertex_count++);
    }

    [[nodiscard]] Triangle triangle(std::uint8_t a, std::uint8_t b, std::uint8_t c) const {
        const Cell normal = cross(mesh_.cells[b] - mesh_.cells[a], mesh_.cells[c] - mesh_.cells[a]);
        Triangle made{{a, b, c}, normal, 0, length_of(normal)};
        made.offset = made.side(mesh_.cells[a]);
        return made;
    }

    void add_triangle(const Triangle& added) {
        BACKSTEP_ASSERT(mesh_.triangle_count < HullMesh::kMaxTriangles);
        for (std::size_t i = 0; i < 3; ++i) {
            mesh_.left_of[added.corners[i]][added.corners[(i + 1) % 3]] =
                static_cast<std::uint8_t>(mesh_.triangle_count);
        }
        mesh_.triangles[mesh_.triangle_count++] = added;
    }

    /// Replaces the triangles that the point sees with a cone from their horizon.
    void extend_to(Vec3 point_m) {
        const std::uint8_t apex = add_vertex(point_m);
        const auto seen = [&](std::size_t index) {
            return mesh_.triangles[index].side(mesh_.cells[apex]) > 0;
        };
        std::array<std::array<std::uint8_t, 2>, HullMesh::kMaxVertices> horizon{};
        std::size_t horizon_size = 0;
        for (std::size_t index = 0; index < mesh_.triangle_count; ++index) {
            if (!seen(index)) continue;
            for (std::size_t i = 0; i < 3; ++i) {
                const std::uint8_t from = mesh_.triangles[index].corners[i];
                const std::uint8_t to = mesh_.triangles[index].corners[(i + 1) % 3];
                if (!seen(mesh_.left_of[to][from])) horizon[horizon_size++] = {from, to};
            }
        }
        const std::size_t count = std::exchange(mesh_.triangle_count, 0);
        for (std::size_t index = 0; index < count; ++index) {
            if (!seen(index)) add_triangle(mesh_.triangles[index]);
        }
        for (std::size_t i = 0; i < horizon_size; ++i)
            add_triangle(triangle(horizon[i][0], horizon[i][1], apex));
    }

    std::span<const Vec3> points_m_;
    glm::dvec3 origin_m_;
    double cells_per_m_;
    HullMesh& mesh_;
};

}  // namespace

std::optional<Problem> wrap_points(std::span<const Vec3> points_m, std::size_t most, HullMesh& mesh) {
    if (points_m.size() < 4) return Problem{"points", "must be at least 4 points"};
    Aabb bounds{points_m[0], points_m[0]};
    for (const Vec3 point_m : points_m) {
        if (!within(point_m, -kMaxSizeM, kMaxSizeM)) {
            return Problem{"points", "must be from -10000 to 10000 on each axis"};
        }
        bounds = bounds.merged({point_m, point_m});
    }
    const glm::dvec3 size_m = glm::dvec3(bounds.high) - glm::dvec3(bounds.low);
    mesh.extent_m = std::max({size_m.x, size_m.y, size_m.z});
    if (mesh.extent_m < 1.999 * kMinSizeM) return Problem{"points", "must span at least 0.002 m"};
    // Far from the origin the points themselves are coarse, and a finer grid would take that for shape.
    const Vec3 farthest_m = highest(absolute(bounds.low), absolute(bounds.high));
    mesh.cell_m = std::max(mesh.extent_m / kCellsAcross, 0x1p-23 * farthest_m[largest_axis(farthest_m)]);

    Wrapper wrapper(points_m, bounds.low, mesh);
    if (!wrapper.start()) return kFlat;
    mesh.complete = wrapper.finish(most);
    return {};
}

}  // namespace backstep::physics
