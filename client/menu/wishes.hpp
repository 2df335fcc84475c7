#pragma once

#include <backstep/payload.hpp>

#include <set>

namespace backstep::client {

/// What the players at this client want of the match. The screens change it, and a Messenger passes it on.
struct Wishes {
    std::vector<Picks> picks;         ///< For each of them, an option of each JoinChoice.
    std::optional<std::size_t> vote;  ///< A place in ClientStatus::scenes.
    std::set<std::string> muted;

    void toggle_mute(const std::string& name) {
        if (muted.erase(name) == 0) muted.insert(name);
    }
};

}  // namespace backstep::client
