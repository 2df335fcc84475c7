// The shapes that the physics collides and a scene view draws.
#pragma once

#include <cstdint>

namespace backstep {

/// Snapshots and recordings hold these numbers, so a new kind goes last.
enum class ShapeKind : std::uint8_t {
    box,
    sphere,
    capsule,
    hull,
    cylinder,
    compound,
    mesh,
    height_field,
    count
};

/// Whether it is made of parts or triangles, which are an asset.
constexpr bool is_composite(ShapeKind kind) {
    return kind >= ShapeKind::compound;
}
/// Whether it is made of triangles, and so has no inside.
constexpr bool is_surface(ShapeKind kind) {
    return kind >= ShapeKind::mesh;
}

}  // namespace backstep
