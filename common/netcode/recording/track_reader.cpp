#include <backstep/archive.hpp>

#include "base/text.hpp"
#include "geometry/surface.hpp"
#include "netcode/recording/chunks.hpp"
#include "netcode/recording/track_codec.hpp"
#include "netcode/recording/track_fields.hpp"
#include "netcode/recording/varint.hpp"

namespace backstep::netcode {
namespace {

using namespace track;

void require(bool holds, const char* otherwise) {
    if (!holds) throw DecodeError(otherwise);
}

void take_changes(ByteView& bytes, std::span<std::int32_t> values) {
    for (std::int32_t& value : values) {
        const auto folded = static_cast<std::uint32_t>(take_number(bytes));
        const std::uint32_t change = folded >> 1 ^ (0U - (folded & 1));
        value = static_cast<std::int32_t>(static_cast<std::uint32_t>(value) + change);
    }
}

ByteView take_bytes(ByteView& bytes, std::uint64_t count, std::size_t most) {
    require(count <= most && count <= bytes.size(), "a list is too long");
    const ByteView taken = bytes.first(count);
    bytes = bytes.subspan(count);
    return taken;
}

std::uint32_t take_id(ByteView& bytes) {
    const std::uint64_t id = take_number(bytes);
    require(id <= UINT32_MAX, "a number is too large");
    return static_cast<std::uint32_t>(id);
}

Vec3 take_vector(ByteView& bytes) {
    std::array<float, 3> parts{};
    std::memcpy(parts.data(), take_bytes(bytes, sizeof parts, sizeof parts).data(), sizeof parts);
    return {parts[0], parts[1], parts[2]};
}

void take_ticks(ByteView& bytes, TrackSample& sample) {
    const std::uint64_t ticks = take_number(bytes);
    require(ticks <= kMaxBlockTicks, "two samples are too far apart");
    sample.tick += static_cast<Tick>(ticks);
}

void take_data(ByteView& bytes, Bytes& data) {
    const std::uint64_t size = take_number(bytes);
    const ByteView changes = take_bytes(bytes, size, SceneView::kMaxDataBytes);
    data.resize(changes.size());
    for (std::size_t i = 0; i < data.size(); ++i) data[i] ^= changes[i];
}

void take_zones(ByteView& bytes, std::vector<ZoneView>& zones) {
    const std::uint64_t count = take_number(bytes);
    require(count <= SceneView::kMaxZones, "a list is too long");
    zones.resize(count);
    for (ZoneView& zone : zones) {
        zone = {take_vector(bytes), take_vector(bytes), take_id(bytes), take_byte(bytes)};
        require(is_recordable(zone), "a zone is out of range");
    }
}

AssetRef take_asset(ByteView& bytes) {
    static_assert(kAssetMesh > SceneView::kMaxMeshTriangles);
    AssetId id;
    Reader{take_bytes(bytes, sizeof id, sizeof id)}(id);
    AssetRef asset = Asset::find(id);
    if (asset != nullptr) geometry::surface_of(*asset);  // which checks it
    return asset;
}

void take_meshes(ByteView& bytes, std::vector<MeshView>& meshes) {
    std::vector<MeshView> before = std::exchange(meshes, {});
    const std::uint64_t count = take_number(bytes);
    require(count <= SceneView::kMaxBodies, "a list is too long");
    while (meshes.size() < count) {
        MeshView mesh{take_id(bytes)};
        require(meshes.empty() || meshes.back().id < mesh.id, "ids are out of order");
        const std::uint64_t triangles = take_number(bytes);
        if (triangles == kAssetMesh) {
            mesh.asset = take_asset(bytes);
        } else if (triangles > 0) {
            require(triangles <= SceneView::kMaxMeshTriangles, "a list is too long");
            while (mesh.corners_m.size() < 3 * triangles) mesh.corners_m.push_back(take_vector(bytes));
            require(is_recordable(mesh), "a mesh is out of range");
        } else if (const auto known = std::ranges::lower_bound(before, mesh.id, {}, &MeshView::id);
                   known != before.end() && known->id == mesh.id) {
            std::swap(mesh, *known);
        }
        meshes.push_back(std::move(mesh));
    }
}

void take_look(ByteView& bytes, TrackBody& body) {
    BodyView& look = body.look;
    look.shape = static_cast<ShapeKind>(take_byte(bytes));
    look.style = static_cast<BodyStyle>(take_byte(bytes));
    look.finish = static_cast<BodyFinish>(take_byte(bytes));
    look.player = take_byte(bytes);
    look.tag = take_byte(bytes);
    const std::uint8_t flags = take_byte(bytes);
    if (look.player == 255 && (flags & kLookWithSlot255) == 0) look.player = kNoSlot;
    look.dynamic = (flags & kDynamicLook) != 0;
    look.size_m = take_vector(bytes);
    look.origin_m = (flags & kLookWithOrigin) != 0 ? take_vector(bytes) : Vec3(0);
    look.mesh = take_id(bytes);
    look.colour = take_id(bytes);
    require(is_recordable(look), "a body is out of range");
    const std::uint64_t size = take_number(bytes);
    const ByteView name = take_bytes(bytes, size, kMaxRecordedTextBytes);
    body.name = clean_text({reinterpret_cast<const char*>(name.data()), name.size()});
}

/// Reads the list of bodies that changed. `id_at(place)` gives the id of the body at a place, counted from
/// zero. `describe(place, flags, body)` may give the body a look, and says whether it did.
template <class IdAt, class Describe>
void take_bodies(ByteView& bytes, std::vector<TrackBody>& bodies, const IdAt& id_at,
                 const Describe& describe) {
    std::vector<TrackBody> added;
    std::vector<std::uint32_t> gone;
    std::uint64_t passed = 0;
    while (const std::uint64_t stride = take_number(bytes)) {
        require(stride <= std::uint64_t{1} << 32, "a pose belongs to no body");
        passed += stride;
        const std::uint32_t id = id_at(passed - 1);
        const std::uint8_t flags = take_byte(bytes);
        if (flags == 0) {
            gone.push_back(id);
            continue;
        }
        const auto place = std::ranges::lower_bound(bodies, id, {}, &TrackBody::id);
        const bool known = place != bodies.end() && place->id() == id;
        TrackBody fresh{{.id = id}};
        TrackBody& body = known ? *place : fresh;
        const bool described = describe(passed - 1, flags, body);
        body.pose.asleep = (flags & kAsleep) != 0;
        body.pose.jumped = (flags & kJumped) != 0;
        take_changes(bytes, body.pose.parts);
        if (!known && described && bodies.size() + added.size() < SceneView::kMaxBodies)
            added.push_back(std::move(fresh));
    }
    if (!gone.empty())
        std::erase_if(bodies,
                      [&](const TrackBody& body) { return std::ranges::binary_search(gone, body.id()); });
    const auto middle = bodies.insert(bodies.end(), std::make_move_iterator(added.begin()),
                                      std::make_move_iterator(added.end()));
    std::inplace_merge(bodies.begin(), middle, bodies.end(),
                       [](const TrackBody& a, const TrackBody& b) { return a.id() < b.id(); });
}

}  // namespace

void TrackPose::apply_to(BodyView& body) const {
    const auto metres = [&](std::size_t i) { return static_cast<float>(parts[i] / kStepsPerMetre); };
    const auto part = [&](std::size_t i) { return static_cast<float>(parts[i]); };
    body.asleep = asleep;
    body.position_m = {metres(0), metres(1), metres(2)};
    body.orientation = glm::normalize(Quat(part(6), part(3), part(4), part(5)));
}

void read_sample(ByteView& bytes, TrackSample& sample) {
    take_ticks(bytes, sample);
    const std::uint8_t parts = take_byte(bytes);
    if ((parts & kData) != 0) take_data(bytes, sample.data);
    if ((parts & kZones) != 0) take_zones(bytes, sample.zones);
    if ((parts & kMeshes) != 0) take_meshes(bytes, sample.meshes);
    const auto id_at = [](std::uint64_t place) {
        require(place <= UINT32_MAX, "a pose belongs to no body");
        return static_cast<std::uint32_t>(place);
    };
    take_bodies(bytes, sample.bodies, id_at,
                [&](std::uint64_t /*place*/, std::uint8_t flags, TrackBody& body) {
                    if ((flags & kDescribed) != 0) take_look(bytes, body);
                    return (flags & kDescribed) != 0;
                });
}

void read_format1_sample(ByteView& bytes, const TrackSample& cast, TrackSample& sample) {
    take_ticks(bytes, sample);
    std::array<std::int32_t, 8> scoreboard{};
    if (sample.data.empty()) {
        sample.data.resize(sizeof scoreboard);
        sample.meshes = cast.meshes;
        sample.zones = cast.zones;
    }
    std::memcpy(scoreboard.data(), sample.data.data(), sizeof scoreboard);
    take_changes(bytes, scoreboard);
    std::memcpy(sample.data.data(), scoreboard.data(), sizeof scoreboard);

    const auto id_at = [&](std::uint64_t place) {
        require(place < cast.bodies.size(), "a pose belongs to no body");
        return cast.bodies[place].id();
    };
    take_bodies(bytes, sample.bodies, id_at, [&](std::uint64_t place, std::uint8_t flags, TrackBody& body) {
        body.look = cast.bodies[place].look;
        body.look.tag = static_cast<std::uint8_t>(flags >> kFormat1TeamShift);
        body.name = cast.bodies[place].name;
        return true;
    });
}

}  // namespace backstep::netcode
