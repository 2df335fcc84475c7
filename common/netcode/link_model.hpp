#pragma once

#include <algorithm>
#include <optional>

#include "base/random.hpp"
#include "base/time.hpp"

namespace backstep::netcode {

struct LinkProfile {
    Micros round_trip = 0;
    Micros jitter = 0;  ///< The round trip varies by up to this much either way, which can reorder packets.
    float loss = 0;     ///< From 0 to 1, each way.

    [[nodiscard]] bool perfect() const { return round_trip == 0 && jitter == 0 && loss == 0; }
};

/// The fate of packets going one way over a bad link.
class LinkModel {
public:
    LinkModel(const LinkProfile& profile, std::uint64_t seed) : profile_(profile), random_(seed) {}

    /// How long the next packet takes; empty if it is lost.
    std::optional<Micros> next_delay() {
        if (random_.chance(profile_.loss)) return std::nullopt;
        const auto spread = static_cast<Micros>(random_.between(-1, 1) * static_cast<float>(profile_.jitter));
        return std::max<Micros>(0, (profile_.round_trip + spread) / 2);
    }

private:
    LinkProfile profile_;
    Random random_;
};

}  // namespace backstep::netcode
