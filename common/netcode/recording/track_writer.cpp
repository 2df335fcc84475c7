#include <backstep/archive.hpp>

#include <cmath>

#include "geometry/surface.hpp"
#include "netcode/recording/track_codec.hpp"
#include "netcode/recording/track_fields.hpp"
#include "netcode/recording/varint.hpp"

namespace backstep::netcode {
namespace {

using namespace track;

constexpr float kMaxLengthM = 1e6F;

bool within(Vec3 lengths_m, float lowest) {
    return glm::all(glm::greaterThanEqual(lengths_m, Vec3(lowest))) &&
           glm::all(glm::lessThanEqual(lengths_m, Vec3(kMaxLengthM)));
}

std::int32_t to_steps(float value, double steps_per_one) {
    if (std::isnan(value)) return 0;
    return static_cast<std::int32_t>(std::lround(std::clamp(value * steps_per_one, -2e9, 2e9)));
}

/// Differences wrap, and are folded so that small ones of either sign are short.
void put_changes(Bytes& out, std::span<const std::int32_t> before, std::span<const std::int32_t> after) {
    for (std::size_t i = 0; i < before.size(); ++i) {
        const std::uint32_t change =
            static_cast<std::uint32_t>(after[i]) - static_cast<std::uint32_t>(before[i]);
        put_number(out, change << 1 ^ (0U - (change >> 31)));
    }
}

void put_vector(Bytes& out, Vec3 value) {
    const std::array parts{value.x, value.y, value.z};
    const ByteView bytes = std::as_bytes(std::span(parts));
    out.insert(out.end(), bytes.begin(), bytes.end());
}

void put_data(Bytes& out, const Bytes& before, const Bytes& data) {
    put_number(out, data.size());
    for (std::size_t i = 0; i < data.size(); ++i)
        out.push_back(i < before.size() ? data[i] ^ before[i] : data[i]);
}

void put_zones(Bytes& out, const std::vector<ZoneView>& zones) {
    put_number(out, zones.size());
    for (const ZoneView& zone : zones) {
        put_vector(out, zone.centre_m);
        put_vector(out, zone.half_extents_m);
        put_number(out, zone.colour);
        put_byte(out, zone.tag);
    }
}

void put_meshes(Bytes& out, const std::vector<MeshView>& before, const std::vector<MeshView>& meshes) {
    put_number(out, meshes.size());
    for (const MeshView& mesh : meshes) {
        const bool known = std::ranges::binary_search(before, mesh.id, {}, &MeshView::id);
        put_number(out, mesh.id);
        put_number(out, known ? 0 : mesh.asset != nullptr ? kAssetMesh : mesh.corners_m.size() / 3);
        if (known) continue;
        if (mesh.asset != nullptr) Writer{out}(mesh.asset->id());
        for (const Vec3& corner : mesh.corners_m) put_vector(out, corner);
    }
}

void put_look(Bytes& out, const BodyView& look, std::string_view name) {
    const bool has_origin = look.origin_m != Vec3(0);
    for (const auto byte :
         {static_cast<std::uint8_t>(look.shape), static_cast<std::uint8_t>(look.style),
          static_cast<std::uint8_t>(look.finish), static_cast<std::uint8_t>(look.player), look.tag,
          static_cast<std::uint8_t>((look.dynamic ? kDynamicLook : 0) | (has_origin ? kLookWithOrigin : 0) |
                                    (look.player == 255 ? kLookWithSlot255 : 0))})
        put_byte(out, byte);
    put_vector(out, look.size_m);
    if (has_origin) put_vector(out, look.origin_m);
    put_number(out, look.mesh);
    put_number(out, look.colour);
    put_number(out, name.size());
    for (const char letter : name) out.push_back(static_cast<std::byte>(letter));
}

BodyView look_of(BodyView body) {
    body.asleep = false;
    body.position_m = body.velocity = body.angular_velocity = {};
    body.orientation = kNoRotation;
    return body;
}

/// A bounce between two samples can hide some speed, hence the allowances.
bool has_jumped(const TrackBody& before, const BodyView& now, float speed, float seconds) {
    BodyView then;
    before.pose.apply_to(then);
    return glm::distance(now.position_m, then.position_m) > 2 * std::max(speed, before.speed) * seconds + 1;
}

/// Copies those that the format can hold, in rising order of id if they have one.
template <class Item>
void copy_recordable(const std::vector<Item>& from, std::size_t most, std::vector<Item>& to) {
    std::size_t count = 0;
    for (const Item& item : from) {
        if (count == most || !is_recordable(item)) continue;
        if constexpr (requires { item.id; }) {
            if (count > 0 && to[count - 1].id >= item.id) continue;
        }
        if (count == to.size()) to.emplace_back();
        to[count++] = item;
    }
    to.resize(count);
}

}  // namespace

bool is_recordable(const BodyView& body) {
    return body.shape < ShapeKind::count && body.style < BodyStyle::count &&
           body.finish < BodyFinish::count && (body.player < kMaxPlayers || body.player == kNoSlot) &&
           within(body.size_m, 0) && within(glm::abs(body.origin_m), 0);
}

bool is_recordable(const MeshView& mesh) {
    const std::size_t corners = mesh.corners_m.size();
    if (mesh.asset != nullptr) return corners == 0 && geometry::is_surface(*mesh.asset);
    return corners > 0 && corners % 3 == 0 && corners <= 3 * SceneView::kMaxMeshTriangles &&
           std::ranges::all_of(mesh.corners_m, [](Vec3 corner) { return within(corner, -kMaxLengthM); });
}

bool is_recordable(const ZoneView& zone) {
    return within(zone.centre_m, -kMaxLengthM) && within(zone.half_extents_m, 0);
}

TrackPose TrackPose::of(const BodyView& body) {
    const Vec3 p = body.position_m;
    const Quat q = body.orientation;
    return {{to_steps(p.x, kStepsPerMetre), to_steps(p.y, kStepsPerMetre), to_steps(p.z, kStepsPerMetre),
             to_steps(q.x, kStepsPerUnit), to_steps(q.y, kStepsPerUnit), to_steps(q.z, kStepsPerUnit),
             to_steps(q.w, kStepsPerUnit)},
            body.asleep};
}

TrackWriter::TrackWriter(std::unique_ptr<SceneViewer> viewer, Tick tick, int tick_rate)
    : viewer_(std::move(viewer)), tick_rate_(tick_rate), sample_{tick} {
    name_.reserve(kMaxRecordedTextBytes);
}

void TrackWriter::take_sample(Tick tick) {
    std::swap(sample_, before_);
    sample_.tick = tick;
    sample_.data.assign(view_.data.begin(),
                        view_.data.begin() + static_cast<std::ptrdiff_t>(
                                                 std::min(view_.data.size(), SceneView::kMaxDataBytes)));
    copy_recordable(view_.zones, SceneView::kMaxZones, sample_.zones);
    copy_recordable(view_.meshes, SceneView::kMaxBodies, sample_.meshes);

    const float seconds = static_cast<float>(tick - before_.tick) / static_cast<float>(tick_rate_);
    std::vector<TrackBody>& bodies = sample_.bodies;
    bodies.clear();
    bodies.reserve(view_.bodies.capacity());
    auto before = before_.bodies.begin();
    for (const BodyView& body : view_.bodies) {
        if (!is_recordable(body) || bodies.size() == SceneView::kMaxBodies ||
            (!bodies.empty() && bodies.back().id() >= body.id))
            continue;
        TrackBody& now = bodies.emplace_back(
            TrackBody{look_of(body), TrackPose::of(body), {}, glm::length(body.velocity)});
        while (before != before_.bodies.end() && before->id() < body.id) ++before;
        if (before != before_.bodies.end() && before->id() == body.id && before->pose.parts != now.pose.parts)
            now.pose.jumped = has_jumped(*before, body, now.speed, seconds);
    }
    left_out_ = bodies.size() != view_.bodies.size() || sample_.meshes.size() != view_.meshes.size() ||
                sample_.zones.size() != view_.zones.size() || sample_.data.size() != view_.data.size();
}

void TrackWriter::write_sample(Bytes& out, Tick tick, const GameState& state) {
    if (viewer_) viewer_->update(state, view_);
    take_sample(tick);
    write_changes(out, before_, state);
}

void TrackWriter::write_keyframe(Bytes& out, const GameState& state) {
    write_changes(out, {sample_.tick}, state);
}

void TrackWriter::write_changes(Bytes& out, const TrackSample& before, const GameState& state) {
    const bool data = sample_.data != before.data;
    const bool zones = sample_.zones != before.zones;
    const bool meshes = !std::ranges::equal(sample_.meshes, before.meshes, {}, &MeshView::id, &MeshView::id);
    put_number(out, static_cast<std::uint64_t>(sample_.tick - before.tick));
    put_byte(out, (data ? kData : 0U) | (zones ? kZones : 0U) | (meshes ? kMeshes : 0U));
    if (data) put_data(out, before.data, sample_.data);
    if (zones) put_zones(out, sample_.zones);
    if (meshes) put_meshes(out, before.meshes, sample_.meshes);

    std::uint64_t passed = 0;
    const auto begin_body = [&](std::uint32_t id, unsigned flags) {
        put_number(out, id + std::uint64_t{1} - passed);
        passed = id + std::uint64_t{1};
        put_byte(out, flags);
    };
    auto old = before.bodies.begin();
    for (const TrackBody& body : sample_.bodies) {
        for (; old != before.bodies.end() && old->id() < body.id(); ++old) begin_body(old->id(), 0);
        const TrackBody* was = old != before.bodies.end() && old->id() == body.id() ? &*old++ : nullptr;
        const bool described = was == nullptr || was->look != body.look;
        if (!described && was->pose == body.pose) continue;
        begin_body(body.id(), kPresent | (body.pose.asleep ? kAsleep : 0U) |
                                  (body.pose.jumped ? kJumped : 0U) | (described ? kDescribed : 0U));
        if (described) {
            name_.clear();
            viewer_->append_name(state, body.id(), name_);
            put_look(out, body.look, std::string_view(name_).substr(0, kMaxRecordedTextBytes));
        }
        put_changes(out, was != nullptr ? was->pose.parts : TrackPose().parts, body.pose.parts);
    }
    for (; old != before.bodies.end(); ++old) begin_body(old->id(), 0);
    put_number(out, 0);
}

}  // namespace backstep::netcode
