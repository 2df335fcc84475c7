// The trace CSV: a row for each dynamic body and tick.
#pragma once

#include <backstep/stage.hpp>

namespace backstep::commands {

inline constexpr std::string_view kTraceHeader = "tick,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep\n";

std::string trace_rows(Tick tick, const Stage& stage, const PoseFrame& frame);

/// Traces the states of one match exactly: floats round-trip.
class Tracer {
public:
    Tracer(Stage stage, PoseFunction fill_poses);
    std::string rows(Tick tick, const GameState& state);

private:
    Stage stage_;
    PoseFunction fill_poses_;
    PoseFrame frame_;
};

}  // namespace backstep::commands
