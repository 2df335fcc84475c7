#include "netcode/recording/compare.hpp"

#include <backstep/archive.hpp>

#include <algorithm>

#include "netcode/recording/pose_cursor.hpp"
#include "netcode/recording/resimulation.hpp"

namespace backstep::netcode {
namespace {

std::optional<PlayerSlot> first_differing_slot(const TickInputs& a, const TickInputs& b) {
    for (PlayerSlot slot = 0; slot < kMaxPlayers; ++slot) {
        if (a.has(slot) != b.has(slot) || a.players[slot] != b.players[slot]) return slot;
    }
    const auto [event, other_event] =
        std::ranges::mismatch(a.events, b.events, [](const auto& x, const auto& y) {
            return x.kind == y.kind && x.slot == y.slot && x.data == y.data;
        });
    if (event != a.events.end()) return event->slot;
    if (other_event != b.events.end()) return other_event->slot;
    const auto [command, other_command] = std::ranges::mismatch(a.commands, b.commands);
    if (command != a.commands.end()) return command->from;
    if (other_command != b.commands.end()) return other_command->from;
    return a.paused != b.paused ? std::optional(kNoSlot) : std::nullopt;
}

void scan_ticks(const Recording& first, const Recording& second, Tick last, Comparison& result) {
    TickCursor ours(first);
    TickCursor theirs(second);
    for (Tick tick = result.first_tick; tick <= last; ++tick) {
        const RecordedTick& a = ours.at(tick);
        const RecordedTick& b = theirs.at(tick);
        if (!result.inputs && tick > result.first_tick) {
            if (const std::optional<PlayerSlot> slot = first_differing_slot(a.inputs, b.inputs))
                result.inputs = {tick, *slot};
        }
        if (result.by_hashes && a.hash != b.hash) {
            result.tick = tick;
            return;
        }
    }
}

struct ComparedPose {
    Vec3 position_m{};
    Quat orientation = kNoRotation;
    bool asleep = false;

    static constexpr void fields(auto&& visit, auto&... pose) {
        visit("position", pose.position_m...);
        visit("orientation", pose.orientation...);
        visit("asleep", pose.asleep...);
    }
};

std::optional<ComparedPose> pose_of(std::uint32_t id, const SceneView& view) {
    const BodyView* body = view.find(id);
    return body != nullptr ? std::optional(ComparedPose{body->position_m, body->orientation, body->asleep})
                           : std::nullopt;
}

void diff_poses(const PoseCursor& ours, const PoseCursor& theirs, Differ differ) {
    for (const PoseCursor* side : {&ours, &theirs}) {
        for (std::size_t i = 0; i < side->view().bodies.size(); ++i) {
            const std::uint32_t id = side->view().bodies[i].id;
            const std::optional<ComparedPose> a = pose_of(id, ours.view());
            const std::optional<ComparedPose> b = pose_of(id, theirs.view());
            if (side == &theirs && a) continue;
            const std::string name = side->name(i).empty() ? "body " + std::to_string(id) : side->name(i);
            if (a && b) {
                differ.records(name, *a, *b);
            } else {
                differ.add({{name, "exists"}, field_value(a.has_value()), field_value(b.has_value())});
            }
        }
    }
}

void compare_poses(const Recording& first, const Recording& second, Tick from, Comparison& result) {
    result.basis = Comparison::Basis::pose_track;
    PoseCursor ours(first);
    PoseCursor theirs(second);
    ours.seek(from);
    do {
        theirs.seek(ours.tick());
        if (!ours.on_sample() || !theirs.on_sample()) continue;
        result.compared_tick = ours.tick();
        diff_poses(ours, theirs, Differ(kMaxDifferences, result.differences));
    } while (result.differences.empty() && ours.next_sample() && ours.tick() <= result.last_tick);
}

/// False if neither this tick nor a keyframe after it can be had from both.
bool compare_states(const Recording& first, const Recording& second, Game& game, Tick tick,
                    Comparison& result) {
    Resimulation ours(first, game);
    Resimulation theirs(second, game);
    const auto compare_at = [&](Tick at) {
        try {
            ours.seek(at).diff(theirs.seek(at), kMaxDifferences, result.differences);
        } catch (const DivergenceError&) {
            return false;
        }
        result.compared_tick = at;
        return true;
    };
    if (compare_at(tick)) return true;
    result.basis = Comparison::Basis::keyframes;
    const Recording::Chunk* keyframe = first.chunk_after(ChunkKind::state, tick);
    return keyframe != nullptr && keyframe->header.tick <= result.last_tick &&
           compare_at(keyframe->header.tick);
}

}  // namespace

Comparison compare(const Recording& first, const Recording& second, Game& game) {
    Comparison result{.first_tick = std::max(first.first_tick(), second.first_tick()),
                      .last_tick = std::min(first.last_tick(), second.last_tick()),
                      .by_hashes = first.objection_to(second.info().game).empty()};
    if (first.info().tick_rate != second.info().tick_rate) throw DecodeError("their tick rates differ");
    if (result.first_tick > result.last_tick) throw DecodeError("they have no tick in common");

    if (!result.by_hashes) {
        if (!first.has_pose_track() || !second.has_pose_track())
            throw DecodeError("they are of different simulations, and one has no pose track");
        compare_poses(first, second, result.first_tick, result);
        if (!result.differences.empty()) result.tick = result.compared_tick;
        scan_ticks(first, second, result.tick.value_or(result.last_tick), result);
        return result;
    }
    scan_ticks(first, second, result.last_tick, result);
    if (!result.tick) return result;
    const Tick tick = *result.tick;
    if (!first.objection_to(game.identity()).empty() || !compare_states(first, second, game, tick, result))
        compare_poses(first, second, tick, result);
    return result;
}

}  // namespace backstep::netcode
