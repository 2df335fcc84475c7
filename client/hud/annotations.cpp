#include "hud/annotations.hpp"

#include <algorithm>

namespace backstep::client {
namespace {

/// More than these would hide the scene. The first are those that the desync names first.
constexpr std::size_t kMaxRings = 12;
constexpr std::size_t kMaxLabels = 4;
constexpr std::size_t kMaxThreads = 256;

class Annotator : Canvas {
public:
    using Canvas::Canvas;

    void threads(const Marks& marks, const Camera& camera) const;
    [[nodiscard]] std::vector<LabelBox> highlights(std::span<const Highlight> all,
                                                   const Camera& camera) const;
    [[nodiscard]] LabelBox legend(std::span<const LegendEntry> entries) const;
    void notice(std::string_view title, std::string_view detail, std::uint32_t colour) const;
};

void Annotator::threads(const Marks& marks, const Camera& camera) const {
    for (const auto& [from_m, to_m] : marks.threads().first(std::min(marks.threads().size(), kMaxThreads))) {
        const std::optional<Vec2> from = project(camera, from_m);
        const std::optional<Vec2> to = project(camera, to_m);
        if (from && to) list_.AddLine(point(*from), point(*to), ink(palette::kGhost, 0.8F), px(1));
    }
}

std::vector<LabelBox> Annotator::highlights(std::span<const Highlight> all, const Camera& camera) const {
    const auto text_of = [](const Highlight& mark) {
        return mark.gone ? mark.name + " was here" : mark.name;
    };
    const Vec3 across(std::cos(camera.yaw_rad), 0, -std::sin(camera.yaw_rad));
    std::vector<LabelBox> boxes;
    std::vector<std::string> labels;
    std::size_t rings = 0;
    for (const Highlight& mark : all) {
        const std::optional<Vec2> centre = project(camera, mark.body.position_m);
        const std::optional<Vec2> rim = project(camera, mark.body.position_m + across * mark.radius_m);
        if (!centre || !rim || *centre != glm::clamp(*centre, Vec2(0), size_)) continue;
        // The dark edge keeps it apart from a scene of the same colour.
        const float radius = std::min(glm::distance(*centre, *rim) + px(7), size_.y);
        list_.AddCircle(point(*centre), radius, ink(0, 0.6F), 48, px(5));
        list_.AddCircle(point(*centre), radius, ink(palette::kDesync), 48, px(2.5F));

        // Players' names are above their bodies, so these go below.
        const LabelBox box{*centre + Vec2(0, radius + px(13)),
                           pen(fonts_.bold).measure(text_of(mark)) + Vec2(px(14), px(6))};
        if (boxes.size() < kMaxLabels && box.is_clear_of(boxes)) {
            boxes.push_back(box);
            labels.push_back(text_of(mark));
        }
        if (++rings == kMaxRings) break;
    }
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        plate(boxes[i].centre, boxes[i].size, ink(palette::kPanel, 0.9F));
        pen(fonts_.bold).write(boxes[i].centre, ink(palette::kDesync), labels[i], kCentred);
    }
    if (!all.empty())
        boxes.push_back(edge_pointer(camera, all[0].body.position_m, text_of(all[0]), ink(palette::kDesync)));
    return boxes;
}

LabelBox Annotator::legend(std::span<const LegendEntry> entries) const {
    if (entries.empty()) return {};
    const Pen small = pen(fonts_.small);
    Vec2 size(0, px(8) + px(17) * static_cast<float>(entries.size()));
    for (const LegendEntry& entry : entries) size.x = std::max(size.x, small.measure(entry.text).x + px(36));
    Vec2 at(px(11), px(size_.x > px(600) ? 55 : 99));  // below the server's name
    const LabelBox box{at + size / 2.0F, size};
    plate(box.centre, size, kPlate);
    at += Vec2(px(15), px(12.5F));
    for (const LegendEntry& entry : entries) {
        list_.AddCircleFilled(point(at), px(5), ink(entry.colour));
        list_.AddCircle(point(at), px(5), ink(0xFFFFFF, 0.5F));
        small.write(at + Vec2(px(11), 0), kWhite, entry.text, {0, 0.5F});
        at.y += px(17);
    }
    return box;
}

void Annotator::notice(std::string_view title, std::string_view detail, std::uint32_t colour) const {
    const float wrap = std::clamp(size_.x - px(56), 1.0F, px(440));
    const auto height_of = [&](const ImFont* font, std::string_view text) {
        return font->CalcTextSizeA(font->FontSize, FLT_MAX, wrap, text.data(), text.data() + text.size()).y +
               px(5);
    };
    const auto write = [&](Vec2 at, const ImFont* font, ImU32 paint, std::string_view text) {
        note_letters(text);
        list_.AddText(font, font->FontSize, point(at), paint, text.data(), text.data() + text.size(), wrap);
    };
    const Vec2 size(wrap + px(32), height_of(fonts_.bold, title) + height_of(fonts_.body, detail) + px(17));
    const Vec2 corner = glm::round(Vec2((size_.x - size.x) / 2, px(size_.x > px(800) ? 60 : 100)));
    plate(corner + size / 2.0F, size + px(4), ink(colour));
    plate(corner + size / 2.0F, size, ink(palette::kPanel));
    const Vec2 at = corner + Vec2(px(16), px(11));
    write(at, fonts_.bold, ink(colour), title);
    write(at + Vec2(0, height_of(fonts_.bold, title)), fonts_.body, kWhite, detail);
}

}  // namespace

std::vector<LabelBox> draw_marks(const Marks& marks, const Camera& camera, Area area, const Fonts& fonts) {
    const Annotator annotator(area, fonts);
    annotator.threads(marks, camera);
    std::vector<LabelBox> taken = annotator.highlights(marks.highlights(), camera);
    taken.push_back(annotator.legend(marks.legend()));
    return taken;
}

void draw_notice(std::string_view title, std::string_view detail, Vec2 size, const Fonts& fonts,
                 std::uint32_t colour) {
    Annotator({size}, fonts).notice(title, detail, colour);
}

void draw_trouble(const MatchLog& log, Vec2 size, const Fonts& fonts) {
    if (log.reconnecting()) {
        draw_notice("Connection lost, rejoining...",
                    "The match goes on for you as soon as the server answers.", size, fonts);
    } else if (log.health().silent) {
        draw_notice("No answer from the server", "What you see is a guess until it answers again.", size,
                    fonts);
    } else if (log.diverging()) {
        draw_notice(
            "Repairs do not last",
            "Each is soon followed by another desync, as when two builds compute differently. Click a "
            "desync in the overlay for its cause.",
            size, fonts);
    } else if (log.health().overloaded) {
        draw_notice("This machine cannot keep up", "It predicts less far, so your input acts later.", size,
                    fonts);
    }
}

}  // namespace backstep::client
