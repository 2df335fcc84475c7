// What a recording holds besides states. None of it depends on the simulation revision.
#pragma once

#include <backstep/stage.hpp>

namespace backstep::netcode {

struct RecordingInfo {
    GameIdentity game;
    int tick_rate = 60;
    std::string server_name;
    std::string scene;
    std::string build;
    std::int64_t start_time_s = 0;  ///< Since 1970, in UTC.
};

struct RecordedEvent {
    enum class Kind : std::uint8_t { entered, left, desynced, repaired, count };

    Tick tick = 0;  ///< A player is in the match on the ticks of both `entered` and `left`.
    Kind kind = Kind::entered;
    PlayerSlot slot = kNoSlot;  ///< kNoSlot for a spectator.
    std::string name;
};

}  // namespace backstep::netcode
