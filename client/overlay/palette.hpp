// The overlay's colours. Hues are from Okabe and Ito's set for colour-blind readers. Mispredictions are cool
// and desyncs warm, and each verdict also has a height of its own, so that no meaning rests on hue alone.
#pragma once

#include <imgui.h>

#include <cstdint>

namespace backstep::client {

/// From 0xRRGGBB.
constexpr ImU32 ink(std::uint32_t rgb, float opacity = 1) {
    return IM_COL32(rgb >> 16U & 0xFFU, rgb >> 8U & 0xFFU, rgb & 0xFFU, static_cast<unsigned>(opacity * 255));
}

namespace palette {

inline constexpr std::uint32_t kPanel = 0x12161E;
inline constexpr std::uint32_t kWell = 0x1C222D;
inline constexpr std::uint32_t kRule = 0x323B4B;
inline constexpr std::uint32_t kText = 0xEEF1F6;
inline constexpr std::uint32_t kQuietText = 0x9AA5B8;
inline constexpr std::uint32_t kInjectButton = 0xB3440C;

inline constexpr std::uint32_t kPending = 0x6B7587;
inline constexpr std::uint32_t kMatch = 0x009E73;
inline constexpr std::uint32_t kDesync = 0xFF6A1F;
inline constexpr std::uint32_t kRepaired = 0xF0E442;
inline constexpr std::uint32_t kMisprediction = 0x56B4E9;
inline constexpr std::uint32_t kReused = 0x8894A8;
inline constexpr std::uint32_t kRoundTrip = 0xDCE2EC;
inline constexpr std::uint32_t kSent = 0xCC79A7;
inline constexpr std::uint32_t kReceived = 0xDCE2EC;

}  // namespace palette
}  // namespace backstep::client
