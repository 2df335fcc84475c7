#include "netcode/recording/head_codec.hpp"

#include <backstep/archive.hpp>

#include "netcode/protocol/text.hpp"

namespace backstep::netcode {
namespace {

// Files hold these as numbers, so a new kind goes at the end.
template <class... Enum>
constexpr bool count_from_zero(Enum... values) {
    int next = 0;
    return ((static_cast<int>(values) == next++) && ...);
}
using Event = RecordedEvent::Kind;
static_assert(count_from_zero(ShapeKind::box, ShapeKind::sphere, ShapeKind::capsule, ShapeKind::hull));
static_assert(count_from_zero(BodyFinish::opaque, BodyFinish::transparent, BodyFinish::invisible));
static_assert(count_from_zero(BodyStyle::scenery, BodyStyle::prop, BodyStyle::ball, BodyStyle::avatar,
                              BodyStyle::projectile));
static_assert(count_from_zero(Event::entered, Event::left, Event::desynced, Event::repaired, Event::ended,
                              Event::differed));
static_assert(kMinTickRate <= 15 && kMaxTickRate >= 240 && kMaxHeldBytes >= 14 && kMaxPlayers == 256,
              "Recordings of formats 1 and 2 must still open");

Vec3 take_vector(Reader& reader) {
    Vec3 value{};
    reader(value.x, value.y, value.z);
    return value;
}

template <class Enum>
Enum take_enum(Reader& reader) {
    std::uint8_t value = 0;
    reader(value);
    Reader::require(value < static_cast<std::uint8_t>(Enum::count), "a kind is unknown");
    return static_cast<Enum>(value);
}

PlayerSlot take_slot(Reader& reader, std::uint32_t format) {
    PlayerSlot slot = 0;
    if (format == 1) {
        std::uint8_t narrow = 0;
        reader(narrow);
        slot = narrow == 0xFF ? kNoSlot : narrow;
    } else {
        reader(slot);
    }
    Reader::require(slot < kMaxPlayers || slot == kNoSlot, "a player's slot is out of range");
    return slot;
}

void put_count(Writer& writer, std::size_t count) {
    writer(static_cast<std::uint32_t>(count));
}

std::size_t take_count(Reader& reader, std::size_t item_bytes, std::size_t most) {
    const std::size_t count = reader.read_count(item_bytes);
    Reader::require(count <= most, "a list is too long");
    return count;
}

TrackBody take_format1_body(Reader& reader) {
    TrackBody body;
    BodyView& look = body.look;
    reader(look.id);
    body.name = read_text(reader, kMaxRecordedTextBytes);
    reader(look.dynamic);
    look.shape = take_enum<ShapeKind>(reader);
    look.size_m = take_vector(reader);
    reader(look.mesh, look.colour);
    look.finish = take_enum<BodyFinish>(reader);
    // Each game numbered its roles as it liked.
    std::uint8_t role = 0;
    reader(role);
    if (role < static_cast<std::uint8_t>(BodyStyle::count) && (role != 0 || !look.dynamic))
        look.style = static_cast<BodyStyle>(role);
    look.player = take_slot(reader, 1);
    Reader::require(is_recordable(look), "a length is out of range");
    return body;
}

TrackSample take_format1_cast(Reader& reader) {
    constexpr std::size_t kLeastBodyBytes = 33;
    TrackSample cast;
    for (std::size_t left = take_count(reader, 3 * sizeof(Vec3), SceneView::kMaxBodies); left > 0; --left) {
        MeshView mesh{static_cast<std::uint32_t>(cast.meshes.size())};
        mesh.corners_m.resize(take_count(reader, sizeof(Vec3), 3 * SceneView::kMaxMeshTriangles));
        for (Vec3& corner : mesh.corners_m) corner = take_vector(reader);
        Reader::require(is_recordable(mesh), "a hull is not made of triangles");
        cast.meshes.push_back(std::move(mesh));
    }
    for (std::size_t left = take_count(reader, kLeastBodyBytes, SceneView::kMaxBodies); left > 0; --left) {
        TrackBody body = take_format1_body(reader);
        Reader::require(cast.bodies.empty() || cast.bodies.back().id() < body.id(), "ids are out of order");
        cast.bodies.push_back(std::move(body));
    }
    cast.zones.resize(take_count(reader, 2 * sizeof(Vec3), SceneView::kMaxZones));
    for (ZoneView& zone : cast.zones) {
        zone = {take_vector(reader), take_vector(reader)};
        reader(zone.tag);
        Reader::require(is_recordable(zone), "a length is out of range");
    }
    return cast;
}

}  // namespace

void write_head(Bytes& out, const RecordingInfo& info, bool has_pose_track) {
    Writer writer(out);
    writer(info.game.name, info.game.revision, info.game.held_bytes, info.tick_rate, info.start_time_s,
           info.server_name, info.scene, info.build, has_pose_track);
}

Head read_head(ByteView bytes) {
    Reader reader(bytes);
    Head head;
    RecordingInfo& info = head.info;
    info.game.name = read_text(reader, kMaxNameBytes);
    reader(info.game.revision, info.game.held_bytes, info.tick_rate, info.start_time_s);
    Reader::require(info.game.held_bytes <= kMaxHeldBytes && info.tick_rate >= kMinTickRate &&
                        info.tick_rate <= kMaxTickRate && info.start_time_s >= 0 &&
                        info.start_time_s < std::int64_t{1} << 37,
                    "a setting is out of range");
    for (std::string* text : {&info.server_name, &info.scene, &info.build})
        *text = read_text(reader, kMaxRecordedTextBytes);
    if (reader.remaining() == 1) {
        reader(head.has_pose_track);
    } else {
        head.has_pose_track = !head.format1_cast.emplace(take_format1_cast(reader)).bodies.empty();
    }
    reader.expect_end();
    return head;
}

void write_events(Bytes& out, std::span<const RecordedEvent> events) {
    Writer writer(out);
    put_count(writer, events.size());
    for (const RecordedEvent& event : events) {
        writer(event.tick, static_cast<std::uint8_t>(event.kind), event.slot, event.name);
        if (event.kind == Event::differed) writer(event.what.object, event.what.field);
    }
}

void read_events(ByteView bytes, std::uint32_t format, std::size_t limit, std::vector<RecordedEvent>& out) {
    Reader reader(bytes);
    for (std::size_t left = reader.read_count(sizeof(Tick)); left > 0 && out.size() < limit; --left) {
        RecordedEvent event;
        reader(event.tick);
        Reader::require(is_tick(event.tick), "a tick is out of range");
        event.kind = take_enum<Event>(reader);
        event.slot = take_slot(reader, format);
        event.name = read_text(reader, event.kind == Event::ended ? kMaxResultBytes : kMaxNameBytes);
        if (event.kind == Event::differed) {
            event.what.object = read_text(reader, kMaxFieldNameBytes);
            event.what.field = read_text(reader, kMaxFieldNameBytes);
        }
        out.push_back(std::move(event));
    }
}

}  // namespace backstep::netcode
