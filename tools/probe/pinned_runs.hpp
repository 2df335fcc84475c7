// The matches whose hashes every build must reproduce.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "arena/state.hpp"
#include "probe/pins.hpp"

namespace backstep::probe {

struct PinnedRun {
    std::string_view scene;  ///< A built-in one, or "workshop".
    int bots = 0;
    Tick ticks = 0;
    bool until_asleep = false;  ///< Ends sooner, on the first tick that leaves no body awake.
};

/// Each is as short as its purpose allows, because the emulators take some thirty times as long.
inline constexpr std::array kPinnedRuns{
    PinnedRun{.scene = "falling-hinges", .ticks = 3600, .until_asleep = true},
    PinnedRun{.scene = "pile", .ticks = 240},
    PinnedRun{.scene = "arena", .bots = 4, .ticks = 1200},
    PinnedRun{.scene = "tabletop", .bots = 4, .ticks = 180},
    PinnedRun{.scene = "park", .bots = 4, .ticks = 420},
    PinnedRun{.scene = "workshop", .bots = 2, .ticks = 780},
};

/// Sees state 0 and each state after it.
using Observer = std::function<void(const arena::ArenaState&)>;

/// Plays as `backstep run` does with its default seed and tick rate.
Pin play(const PinnedRun& run, int threads = 1, const Observer& observe = {});

}  // namespace backstep::probe
