#pragma once

#include <backstep.h>
#include <gmock/gmock.h>

#include <memory>

namespace backstep::testing {

inline void ok(backstep_status status) {
    if (status != BACKSTEP_OK) throw std::runtime_error(backstep_last_error());
}

template <class Struct>
Struct sized() {
    return Struct{sizeof(Struct)};
}

template <class Struct>
Struct defaults(backstep_status (*fill)(Struct*)) {
    auto def = sized<Struct>();
    ok(fill(&def));
    return def;
}

/// `create` takes the arguments, and then where to put the handle.
template <class Handle>
std::shared_ptr<Handle> make(void (*destroy)(Handle*), auto create, auto... arguments) {
    Handle* handle = nullptr;
    ok(create(arguments..., &handle));
    return {handle, destroy};
}

inline auto new_world() {
    return make(backstep_world_destroy, backstep_world_create, nullptr);
}

inline auto new_shape(auto create, auto... arguments) {
    return make(backstep_shape_destroy, create, arguments...);
}

inline std::uint64_t hash_of(const backstep_world* world) {
    std::uint64_t hash = 0;
    ok(backstep_world_hash(world, &hash));
    return hash;
}

MATCHER_P2(FailsWith, status, words, "") {
    *result_listener << "whose message is: " << backstep_last_error();
    return arg == status && std::string(backstep_last_error()).find(words) != std::string::npos;
}

}  // namespace backstep::testing
