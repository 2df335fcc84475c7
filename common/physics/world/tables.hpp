// A world's state as the step sees it. Callers use World, which keeps these tables consistent.
#pragma once

#include "base/paged_table.hpp"
#include "physics/shapes/shape.hpp"

namespace backstep::physics {

/// By rising id.
using GeometryList = std::vector<std::pair<HullId, AssetRef>>;

struct Tables {
    Settings settings;
    std::int64_t tick = 0;
    PagedTable<Motion> motions;
    PagedTable<Properties> properties;
    PagedTable<HullPoints> hull_points;
    PagedTable<GeometryUse> geometry_uses;
    PagedTable<Contact> contacts;
    PagedTable<Joint> joints;
    PagedTable<Vacancy> vacancies;
    PagedTable<EndedTouch> ended_touches;
    PagedTable<Load> loads;
    PagedTable<Destination> destinations;
    PagedTable<UserValue> user_values;
    /// From a kinematic body to each sensor that it touches. Such a pair has no contact.
    PagedTable<Link> sensed;
    PagedTable<Character> characters;
    PagedTable<Vehicle> vehicles;
    PagedTable<Wheel> wheels;

    // Indices that follow from the above, so they are neither saved nor hashed.

    /// From a contact's other body to its owner, if `has_contact_links(other)`.
    PagedTable<Link> contact_links;
    /// From each of a joint's bodies to the joint.
    PagedTable<JointLink> joint_links;
    /// The faces, edges and mass of each entry in `hull_points`.
    PagedTable<Hull> hulls;
    /// The asset of each entry in `geometry_uses`. It is replaced, never changed. Null until there is one.
    std::shared_ptr<const GeometryList> geometries;
    /// The characters that are crouched and want to stand, each with the target zero.
    PagedTable<Link> rising;
    /// Where the search for a free id starts: all below are in use.
    BodyId bodies_full_to = 0;
    JointId joints_full_to = 0;

    /// Calls `visit(table)` for those whose records a snapshot holds as they are, in its order.
    static void for_each_plain(auto& tables, const auto& visit) {
        const auto each = [&](auto&... table) { (visit(table), ...); };
        each(tables.hull_points, tables.geometry_uses, tables.vacancies, tables.ended_touches, tables.loads,
             tables.destinations, tables.user_values, tables.sensed, tables.characters, tables.vehicles,
             tables.wheels);
    }
};

/// Null unless the body is composite and the tables have its asset.
inline const Asset* geometry_of(const Tables& tables, const Properties& body) {
    if (!is_composite(body.shape) || tables.geometries == nullptr) return nullptr;
    const auto found =
        std::ranges::lower_bound(*tables.geometries, body.hull, {}, &GeometryList::value_type::first);
    return found != tables.geometries->end() && found->first == body.hull ? found->second.get() : nullptr;
}

/// Valid until a hull or an asset is added to the tables or dropped from them.
inline Shape shape_of(const Tables& tables, const Properties& body) {
    return shape_of(body, body.shape == ShapeKind::hull ? tables.hulls.find(body.hull) : nullptr,
                    geometry_of(tables, body));
}

/// The ground touches so much that its index would be one huge page, copied on every tick.
inline bool has_contact_links(const Properties& body) {
    return body.type != BodyType::fixed || body.sensor;
}

/// One body's run in a table of ManyPerBody records.
template <class R>
std::span<const R> records_of(const PagedTable<R>& table, BodyId body) {
    const std::span<const R> page = table.page(body / kBodiesPerPage);
    const auto before = [body](const R& record) { return record.key() >> 32 < body; };
    const auto first = std::partition_point(page.begin(), page.end(), before);
    return {first,
            std::find_if(first, page.end(), [body](const R& record) { return record.key() >> 32 != body; })};
}

/// Those of one owner's contacts that are with `other`.
inline std::span<const Contact> contacts_with(std::span<const Contact> owned, BodyId other) {
    return {std::ranges::lower_bound(owned, other, {}, &Contact::other),
            std::ranges::upper_bound(owned, other, {}, &Contact::other)};
}

/// The one that stands for a pair: the first that touches, or else the first.
inline const Contact& foremost(std::span<const Contact> pair) {
    const auto touching = std::ranges::find_if(pair, &Contact::touching);
    return touching != pair.end() ? *touching : pair.front();
}

/// `records_of` for a caller whose ids mostly rise: it reads on from the last run instead of searching.
template <class R>
class RecordWalk {
public:
    RecordWalk() = default;
    /// The table must not change during the walk.
    explicit RecordWalk(const PagedTable<R>& table) : table_(&table) {}

    std::span<const R> records_of(BodyId body) {
        if (body <= last_ || body / kBodiesPerPage != last_ / kBodiesPerPage)
            rest_ = table_->page(body / kBodiesPerPage);
        last_ = body;
        auto first = rest_.begin();
        while (first != rest_.end() && first->key() >> 32 < body) ++first;
        auto end = first;
        while (end != rest_.end() && end->key() >> 32 == body) ++end;
        rest_ = {end, rest_.end()};
        return {first, end};
    }

private:
    const PagedTable<R>* table_ = nullptr;
    std::span<const R> rest_;
    BodyId last_ = kNoBody;
};

}  // namespace backstep::physics
