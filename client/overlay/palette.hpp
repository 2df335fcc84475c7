// The overlay's colours. Most hues are from Okabe and Ito's set for colour-blind readers. Magenta means a
// desync and nothing else, since teams are seldom given it. Each verdict also has a height of its own, so
// that no meaning rests on hue alone.
#pragma once

#include <cstdint>

/// Each is 0xRRGGBB.
namespace backstep::client::palette {

inline constexpr std::uint32_t kPanel = 0x12161E;
inline constexpr std::uint32_t kWell = 0x1C222D;
inline constexpr std::uint32_t kRule = 0x323B4B;
inline constexpr std::uint32_t kText = 0xEEF1F6;
inline constexpr std::uint32_t kQuietText = 0x9AA5B8;
inline constexpr std::uint32_t kControl = 0x262E3C;
inline constexpr std::uint32_t kChosen = 0x4A5B78;
inline constexpr std::uint32_t kInjectButton = 0x9C1680;
inline constexpr std::uint32_t kButton = 0x2C3546;
inline constexpr std::uint32_t kPlayButton = 0x2468D8;
inline constexpr std::uint32_t kHostButton = 0xC2551A;
inline constexpr std::uint32_t kTextBox = 0x080A0F;

inline constexpr std::uint32_t kPending = 0x6B7587;
inline constexpr std::uint32_t kMatch = 0x009E73;
inline constexpr std::uint32_t kDesync = 0xFF3DDB;
inline constexpr std::uint32_t kRepaired = 0xF0E442;
inline constexpr std::uint32_t kMisprediction = 0x56B4E9;
inline constexpr std::uint32_t kReused = 0x8894A8;
/// For what has no colour of its own.
inline constexpr std::uint32_t kFirstLine = 0xDCE2EC;
inline constexpr std::uint32_t kSecondLine = 0xE69F00;
/// Trouble that is not a desync.
inline constexpr std::uint32_t kWarning = 0xFFB877;

// In the 3D view.
inline constexpr std::uint32_t kGhost = 0xE3C2FF;
inline constexpr std::uint32_t kAwake = 0xF2F4F8;
inline constexpr std::uint32_t kAsleep = 0x3A4254;
inline constexpr std::uint32_t kResimulated = 0x1E90FF;
inline constexpr std::uint32_t kBystander = 0xAAB0BC;

}  // namespace backstep::client::palette
