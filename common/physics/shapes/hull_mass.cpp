#include "physics/shapes/hull_mesh.hpp"
#include "physics/shapes/spread.hpp"

namespace backstep::physics {

using glm::dmat3;
using glm::dvec3;

// Sums the tetrahedra between one vertex and each triangle. Over a tetrahedron with a corner at the origin,
// the mean of x x' is (a a' + b b' + c c' + s s') / 20, where s = a + b + c.
void measure_solid(const HullMesh& mesh, Hull& hull) {
    const dvec3 origin(mesh.points_m[0]);
    double volume = 0;
    dvec3 first_moment(0);
    dmat3 second_moment(0);
    for (const HullMesh::Triangle& triangle : std::span(mesh.triangles.data(), mesh.triangle_count)) {
        const dvec3 a = dvec3(mesh.points_m[triangle.corners[0]]) - origin;
        const dvec3 b = dvec3(mesh.points_m[triangle.corners[1]]) - origin;
        const dvec3 c = dvec3(mesh.points_m[triangle.corners[2]]) - origin;
        const dvec3 sum = a + b + c;
        const double part = glm::dot(a, glm::cross(b, c)) / 6;
        volume += part;
        first_moment += sum * (part / 4);
        second_moment +=
            (outer_square(a) + outer_square(b) + outer_square(c) + outer_square(sum)) * (part / 20);
    }
    const dvec3 centroid = first_moment / volume;
    hull.volume_m3 = static_cast<float>(volume);
    hull.centroid_m = Vec3(origin + centroid);
    set_inertia(second_moment / volume - outer_square(centroid), hull);
}

}  // namespace backstep::physics
