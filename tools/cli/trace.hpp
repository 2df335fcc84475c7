// The trace: CSV with a row for each dynamic body on each traced tick. Floats read back as the same bits.
#pragma once

#include "arena/state.hpp"
#include "netcode/recording/contents.hpp"

namespace backstep::cli {

inline constexpr std::string_view kTraceHeader = "tick,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep\n";

std::string trace_rows(const arena::ArenaState& state);
std::string trace_rows(Tick tick, const netcode::Stage& stage, const netcode::PoseFrame& frame);

}  // namespace backstep::cli
