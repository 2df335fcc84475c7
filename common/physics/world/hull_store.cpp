#include "physics/world/hull_store.hpp"

#include <backstep/error.hpp>

#include <vector>

namespace backstep::physics {
namespace {

HullPoints record_of(const Hull& hull, std::uint32_t users) {
    return {.id = hull.id, .users = users, .count = hull.vertex_count, .points_m = hull.points_m};
}

}  // namespace

// An id is a hash of the points, so that it does not depend on which other hulls the world has had. In the
// rare case that it is taken by another hull, the next free one serves.
HullId acquire_hull(Tables& tables, const Hull& hull) {
    HullId id = hull.id;
    for (; tables.hulls.find(id) != nullptr || tables.geometry_uses.find(id) != nullptr; ++id) {
        const Hull* taken = tables.hulls.find(id);
        if (taken == nullptr || !same_bytes(taken->points(), hull.points())) continue;
        ++tables.hull_points.edit(id)->users;
        return id;
    }
    Hull added = hull;
    added.id = id;
    tables.hull_points.put(record_of(added, 1));
    tables.hulls.put(added);
    return id;
}

void release_hull(Tables& tables, HullId id) {
    if (--tables.hull_points.edit(id)->users > 0) return;
    tables.hull_points.erase(id);
    tables.hulls.erase(id);
}

void rebuild_hulls(Tables& tables) {
    std::vector<HullId> uses;
    tables.properties.for_each([&](const Properties& body) {
        if (body.shape != ShapeKind::hull) return;
        if (tables.hull_points.find(body.hull) == nullptr) throw DecodeError("a body names a missing hull");
        uses.push_back(body.hull);
    });
    std::sort(uses.begin(), uses.end());
    tables.hull_points.for_each([&](const HullPoints& record) {
        const auto [first, last] = std::equal_range(uses.begin(), uses.end(), record.id);
        Hull hull;
        if (first == last || record.count > kMaxHullVertices ||
            build_hull({record.points_m.data(), record.count}, hull)) {
            throw DecodeError("a hull is malformed");
        }
        hull.id = record.id;
        const HullPoints expected = record_of(hull, static_cast<std::uint32_t>(last - first));
        if (!same_bytes(std::span(&record, 1), std::span(&expected, 1)))
            throw DecodeError("a hull is malformed");
        tables.hulls.put(hull);
    });
}

}  // namespace backstep::physics
