// The scenes of the benchmarks that need a generated mesh.
#pragma once

#include <string>

namespace backstep::peers {

/// Of the hills that most of them stand on.
float height_m(float x, float z);

void write_levels(const std::string& folder);

}  // namespace backstep::peers
