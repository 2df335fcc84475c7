// The game's sounds, computed from sines and filtered noise.
#pragma once

#include <cstdint>
#include <vector>

namespace backstep::client {

enum class Clip : std::uint8_t { knock, thump, jump, dash, shot, horn, count };

inline constexpr int kSampleRate = 44100;

/// One channel, which starts and ends in silence, with its peak at 90% of full scale.
std::vector<std::int16_t> synthesize(Clip clip);

}  // namespace backstep::client
