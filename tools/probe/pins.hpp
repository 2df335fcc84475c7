// The file of pinned hashes, and the rule for changing it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace backstep::probe {

struct Pin {
    std::string scene;
    std::int64_t last_tick = 0;
    std::string hash;   ///< Of the last state.
    std::string chain;  ///< Over all states, so that a difference that heals still shows.

    bool operator==(const Pin&) const = default;
};

struct Pins {
    std::uint32_t revision = 0;
    std::vector<Pin> runs;
};

std::string to_text(const Pins& pins);
/// Throws UsageError.
Pins read_pins(const std::string& path);

/// Builds of one revision play together, so within a revision pins may be added, but none changed or dropped.
/// Says why `next` breaks that rule, if it does.
std::optional<std::string> find_objection(const Pins& pinned, const Pins& next);

}  // namespace backstep::probe
