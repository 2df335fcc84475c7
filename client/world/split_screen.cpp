#include "world/split_screen.hpp"

namespace backstep::client {

std::vector<Area> split_screen(Vec2 size, std::size_t players) {
    constexpr float kGap = 2;
    if (players < 2) return {{size}};
    const Vec2 half = glm::max(glm::floor((size - kGap) / 2.0F), Vec2(1));
    const Vec2 second = glm::max(size - half, Vec2(0));
    const Area bottom{{size.x, half.y}, {0, second.y}};
    if (players == 2 && size.x > 2 * size.y) return {{{half.x, size.y}}, {{half.x, size.y}, {second.x, 0}}};
    if (players == 2) return {{bottom.size}, bottom};
    if (players == 3) return {{half}, {half, {second.x, 0}}, bottom};
    return {{half}, {half, {second.x, 0}}, {half, {0, second.y}}, {half, second}};
}

}  // namespace backstep::client
