#include "netcode/recording/tick_codec.hpp"

#include <backstep/error.hpp>

#include <algorithm>
#include <cmath>

#include "netcode/recording/chunks.hpp"

namespace backstep::netcode {
namespace {

constexpr double kStepsPerMetre = 1000;
constexpr double kStepsPerUnit = 2048;

void put_byte(Bytes& out, std::uint64_t value) {
    out.push_back(static_cast<std::byte>(value));
}

std::uint8_t take_byte(ByteView& bytes) {
    if (bytes.empty()) throw DecodeError("the data ends early");
    const auto value = std::to_integer<std::uint8_t>(bytes.front());
    bytes = bytes.subspan(1);
    return value;
}

/// LEB128.
void put_number(Bytes& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) put_byte(out, value | 0x80);
    put_byte(out, value);
}

std::uint64_t take_number(ByteView& bytes) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const std::uint64_t byte = take_byte(bytes);
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    throw DecodeError("a number is too long");
}

/// Differences wrap, and are folded so that small ones of either sign are short.
void put_changes(Bytes& out, std::span<const std::int32_t> before, std::span<const std::int32_t> after) {
    for (std::size_t i = 0; i < before.size(); ++i) {
        const std::uint32_t change =
            static_cast<std::uint32_t>(after[i]) - static_cast<std::uint32_t>(before[i]);
        put_number(out, change << 1 ^ (0U - (change >> 31)));
    }
}

void take_changes(ByteView& bytes, std::span<std::int32_t> values) {
    for (std::int32_t& value : values) {
        const auto folded = static_cast<std::uint32_t>(take_number(bytes));
        const std::uint32_t change = folded >> 1 ^ (0U - (folded & 1));
        value = static_cast<std::int32_t>(static_cast<std::uint32_t>(value) + change);
    }
}

void read_inputs(ByteView& bytes, std::size_t held_bytes, const TickInputs& before, TickInputs& inputs) {
    inputs.present = before.present ^ take_number(bytes);
    for_each_slot(inputs.present, [&](PlayerSlot slot) {
        Input& input = inputs.players[slot];
        for (std::size_t i = 0; i < held_bytes; ++i)
            input.held[i] = static_cast<std::uint8_t>(before.players[slot].held[i] + take_byte(bytes));
        input.pressed = static_cast<std::uint16_t>(take_number(bytes));
    });
}

std::int32_t to_steps(float value, double steps_per_one) {
    if (std::isnan(value)) return 0;
    return static_cast<std::int32_t>(std::lround(std::clamp(value * steps_per_one, -2e9, 2e9)));
}

}  // namespace

void write_hash(Bytes& out, std::uint64_t hash) {
    for (int shift = 0; shift < 64; shift += 8) put_byte(out, hash >> shift);
}

std::uint64_t read_hash(ByteView& bytes) {
    std::uint64_t hash = 0;
    for (int shift = 0; shift < 64; shift += 8) hash |= std::uint64_t{take_byte(bytes)} << shift;
    return hash;
}

void write_inputs(Bytes& out, std::size_t held_bytes, const TickInputs& before, const TickInputs& inputs) {
    put_number(out, before.present ^ inputs.present);
    for_each_slot(inputs.present, [&](PlayerSlot slot) {
        const Input& input = inputs.players[slot];
        for (std::size_t i = 0; i < held_bytes; ++i)
            put_byte(out, static_cast<std::uint8_t>(input.held[i] - before.players[slot].held[i]));
        put_number(out, input.pressed);
    });
}

std::vector<RecordedTick> read_ticks(ByteView& bytes, std::size_t count, std::size_t held_bytes) {
    std::vector<RecordedTick> ticks(count);
    for (RecordedTick& tick : ticks) tick.hash = read_hash(bytes);
    const TickInputs nobody;
    for (std::size_t i = 0; i < count; ++i)
        read_inputs(bytes, held_bytes, i == 0 ? nobody : ticks[i - 1].inputs, ticks[i].inputs);
    return ticks;
}

TrackPose TrackPose::of(const BodyPose& pose) {
    if (!pose.present) return {};
    const Vec3 p = pose.position_m;
    const Quat q = pose.orientation;
    return {{to_steps(p.x, kStepsPerMetre), to_steps(p.y, kStepsPerMetre), to_steps(p.z, kStepsPerMetre),
             to_steps(q.x, kStepsPerUnit), to_steps(q.y, kStepsPerUnit), to_steps(q.z, kStepsPerUnit),
             to_steps(q.w, kStepsPerUnit)},
            static_cast<std::uint8_t>(kPresent | (pose.asleep ? kAsleep : 0) | pose.team << kTeamShift)};
}

BodyPose TrackPose::pose() const {
    const auto metres = [&](std::size_t i) { return static_cast<float>(parts[i] / kStepsPerMetre); };
    const auto part = [&](std::size_t i) { return static_cast<float>(parts[i]); };
    return {.present = (flags & kPresent) != 0,
            .asleep = (flags & kAsleep) != 0,
            .team = static_cast<std::uint8_t>(flags >> kTeamShift),
            .position_m = {metres(0), metres(1), metres(2)},
            .orientation = glm::normalize(Quat(part(6), part(3), part(4), part(5)))};
}

void write_sample(Bytes& out, const TrackSample& before, const TrackSample& sample) {
    put_number(out, static_cast<std::uint64_t>(sample.tick - before.tick));
    put_changes(out, before.scoreboard, sample.scoreboard);
    std::size_t passed = 0;
    for (std::size_t i = 0; i < sample.bodies.size(); ++i) {
        const TrackPose& pose = sample.bodies[i];
        if (pose == before.bodies[i]) continue;
        put_number(out, i + 1 - passed);
        passed = i + 1;
        put_byte(out, pose.flags);
        if (pose.flags != 0) put_changes(out, before.bodies[i].parts, pose.parts);
    }
    put_number(out, 0);
}

void read_sample(ByteView& bytes, TrackSample& sample) {
    const std::uint64_t ticks = take_number(bytes);
    if (ticks > kMaxBlockTicks) throw DecodeError("two samples are too far apart");
    sample.tick += static_cast<Tick>(ticks);
    take_changes(bytes, sample.scoreboard);
    std::size_t passed = 0;
    while (const std::uint64_t stride = take_number(bytes)) {
        if (stride > sample.bodies.size() - passed) throw DecodeError("a pose belongs to no body");
        passed += stride;
        TrackPose& pose = sample.bodies[passed - 1];
        pose.flags = take_byte(bytes);
        if (pose.flags == 0) {
            pose = {};
        } else {
            take_changes(bytes, pose.parts);
        }
    }
}

}  // namespace backstep::netcode
