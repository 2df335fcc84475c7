// By cutting off ears. tinyobjloader's own method covers the notch of a concave face.
#include "model/polygon.hpp"

#include <algorithm>
#include <numeric>

namespace backstep::model {

void triangulate(std::span<const Vec3> corners_m, std::vector<std::array<std::uint32_t, 3>>& out) {
    if (corners_m.size() == 3) return out.push_back({0, 1, 2});
    Vec3 normal{};
    for (std::size_t i = 2; i < corners_m.size(); ++i)
        normal += glm::cross(corners_m[i - 1] - corners_m[0], corners_m[i] - corners_m[0]);
    const auto turn = [&](Vec3 a, Vec3 b, Vec3 c) { return glm::dot(glm::cross(b - a, c - a), normal); };

    std::vector<std::uint32_t> left(corners_m.size());
    std::iota(left.begin(), left.end(), 0U);
    // A face that crosses itself may have no ear. After a whole round without one, every corner counts as
    // one.
    for (std::size_t at = 0, misses = 0; left.size() >= 3;) {
        const std::size_t middle = (at + 1) % left.size();
        const std::array ear{left[at], left[middle], left[(at + 2) % left.size()]};
        const Vec3 a = corners_m[ear[0]];
        const Vec3 b = corners_m[ear[1]];
        const Vec3 c = corners_m[ear[2]];
        const auto is_inside = [&](std::uint32_t other) {
            const Vec3 p = corners_m[other];
            return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b &&
                   p != c;
        };
        if (misses < left.size()) {
            if (!(turn(a, b, c) > 0) || std::ranges::any_of(left, is_inside)) {
                ++misses;
                at = middle;
                continue;
            }
            misses = 0;
        }
        out.push_back(ear);
        left.erase(left.begin() + static_cast<std::ptrdiff_t>(middle));
        // Only the neighbours can have become ears, so one step back saves another round.
        at = (middle + 2 * left.size() - 2) % left.size();
    }
}

}  // namespace backstep::model
