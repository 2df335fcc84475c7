#include "hud/canvas.hpp"

#include <algorithm>
#include <cmath>

namespace backstep::client {

Canvas::Canvas(Area area, const Fonts& fonts)
    : corner_(area.corner), size_(area.size), fonts_(fonts), list_(*ImGui::GetBackgroundDrawList()) {
    list_.PushClipRect(point({}), point(size_));
}

Canvas::~Canvas() {
    list_.PopClipRect();
}

void Canvas::plate(Vec2 centre, Vec2 size, ImU32 colour, ImDrawFlags corners) const {
    list_.AddRectFilled(point(glm::round(centre - size / 2.0F)), point(glm::round(centre + size / 2.0F)),
                        colour, px(5), corners);
}

glm::vec4 Canvas::to_clip(const Camera& camera, Vec3 position_m) const {
    return camera.world_to_clip(size_.x / size_.y) * glm::vec4(position_m, 1);
}

std::optional<Vec2> Canvas::project(const Camera& camera, Vec3 position_m) const {
    const glm::vec4 clip = to_clip(camera, position_m);
    if (clip.w < 1) return {};
    return (Vec2(clip) / clip.w * 0.5F + 0.5F) * size_;
}

LabelBox Canvas::edge_pointer(const Camera& camera, Vec3 position_m, std::string_view text,
                              ImU32 colour) const {
    const glm::vec4 clip = to_clip(camera, position_m);
    if (std::max(std::fabs(clip.x), std::fabs(clip.y)) < clip.w) return {};
    // What is behind the camera belongs at the bottom edge.
    const Vec2 way = glm::normalize(Vec2(clip.x, clip.w > 0 ? clip.y : std::fabs(clip.y) + 0.01F) * size_);
    const Vec2 share = glm::abs(way) / glm::max(size_ / 2.0F - Vec2(px(20), px(96)), Vec2(1));
    const Vec2 at = size_ / 2.0F + way / std::max(share.x, share.y);
    const Vec2 side = Vec2(-way.y, way.x) * px(8);
    list_.AddTriangleFilled(point(at + way * px(12)), point(at + side), point(at - side), colour);

    const Vec2 half(pen(fonts_.small).measure(text).x / 2 + px(7), px(11));
    const Vec2 outwards = glm::sign(way) * (share.x > share.y ? Vec2(1, 0) : Vec2(0, 1));
    const Vec2 centre = glm::max(half, glm::min(at - outwards * (half + px(7)), size_ - half));
    plate(centre, 2.0F * half, kPlate);
    pen(fonts_.small).write(centre, kWhite, text, kCentred);
    return {centre, 2.0F * half};
}

}  // namespace backstep::client
