#pragma once

#include <algorithm>

#include "overlay/gui.hpp"
#include "overlay/palette.hpp"
#include "world/camera.hpp"
#include "world/split_screen.hpp"

namespace backstep::client {

/// The room that a label takes.
struct LabelBox {
    Vec2 centre{};
    Vec2 size{};

    [[nodiscard]] bool overlaps(const LabelBox& other) const {
        return glm::all(glm::lessThan(2.0F * glm::abs(other.centre - centre), other.size + size));
    }
    [[nodiscard]] bool is_clear_of(std::span<const LabelBox> others) const {
        return std::ranges::none_of(others, [this](const LabelBox& other) { return overlaps(other); });
    }
};

/// For drawing over an area of the scene, during one frame. Places count from its corner.
class Canvas {
public:
    static constexpr ImU32 kPlate = ink(palette::kPanel, 0.72F);
    static constexpr ImU32 kWhite = ink(0xFFFFFF);
    static constexpr Vec2 kCentred{0.5F, 0.5F};

    Canvas(Area area, const Fonts& fonts);
    ~Canvas();
    Canvas(const Canvas&) = delete;
    Canvas& operator=(const Canvas&) = delete;

protected:
    [[nodiscard]] float px(float length) const { return length * fonts_.scale; }
    [[nodiscard]] Pen pen(const ImFont* font) const { return {list_, font, corner_}; }
    /// For the draw list.
    [[nodiscard]] ImVec2 point(Vec2 at) const { return client::point(corner_ + at); }
    void plate(Vec2 centre, Vec2 size, ImU32 colour, ImDrawFlags corners = ImDrawFlags_RoundCornersAll) const;
    /// Where a point is drawn, even if that is beside the picture. Empty if it is behind the camera or at it.
    [[nodiscard]] std::optional<Vec2> project(const Camera& camera, Vec3 position_m) const;
    /// An arrow at the edge, if the point is out of sight. Gives the room of its label.
    LabelBox edge_pointer(const Camera& camera, Vec3 position_m, std::string_view text, ImU32 colour) const;

    Vec2 corner_;
    Vec2 size_;
    const Fonts& fonts_;
    ImDrawList& list_;

private:
    [[nodiscard]] glm::vec4 to_clip(const Camera& camera, Vec3 position_m) const;
};

}  // namespace backstep::client
