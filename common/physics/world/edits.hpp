// What the methods that edit a world have in common.
#pragma once

#include "physics/world/internals.hpp"

namespace backstep::physics {

// These throw std::invalid_argument. `noun` and `id` say what is refused.

[[noreturn]] void refuse(const char* noun, std::uint32_t id, std::string_view cause);
void refuse_any(const std::optional<Problem>& problem, const char* noun, std::uint32_t id);

template <class R>
R& existing(R* record, const char* noun, std::uint32_t id) {
    if (record == nullptr) refuse(noun, id, "does not exist");
    return *record;
}

template <class R>
void require_free(const Table<R>& table, const char* noun, std::uint32_t id) {
    if (R::page_of(id) >= R::kPageLimit) refuse(noun, id, "is past the limit of ids");
    if (table.find(id) != nullptr) refuse(noun, id, "exists already");
}

/// The first of the lowest `count` free ids in a row, from `from` on and below `limit`.
template <class R>
std::uint32_t free_ids(const Table<R>& table, const char* noun, std::uint32_t count, std::uint32_t from,
                       std::uint32_t limit) {
    std::uint32_t first = from;
    for (std::uint32_t page = R::page_of(from); page < table.page_limit(); ++page) {
        for (const R& record : table.page(page)) {
            if (record.id >= first && record.id - first < count) first = record.id + 1;
        }
        if (R::page_of(first + count) < page) break;
    }
    if (first >= limit || count > limit - first) refuse(noun, first, "is past the limit of ids");
    return first;
}

/// No longer than the limit, and zero unless it is finite.
Vec3 limited(Vec3 v, float limit);
/// Within the world's extent, with a unit orientation. Empty unless it is finite.
std::optional<Pose> checked_pose(const Pose& pose);

Motion& edit_awake(Tables& tables, BodyId id);
void wake_if_dynamic(World& world, BodyId id);
/// The next step wakes the sleepers where the body is now.
void wake_around(World& world, BodyId id);
/// Drops the pair's contacts. The next step has the end event, if they touched.
void drop_contact(Tables& tables, BodyId owner, BodyId other);
/// Ends all of the body's touches, and wakes what it touched.
void leave_place(World& world, BodyId id);

/// The one that gives these properties, at rest at the origin.
BodyDef definition_of(const Tables& tables, const Properties& body);
/// Gives a body that stays where it is new properties, of the same type and geometry, and wakes it with what
/// it touches. It keeps its contacts where it can.
void replace_properties(World& world, const Properties& body);

}  // namespace backstep::physics
