#pragma once

#include <array>
#include <cstdint>

#include "arena/view.hpp"

namespace backstep::client {

struct TeamLook {
    const char* name;
    std::uint32_t colour;  ///< 0xRRGGBB in sRGB.
};

inline const TeamLook& team_look(std::uint8_t team) {
    static constexpr std::array<TeamLook, 3> kLooks{
        {{"Blue", arena::kTeamColours[0]}, {"Orange", arena::kTeamColours[1]}, {"", 0xC8CDD6}}};
    return kLooks[team < 2 ? team : 2];
}

}  // namespace backstep::client
