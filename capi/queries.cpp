#include "handles.hpp"

using namespace backstep;
using namespace backstep::capi;
using namespace backstep::physics;

namespace {

struct FilterLinks {
    using Theirs = backstep_filter;
    using Ours = QueryFilter;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.layers, def.layers);
        link(c.ignored, def.ignored);
        link(c.sensors, def.sensors);
    }
};
using FilterDefinition = Definition<FilterLinks>;

/// `ask(queries, filter, found)` fills a vector of Hits or Proximities.
template <class Found>
backstep_status answer(const backstep_world* world, const backstep_filter* filter, backstep_hit* hits,
                       std::size_t capacity, std::size_t* count, const auto& ask) {
    return guarded([&] {
        Listing out(hits, capacity, count, "hits");
        std::vector<Found> found;
        ask(given(world, "world").queries(),
            filter != nullptr ? FilterDefinition::convert(FilterDefinition::complete(filter, "filter"))
                              : QueryFilter(),
            found);
        for (const Found& hit : found)
            out.add([&] {
                return backstep_hit{0,       hit.body, hit.distance_m, to_c(hit.point_m), to_c(hit.normal),
                                    hit.part};
            });
    });
}

}  // namespace

backstep_status backstep_default_filter(backstep_filter* filter) {
    return FilterDefinition::give_defaults(filter);
}

backstep_status backstep_cast_ray(const backstep_world* world, backstep_vec3 origin, backstep_vec3 travel,
                                  const backstep_filter* filter, backstep_hit* hits, size_t capacity,
                                  size_t* count) {
    const auto ask = [&](const Queries& queries, const QueryFilter& seen, std::vector<Hit>& found) {
        const Cast ray{from_c(origin), from_c(travel)};
        if (capacity != 1) return queries.all_hits(ray, found, seen);
        if (const std::optional<Hit> hit = queries.closest_hit(ray, seen)) found.push_back(*hit);
    };
    return answer<Hit>(world, filter, hits, capacity, count, ask);
}

backstep_status backstep_cast_shape(const backstep_world* world, const backstep_shape* shape,
                                    backstep_pose pose, backstep_vec3 travel, const backstep_filter* filter,
                                    backstep_hit* hits, size_t capacity, size_t* count) {
    const auto ask = [&](const Queries& queries, const QueryFilter& seen, std::vector<Hit>& found) {
        const ShapeCast cast{given(shape, "shape").for_queries(), from_c(pose), from_c(travel)};
        if (capacity != 1) return queries.cast_shape_all(cast, found, seen);
        if (const std::optional<Hit> hit = queries.cast_shape(cast, seen)) found.push_back(*hit);
    };
    return answer<Hit>(world, filter, hits, capacity, count, ask);
}

backstep_status backstep_find_near(const backstep_world* world, const backstep_shape* shape,
                                   backstep_pose pose, float within, const backstep_filter* filter,
                                   backstep_hit* hits, size_t capacity, size_t* count) {
    const auto ask = [&](const Queries& queries, const QueryFilter& seen, std::vector<Proximity>& found) {
        queries.closest_points(given(shape, "shape").for_queries(), from_c(pose), within, found, seen);
    };
    return answer<Proximity>(world, filter, hits, capacity, count, ask);
}
