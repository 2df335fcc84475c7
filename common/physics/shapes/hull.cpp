// The second stage of building a hull: triangles merge into faces, and vertices that are no corners go.
#include "physics/shapes/hull.hpp"

#include <backstep/math.hpp>

#include <bitset>
#include <numeric>

#include "physics/shapes/hull_mesh.hpp"

namespace backstep::physics {
namespace {

using Triangle = HullMesh::Triangle;
using VertexSet = std::bitset<HullMesh::kMaxVertices>;

constexpr std::uint8_t kUnset = 0xFF;
constexpr double kLeastToleranceCells = 3;

/// Detail below this is taken for the rounding of numbers that someone typed or exported.
double tolerance_m(const HullMesh& mesh) {
    return std::max(std::min({0.001, 0.001 * mesh.extent_m, 0.005 * mesh.thickness_m}),
                    kLeastToleranceCells * mesh.cell_m);
}

/// The face that each triangle is part of.
struct Grouping {
    std::array<std::uint8_t, HullMesh::kMaxTriangles> face_of;
    std::uint8_t face_count = 0;
};

/// Each face grows from its largest triangle, whose plane is the most reliable. Measuring against that plane,
/// and not against the neighbour's, keeps a gentle curve from becoming one face.
Grouping group_triangles(const HullMesh& mesh, double tolerance_cells) {
    std::array<std::uint8_t, HullMesh::kMaxTriangles> order{};
    const std::span seeds(order.data(), mesh.triangle_count);
    std::iota(seeds.begin(), seeds.end(), std::uint8_t{0});
    std::sort(seeds.begin(), seeds.end(), [&](std::uint8_t a, std::uint8_t b) {
        return std::pair(-mesh.triangles[a].length, a) < std::pair(-mesh.triangles[b].length, b);
    });

    Grouping grouping;
    grouping.face_of.fill(kUnset);
    for (const std::uint8_t seed : seeds) {
        if (grouping.face_of[seed] != kUnset) continue;
        const Triangle& plane = mesh.triangles[seed];
        const auto in_plane = [&](std::uint8_t vertex) {
            return static_cast<double>(-plane.side(mesh.cells[vertex])) <= tolerance_cells * plane.length;
        };
        std::array<std::uint8_t, HullMesh::kMaxTriangles> pending{seed};
        grouping.face_of[seed] = grouping.face_count;
        for (std::size_t count = 1; count > 0;) {
            const auto corners = mesh.triangles[pending[--count]].corners;
            for (std::size_t i = 0; i < 3; ++i) {
                const std::uint8_t next = mesh.left_of[corners[(i + 1) % 3]][corners[i]];
                const Triangle& neighbour = mesh.triangles[next];
                if (grouping.face_of[next] != kUnset ||
                    !std::all_of(neighbour.corners.begin(), neighbour.corners.end(), in_plane) ||
                    glm::dot(glm::dvec3(neighbour.normal), glm::dvec3(plane.normal)) <= 0) {
                    continue;
                }
                grouping.face_of[next] = grouping.face_count;
                pending[count++] = next;
            }
        }
        ++grouping.face_count;
    }
    return grouping;
}

/// Calls `visit(from, to, left_face, right_face)` for each edge between two faces, once in each direction.
template <class Visit>
void for_each_border(const HullMesh& mesh, const Grouping& grouping, const Visit& visit) {
    for (std::size_t index = 0; index < mesh.triangle_count; ++index) {
        for (std::size_t i = 0; i < 3; ++i) {
            const std::uint8_t from = mesh.triangles[index].corners[i];
            const std::uint8_t to = mesh.triangles[index].corners[(i + 1) % 3];
            const std::uint8_t right = grouping.face_of[mesh.left_of[to][from]];
            if (right != grouping.face_of[index]) visit(from, to, grouping.face_of[index], right);
        }
    }
}

/// The vertices where three faces or more meet.
VertexSet true_corners(const HullMesh& mesh, const Grouping& grouping) {
    std::array<std::uint8_t, HullMesh::kMaxVertices> borders{};
    VertexSet corners;
    for_each_border(mesh, grouping, [&](std::uint8_t from, std::uint8_t, std::uint8_t, std::uint8_t) {
        corners[from] = ++borders[from] >= 3;
    });
    return corners;
}

/// One of each cluster of vertices, because an edge between two of them would have no reliable direction.
VertexSet distinct_vertices(const HullMesh& mesh) {
    const auto near_m = static_cast<float>(tolerance_m(mesh));
    VertexSet kept;
    for (std::size_t i = 0; i < mesh.vertex_count; ++i) {
        kept[i] = true;
        for (std::size_t j = 0; j < i; ++j) {
            if (kept[j] && length_squared(mesh.points_m[i] - mesh.points_m[j]) < near_m * near_m)
                kept[i] = false;
        }
    }
    return kept;
}

/// Whether the hull of these vertices alone leaves none of the others far outside. It may, because errors
/// that are small against two planes can be large along the line where they meet.
bool suffice(const HullMesh& mesh, const VertexSet& kept) {
    std::array<Vec3, HullMesh::kMaxVertices> kept_m{};
    std::size_t count = 0;
    for (std::size_t i = 0; i < mesh.vertex_count; ++i) {
        if (kept[i]) kept_m[count++] = mesh.points_m[i];
    }
    if (count == mesh.vertex_count) return true;
    HullMesh smaller;
    if (wrap_points({kept_m.data(), count}, HullMesh::kMaxVertices, smaller)) return false;
    const double allowed_m = tolerance_m(mesh);
    for (const Triangle& triangle : std::span(smaller.triangles.data(), smaller.triangle_count)) {
        const glm::dvec3 corner_m(smaller.points_m[triangle.corners[0]]);
        for (std::size_t i = 0; i < mesh.vertex_count; ++i) {
            const double height =
                glm::dot(glm::dvec3(mesh.points_m[i]) - corner_m, glm::dvec3(triangle.normal));
            if (!kept[i] && height > allowed_m * triangle.length) return false;
        }
    }
    return true;
}

/// Links a face's borders into the run of its corners. False unless they form one loop.
bool add_face(const HullMesh& mesh, const Grouping& grouping, std::span<const std::uint8_t> rank,
              Hull& hull) {
    const std::uint32_t index = hull.face_count++;
    HullFace& face = hull.faces[index];
    if (index > 0) {
        const HullFace& before = hull.faces[index - 1];
        face.first_corner = static_cast<std::uint16_t>(before.first_corner + before.corner_count);
    }
    std::array<std::uint8_t, kMaxHullVertices> next{};
    std::uint8_t first = kUnset;
    std::uint16_t borders = 0;
    for_each_border(mesh, grouping,
                    [&](std::uint8_t from, std::uint8_t to, std::uint8_t left, std::uint8_t right) {
                        if (left != index) return;
                        next[rank[from]] = rank[to];
                        first = std::min(first, rank[from]);
                        ++borders;
                        if (left < right) hull.edges[hull.edge_count++] = {rank[from], rank[to], left, right};
                    });
    std::uint8_t corner = first;
    do {
        hull.corners[face.first_corner + face.corner_count++] = corner;
        corner = next[corner];
    } while (corner != first && face.corner_count < borders);

    glm::dvec3 area(0);
    for (std::size_t i = 0; i < mesh.triangle_count; ++i) {
        if (grouping.face_of[i] == index) area += glm::dvec3(mesh.triangles[i].normal);
    }
    face.normal = Vec3(glm::normalize(area));
    for (std::size_t i = 0; i < hull.vertex_count; ++i) {
        face.offset_m = std::max(face.offset_m, glm::dot(face.normal, hull.vertices_m[i]));
    }
    return corner == first && face.corner_count == borders;
}

bool is_convex(const Hull& hull, const HullFace& face, float tolerance_m) {
    const std::span corners(hull.corners.data() + face.first_corner, face.corner_count);
    Vec3 from = hull.vertices_m[corners.back()];
    for (const std::uint8_t to : corners) {
        const Vec3 outwards = glm::normalize(glm::cross(hull.vertices_m[to] - from, face.normal));
        for (const std::uint8_t corner : corners) {
            if (!(glm::dot(hull.vertices_m[corner] - from, outwards) <= tolerance_m)) return false;
        }
        from = hull.vertices_m[to];
    }
    return true;
}

/// `sorted_m` holds the mesh's vertices. False if a face is not a convex polygon.
bool assemble(const HullMesh& mesh, const Grouping& grouping, std::span<const Vec3> sorted_m, Hull& hull) {
    hull = {};
    hull.id = static_cast<HullId>(hash_bytes(std::as_bytes(sorted_m)));
    hull.vertex_count = static_cast<std::uint32_t>(sorted_m.size());
    measure_solid(mesh, hull);
    hull.bounds = {sorted_m[0], sorted_m[0]};
    std::array<std::uint8_t, kMaxHullVertices> rank{};
    for (std::size_t i = 0; i < sorted_m.size(); ++i) {
        hull.points_m[i] = sorted_m[i];
        hull.vertices_m[i] = sorted_m[i] - hull.centroid_m;
        hull.bounds = hull.bounds.merged({sorted_m[i], sorted_m[i]});
        hull.outer_radius_m = std::max(hull.outer_radius_m, glm::length(hull.vertices_m[i]));
        rank[i] = static_cast<std::uint8_t>(
            std::lower_bound(sorted_m.begin(), sorted_m.end(), mesh.points_m[i], comes_before) -
            sorted_m.begin());
    }
    hull.inner_radius_m = hull.outer_radius_m;
    while (hull.face_count < grouping.face_count) {
        if (!add_face(mesh, grouping, rank, hull)) return false;
        const HullFace& face = hull.faces[hull.face_count - 1];
        if (!is_convex(hull, face, static_cast<float>(tolerance_m(mesh)))) return false;
        hull.inner_radius_m = std::min(hull.inner_radius_m, face.offset_m);
    }
    const std::span faces(hull.faces.data(), hull.face_count);
    hull.columns.assign({hull.vertices_m.data(), hull.vertex_count}, faces);
    hull.links.assign(faces, {hull.edges.data(), hull.edge_count}, hull.corners.data());
    return true;
}

}  // namespace

// Whenever a vertex is dropped, all starts again from those that are left. So the result depends on its own
// vertices alone, and a snapshot need hold nothing else.
std::optional<Problem> build_hull(std::span<const Vec3> points_m, Hull& out) {
    const StandardFloatMode float_mode;
    HullMesh mesh;
    std::array<Vec3, HullMesh::kMaxVertices> sorted_m{};
    const auto keep = [&](const VertexSet& kept) {
        std::size_t count = 0;
        for (std::size_t i = 0; i < mesh.vertex_count; ++i) {
            if (kept[i]) sorted_m[count++] = mesh.points_m[i];
        }
        std::sort(sorted_m.data(), sorted_m.data() + count, comes_before);
        const bool all = count == points_m.size();
        points_m = {sorted_m.data(), count};
        return all;
    };
    // A hull that is too fine is simplified by wrapping it with fewer vertices, the farthest out first.
    std::size_t most = HullMesh::kMaxVertices;
    while (true) {
        if (const auto problem = wrap_points(points_m, most, mesh)) return problem;
        if (!mesh.complete && most > kMaxHullVertices) {
            most = kMaxHullVertices;
            continue;
        }
        if (!keep(distinct_vertices(mesh))) continue;
        // On a shallow dome a merged face may come out concave; then less is merged, and at last only what is
        // exactly in one plane.
        for (double cells = tolerance_m(mesh) / mesh.cell_m;; cells = cells > 1 ? cells / 4 : 0) {
            const Grouping grouping = group_triangles(mesh, cells);
            const VertexSet corners = true_corners(mesh, grouping);
            if (cells > 0 && !suffice(mesh, corners)) continue;
            if (!keep(corners)) break;
            const bool too_many = points_m.size() > kMaxHullVertices;
            if (!too_many && assemble(mesh, grouping, points_m, out)) return {};
            if (!too_many && cells > 0) continue;
            if (points_m.size() == 4)
                return Problem{"points", "must not have detail this fine for their size"};
            most = std::min<std::size_t>(points_m.size() - 1, kMaxHullVertices);
            break;
        }
    }
}

}  // namespace backstep::physics
