// What one tick looks like, as plain values that can cross to another thread. The renderer, smoothing, traces
// and recordings all read this one description. Bodies and meshes may come and go from tick to tick.
#pragma once

#include <backstep/asset.hpp>
#include <backstep/input.hpp>
#include <backstep/math.hpp>
#include <backstep/shape_kind.hpp>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace backstep {

/// How a body is drawn, and how the camera and smoothing treat it. Recordings hold these numbers.
enum class BodyStyle : std::uint8_t {
    scenery,     ///< It never moves, and the camera stays in front of it.
    prop,        ///< It turns to glass when it hides the player, unless it is a player's.
    ball,        ///< With a football's pattern, and a trail.
    avatar,      ///< With its player's name above it. The camera follows one's own.
    projectile,  ///< It glows, has a trail, and does not blink when a rollback delays its shot.
    count
};

enum class BodyFinish : std::uint8_t { opaque, transparent, invisible, count };

struct BodyView {
    std::uint32_t id = 0;
    ShapeKind shape = ShapeKind::box;
    BodyStyle style = BodyStyle::prop;
    BodyFinish finish = BodyFinish::opaque;
    PlayerSlot player = kNoSlot;  ///< Whose it is.
    std::uint8_t tag = 0;         ///< The game's own number.
    bool dynamic = true;          ///< Traces list only such bodies.
    bool asleep = false;
    /// A box's half extents; a sphere's radius three times; a capsule's or a cylinder's (radius, half height,
    /// radius).
    Vec3 size_m{};
    std::uint32_t mesh = 0;           ///< For any other shape: the id of its MeshView.
    std::uint32_t colour = 0xC8934F;  ///< 0xRRGGBB in sRGB.
    Vec3 position_m{};
    Quat orientation = kNoRotation;
    Vec3 velocity{};
    Vec3 angular_velocity{};
    /// The point whose position traces give, in the shape's frame: a character's feet.
    Vec3 origin_m{};

    bool operator==(const BodyView&) const = default;
};

/// A surface in its body's frame. One id must always mean the same one.
struct MeshView {
    std::uint32_t id = 0;
    std::vector<Vec3> corners_m{};  ///< Of a hull: three for each triangle, anticlockwise from outside.
    AssetRef asset{};               ///< Of a composite shape: from build_mesh or build_height_field.

    bool operator==(const MeshView&) const = default;
};

/// A box that has no body. It is drawn as a net, and the camera stays out of it.
struct ZoneView {
    Vec3 centre_m{};
    Vec3 half_extents_m{};
    std::uint32_t colour = 0xC8CDD6;
    std::uint8_t tag = 0;  ///< The game's own number.

    bool operator==(const ZoneView&) const = default;
};

struct SceneView {
    /// A recording leaves out whatever is past one of these, or is over 1,000 km across.
    static constexpr std::size_t kMaxBodies = std::size_t{1} << 20;
    static constexpr std::size_t kMaxMeshTriangles = 1024;  ///< In `corners_m`.
    static constexpr std::size_t kMaxZones = 256;
    static constexpr std::size_t kMaxDataBytes = 65536;

    std::vector<BodyView> bodies{};  ///< By rising id, as are the meshes.
    std::vector<MeshView> meshes{};
    std::vector<ZoneView> zones{};
    std::vector<std::byte> data{};  ///< The game's own, such as the score for its HUD.

    /// Null if there is none.
    [[nodiscard]] const BodyView* find(std::uint32_t id) const {
        const auto body = std::ranges::lower_bound(bodies, id, {}, &BodyView::id);
        return body != bodies.end() && body->id == id ? &*body : nullptr;
    }
    [[nodiscard]] BodyView* find(std::uint32_t id) {
        return const_cast<BodyView*>(std::as_const(*this).find(id));
    }
    /// The first of that style; with `player`, the first that is also that player's. Null if there is none.
    [[nodiscard]] const BodyView* find(BodyStyle style) const {
        const auto body = std::ranges::find(bodies, style, &BodyView::style);
        return body != bodies.end() ? &*body : nullptr;
    }
    [[nodiscard]] const BodyView* find(BodyStyle style, PlayerSlot player) const {
        const auto body = std::ranges::find_if(
            bodies, [&](const BodyView& other) { return other.style == style && other.player == player; });
        return body != bodies.end() && player != kNoSlot ? &*body : nullptr;
    }
    /// Adds the body, or replaces the one that has its id.
    BodyView& put(const BodyView& body) {
        const auto place = std::ranges::lower_bound(bodies, body.id, {}, &BodyView::id);
        return place != bodies.end() && place->id == body.id ? *place = body : *bodies.insert(place, body);
    }
    /// Null if the body's mesh is missing.
    [[nodiscard]] const MeshView* mesh_of(const BodyView& body) const {
        const auto mesh = std::ranges::lower_bound(meshes, body.mesh, {}, &MeshView::id);
        return mesh != meshes.end() && mesh->id == body.mesh ? &*mesh : nullptr;
    }
    /// Empty if it is.
    [[nodiscard]] std::span<const Vec3> corners_of(const BodyView& body) const {
        const MeshView* mesh = mesh_of(body);
        return mesh != nullptr ? std::span(mesh->corners_m) : std::span<const Vec3>();
    }

    /// For a struct of numbers without padding.
    template <class T>
    void set_data(const T& value) {
        static_assert(std::is_trivially_copyable_v<T>);
        data.resize(sizeof value);
        std::memcpy(data.data(), &value, sizeof value);
    }
    /// Members that `data` is too short for keep their defaults, so add new ones at the end. In a replay the
    /// bytes come from a file, and may be any.
    template <class T>
    [[nodiscard]] T data_as() const {
        static_assert(std::is_trivially_copyable_v<T>);
        T value{};
        if (!data.empty())
            std::memcpy(static_cast<void*>(&value), data.data(), std::min(sizeof value, data.size()));
        return value;
    }

    bool operator==(const SceneView&) const = default;
};

}  // namespace backstep
