// Finds bodies that are in one place, before their pairs are listed: n of them make n * n / 2.
#pragma once

#include "physics/world/tables.hpp"

namespace backstep::physics {

/// A cell of a grid that is finer than the body, hashed with the grid's size. Two bodies in one cell overlap.
inline std::uint64_t place_of(Vec3 centre_m, float inner_radius_m) {
    const std::uint32_t exponent = std::bit_cast<std::uint32_t>(inner_radius_m) >> 23;
    const float cells_per_m = std::bit_cast<float>((254 - exponent) << 23);
    // The offset makes truncation round down, and keeps round positions off the cells' borders.
    const auto cell = [&](float at_m) {
        return static_cast<std::uint64_t>(
            static_cast<std::int64_t>(static_cast<double>(at_m * cells_per_m) + 0x1p40 + 0.37));
    };
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;
    const std::uint64_t mixed =
        ((cell(centre_m.x) * kOdd + cell(centre_m.y)) * kOdd + cell(centre_m.z)) * kOdd + exponent;
    return mixed * kOdd;
}

/// Overwrites `crowded` with the bodies past kMaxBodiesInOnePlace, by rising id. One with a joint is never
/// among them. It costs all of the world's bodies.
void find_crowded(const Tables& tables, std::vector<std::pair<std::uint64_t, BodyId>>& scratch,
                  std::vector<BodyId>& crowded);

/// Says, at the cost of what moves, whether `find_crowded` could find anything.
class CrowdCounter {
public:
    using Bucket = std::uint16_t;
    static Bucket bucket_of(std::uint64_t place) { return static_cast<Bucket>(place >> 49); }

    void add(Bucket bucket) { overfull_ += ++counts_[bucket] == kMaxBodiesInOnePlace + 1 ? 1U : 0U; }
    void remove(Bucket bucket) { overfull_ -= counts_[bucket]-- == kMaxBodiesInOnePlace + 1 ? 1U : 0U; }
    [[nodiscard]] bool may_have_crowd() const { return overfull_ > 0; }

private:
    std::array<std::uint32_t, 1U << 15> counts_{};
    std::uint32_t overfull_ = 0;
};

}  // namespace backstep::physics
