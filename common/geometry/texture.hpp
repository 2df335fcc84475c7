#pragma once

#include <backstep/geometry.hpp>

namespace backstep::geometry {

/// Throws DecodeError unless the asset is one that build_texture could have made.
void check_texture(const Asset& asset);
Texture read_texture(const Asset& asset);

/// Half as wide and high, rounded down, and at least one pixel. It has the same bits on every platform.
Texture halved(const Texture& texture);

}  // namespace backstep::geometry
