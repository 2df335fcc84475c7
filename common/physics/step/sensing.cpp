#include "physics/step/sensing.hpp"

#include "physics/collision/narrow_phase.hpp"
#include "physics/composite/pieces.hpp"
#include "physics/step/scratch.hpp"

namespace backstep::physics {
namespace {

bool is_sensed(const Properties& body) {
    return body.type == BodyType::kinematic && !body.sensor;
}

bool touches(const NarrowPhase& narrow_phase, const CachedBody& body, const CachedBody& sensor) {
    if (!layers_collide(body.properties, sensor.properties) || !body.reach.overlaps(sensor.reach))
        return false;
    if (is_surface(body.shape.kind))
        return find_deepest(body.shape, sensor.shape, body.pose().to_local(sensor.pose())).has_value();
    return narrow_phase.would_touch(body, sensor);
}

}  // namespace

ContactEvent event_of(const Tables& tables, const Link& link, ContactEvent::Kind kind) {
    const auto [a, b] = std::minmax(link.body, link.target);
    const Vec3 apart_m = tables.motions.find(b)->position_m - tables.motions.find(a)->position_m;
    return {.kind = kind,
            .sensor = true,
            .a = a,
            .b = b,
            .point_m = tables.motions.find(link.body)->position_m,
            .normal = length_squared(apart_m) > 1e-12F ? glm::normalize(apart_m) : Vec3(0, 1, 0)};
}

void end_sensings(Tables& tables, const Properties& body) {
    const PagedTable<Link> sensed = tables.sensed;
    for_each_sensing(sensed, body, [&](const Link& link) {
        const ContactEvent event = event_of(tables, link, ContactEvent::Kind::end);
        tables.ended_touches.put(
            {.a = event.a, .b = event.b, .sensor = 1, .point_m = event.point_m, .normal = event.normal});
        tables.sensed.erase(link.key());
    });
}

void Sensing::note_pairs(const CachedBody& body) {
    if (!body.properties.sensor && !is_sensed(body.properties)) return;
    changed_.push_back(body.id());
    cache_.query(body.reach, [&](const CachedBody& other) {
        if (body.properties.sensor ? is_sensed(other.properties) : other.properties.sensor) {
            const bool is_sensor = body.properties.sensor;
            pairs_.push_back(
                {.body = (is_sensor ? other : body).id(), .target = (is_sensor ? body : other).id()});
        }
    });
}

void Sensing::update(Tables& tables, std::vector<ContactEvent>& events) {
    if (cache_.census().sensors == 0 || cache_.census().kinematic == 0) return;
    changed_.clear();
    pairs_.clear();
    make_room(changed_, 0);
    make_room(pairs_, 0);
    cache_.list_awake(awake_);
    for (const CachedBody* body : awake_) note_pairs(*body);
    tables.vacancies.for_each([&](const Vacancy& vacancy) {
        if (tables.motions.find(vacancy.id) != nullptr) note_pairs(cache_.by_id(vacancy.id));
    });
    if (changed_.empty()) return;
    std::ranges::sort(changed_);
    tables.sensed.for_each([&](const Link& link) {
        if (std::ranges::binary_search(changed_, link.body) ||
            std::ranges::binary_search(changed_, link.target))
            pairs_.push_back(link);
    });

    const NarrowPhase narrow_phase(cache_, tables.settings);
    for (const Link& pair : pairs_) {
        const bool touching = touches(narrow_phase, cache_.by_id(pair.body), cache_.by_id(pair.target));
        if (touching == (tables.sensed.find(pair.key()) != nullptr)) continue;
        events.push_back(
            event_of(tables, pair, touching ? ContactEvent::Kind::begin : ContactEvent::Kind::end));
        if (touching) {
            tables.sensed.put(pair);
        } else {
            tables.sensed.erase(pair.key());
        }
    }
}

}  // namespace backstep::physics
