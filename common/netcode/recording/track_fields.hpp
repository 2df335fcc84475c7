// What the writer and the reader of the pose track agree on. docs/recordings.md gives the format.
#pragma once

#include <cstdint>

namespace backstep::netcode::track {

// The parts that a sample has.
inline constexpr std::uint8_t kData = 1;
inline constexpr std::uint8_t kZones = 2;
inline constexpr std::uint8_t kMeshes = 4;

// A body's flags. None means that it has gone.
inline constexpr std::uint8_t kPresent = 1;
inline constexpr std::uint8_t kAsleep = 2;
inline constexpr std::uint8_t kJumped = 4;
inline constexpr std::uint8_t kDescribed = 8;
inline constexpr int kFormat1TeamShift = 4;

// The flags of a body's description.
inline constexpr std::uint8_t kDynamicLook = 1;
inline constexpr std::uint8_t kLookWithOrigin = 2;
inline constexpr std::uint8_t kLookWithSlot255 = 4;  ///< Else a player of 255 is none.

/// In place of a mesh's number of triangles: the id of its asset follows.
inline constexpr std::uint64_t kAssetMesh = 1025;

inline constexpr double kStepsPerMetre = 1000;
inline constexpr double kStepsPerUnit = 2048;

}  // namespace backstep::netcode::track
