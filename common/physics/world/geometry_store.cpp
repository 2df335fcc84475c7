#include "physics/world/geometry_store.hpp"

#include <backstep/archive.hpp>

#include <map>

namespace backstep::physics {
namespace {

void list_anew(Tables& tables) {
    auto list = std::make_shared<GeometryList>();
    tables.geometry_uses.for_each(
        [&](const GeometryUse& use) { list->emplace_back(use.id, Asset::require(use.asset)); });
    tables.geometries = std::move(list);
}

}  // namespace

HullId acquire_geometry(Tables& tables, const Asset& asset) {
    HullId id = asset.id().words[0];
    for (; tables.hulls.find(id) != nullptr || tables.geometry_uses.find(id) != nullptr; ++id) {
        const GeometryUse* use = tables.geometry_uses.find(id);
        if (use == nullptr || use->asset != asset.id()) continue;
        ++tables.geometry_uses.edit(id)->users;
        return id;
    }
    tables.geometry_uses.put({.id = id, .users = 1, .asset = asset.id()});
    list_anew(tables);
    return id;
}

void release_geometry(Tables& tables, HullId id) {
    if (--tables.geometry_uses.edit(id)->users > 0) return;
    tables.geometry_uses.erase(id);
    list_anew(tables);
}

void resolve_geometries(Tables& tables) {
    std::map<HullId, std::uint32_t> users;
    tables.properties.for_each([&](const Properties& body) {
        if (is_composite(body.shape)) ++users[body.hull];
    });
    Reader::require(users.size() == tables.geometry_uses.size(), "a body names missing geometry");
    tables.geometry_uses.for_each([&](const GeometryUse& use) {
        Reader::require(use.users > 0 && users[use.id] == use.users && tables.hulls.find(use.id) == nullptr,
                        "a use of geometry is malformed");
    });
    if (!users.empty()) list_anew(tables);
}

}  // namespace backstep::physics
