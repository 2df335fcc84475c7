// What a compound looks like.
#include "physics/collision/polyhedron.hpp"
#include "physics/shapes/compound.hpp"

namespace backstep::physics {
namespace {

constexpr std::uint32_t kSegments = 24;

class Painter {
public:
    MeshDef mesh;

    void add(const Shape& shape, const Pose& pose) {
        pose_ = pose;
        if (shape.is_polyhedron()) return add_faces(PlacedPolyhedron(shape));
        const float radius_m = shape.size_m.x;
        const float half_m = shape.kind == ShapeKind::sphere ? 0 : shape.size_m.y;
        std::vector<Ring> rings;
        for (const float side : {-1.0F, 1.0F}) {
            const auto first = static_cast<std::ptrdiff_t>(rings.size());
            if (shape.kind == ShapeKind::cylinder) {
                const Vec2 rim_m(radius_m, side * half_m);
                rings.insert(rings.end(), {{rim_m, {1, 0}}, {rim_m, {0, side}}, {{0, rim_m.y}, {0, side}}});
            }
            for (std::uint32_t i = 0; shape.kind != ShapeKind::cylinder && i <= kSegments / 4; ++i) {
                const Vec2 normal = round_step(i) * Vec2(1, side);
                rings.push_back({normal * radius_m + Vec2(0, side * half_m), normal});
            }
            if (side < 0) std::reverse(rings.begin() + first, rings.end());
        }
        add_turned(rings);
    }

private:
    /// A point of a profile, by its distance from the y axis and its height.
    struct Ring {
        Vec2 at_m;
        Vec2 normal;
    };

    static Vec2 round_step(std::uint32_t step) {
        const SinCos turn = sin_cos(2 * kPi * static_cast<float>(step % kSegments) / kSegments);
        return {turn.cos, turn.sin};
    }

    std::uint32_t add_vertex(Vec3 at_m, Vec3 normal) {
        mesh.positions_m.push_back(pose_.to_parent(at_m));
        mesh.normals.push_back(pose_.orientation * normal);
        return static_cast<std::uint32_t>(mesh.normals.size() - 1);
    }

    void add_faces(const Polyhedron& solid) {
        for (const HullFace& face : solid.faces) {
            const auto first = static_cast<std::uint32_t>(mesh.normals.size());
            for (const std::uint8_t corner : solid.corners_of(face)) {
                const std::uint32_t added = add_vertex(solid.vertices[corner], face.normal);
                if (added >= first + 2) mesh.triangles.push_back({first, added - 1, added});
            }
        }
    }

    void add_turned(std::span<const Ring> rings) {
        for (const Ring& ring : rings) {
            for (std::uint32_t step = 0; step <= kSegments; ++step) {
                const Vec2 turn = round_step(step);
                const auto turned = [&](Vec2 v) { return Vec3(v.x * turn.y, v.y, v.x * turn.x); };
                const std::uint32_t here = add_vertex(turned(ring.at_m), turned(ring.normal));
                if (step == 0 || &ring == rings.data()) continue;
                const std::uint32_t below = here - kSegments - 1;
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{below - 1, below, here}, {below - 1, here, here - 1}});
            }
        }
    }

    Pose pose_;
};

}  // namespace

AssetRef mesh_of(const Compound& compound) {
    const StandardFloatMode float_mode;
    Painter painter;
    for (const Part& part : compound.parts)
        painter.add(part.shape, {compound.centroid_m + part.pose.position_m, part.pose.orientation});
    AssetRef mesh;
    return build_mesh(painter.mesh, mesh) ? nullptr : mesh;
}

}  // namespace backstep::physics
