#pragma once

#include <algorithm>
#include <bitset>
#include <optional>

#include "netcode/protocol/telemetry.hpp"

namespace backstep::netcode {

/// Tells lost packets from reordered ones, in a stream of one a tick. A packet is judged half a second after
/// its turn, so one that is only late is never taken for lost.
class DeliveryMeter {
public:
    explicit DeliveryMeter(Tick ticks_in_second) : patience_(ticks_in_second / 2) {}

    /// Packets are numbered in the order of their sending. A repeat changes nothing.
    void note(std::int64_t number) {
        if (!newest_) first_ = newest_.emplace(number);
        if (number <= *newest_ - patience_) return;
        // After so many, the shares have forgotten all that was before.
        for (std::int64_t next = std::max(*newest_, number - kLongestGap) + 1; next <= number; ++next) {
            if (next - patience_ >= first_) judge(place_of(next - patience_));
            arrived_[place_of(next)] = overtaken_[place_of(next)] = false;
        }
        if (!arrived_[place_of(number)]) overtaken_[place_of(number)] = number < *newest_;
        arrived_[place_of(number)] = true;
        newest_ = std::max(*newest_, number);
    }

    [[nodiscard]] const Delivery& recent() const { return recent_; }

private:
    static constexpr std::size_t kPlaces = 128;
    static_assert(kPlaces > kMaxTickRate / 2);
    static constexpr float kRemembered = 256;
    static constexpr std::int64_t kLongestGap = 2048;

    static std::size_t place_of(std::int64_t number) { return static_cast<std::size_t>(number) % kPlaces; }

    void judge(std::size_t place) {
        judged_ = std::min(judged_ + 1, kRemembered);
        recent_.lost += ((arrived_[place] ? 0.0F : 1.0F) - recent_.lost) / judged_;
        recent_.reordered += ((overtaken_[place] ? 1.0F : 0.0F) - recent_.reordered) / judged_;
    }

    std::int64_t patience_;
    std::int64_t first_ = 0;
    std::optional<std::int64_t> newest_;
    std::bitset<kPlaces> arrived_;
    std::bitset<kPlaces> overtaken_;
    float judged_ = 0;
    Delivery recent_;
};

}  // namespace backstep::netcode
