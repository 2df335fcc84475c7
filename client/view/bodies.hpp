// Finding and measuring the bodies of a view.
#pragma once

#include <algorithm>

#include "arena/view.hpp"

namespace backstep::client {

/// Where the body with this id is among a view's bodies, or would have to be inserted.
auto place_of(auto& bodies, std::uint32_t id) {
    return std::ranges::lower_bound(bodies, id, {}, &arena::BodyView::id);
}

/// Each is null if there is none.
template <class View>
auto* find_body(View& view, std::uint32_t id) {
    const auto body = place_of(view.bodies, id);
    return body != view.bodies.end() && body->id == id ? &*body : nullptr;
}
const arena::BodyView* find_avatar(const arena::ArenaView& view, PlayerSlot player);
const arena::BodyView* find_ball(const arena::ArenaView& view);

/// The radius of a sphere about the body's position that holds all of it.
float bounding_radius_m(const arena::ArenaView& view, const arena::BodyView& body);

}  // namespace backstep::client
