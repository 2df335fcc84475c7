#include "hud/hud.hpp"

#include <algorithm>
#include <cmath>

#include "view/bodies.hpp"

namespace backstep::client {
namespace {

/// More would hide the scene. The nearest players get them.
constexpr std::size_t kMaxNameTags = 24;
/// A name that would cover another moves up by as many lines as it must, or else is left out.
constexpr int kMaxLift = 3;

class HudCanvas final : public Hud, Canvas {
public:
    HudCanvas(const HudContent& content, Area area, const Fonts& fonts)
        : Canvas(area, fonts), content_(content) {}

    void draw() {
        std::vector<LabelBox> taken(content_.taken.begin(), content_.taken.end());
        const std::optional<Vec3> interest_m = content_.client.camera_target(view(), self()).interest_m;
        if (live() && interest_m)
            taken.push_back(
                edge_pointer(content_.camera, *interest_m, content_.client.interest_name, kWhite));
        if (live()) taken.push_back(crosshair());
        taken.push_back(connection(content_));
        names(content_, std::move(taken));
        covered_below_ = content_.covered_below + hints(content_.hints, content_.covered_below);
        if (content_.client.draw_hud) content_.client.draw_hud(*this);
    }

    [[nodiscard]] const SceneView& view() const override { return content_.view; }
    [[nodiscard]] PlayerSlot self() const override { return content_.self; }
    [[nodiscard]] bool live() const override { return content_.live; }
    [[nodiscard]] std::string_view name_of(PlayerSlot slot) const override {
        return slot < content_.roster.size() ? std::string_view(content_.roster[slot]) : "";
    }
    [[nodiscard]] Vec2 size() const override { return size_ / fonts_.scale; }
    [[nodiscard]] std::string key_of(std::size_t action) const override {
        return action < content_.action_keys.size() ? content_.action_keys[action] : "";
    }

    void plate(Vec2 centre, Vec2 size, std::uint32_t colour, float opacity, HudCorners corners) override {
        constexpr std::array kCorners{ImDrawFlags_RoundCornersAll, ImDrawFlags_RoundCornersNone,
                                      ImDrawFlags_RoundCornersLeft, ImDrawFlags_RoundCornersRight};
        plate(centre * fonts_.scale, size * fonts_.scale, ink(colour, opacity),
              kCorners.at(static_cast<std::size_t>(corners)));
    }
    void text(Vec2 at, std::string_view text, const HudText& style) override {
        const std::array fonts{fonts_.small, fonts_.bold, fonts_.score};
        pen(fonts.at(static_cast<std::size_t>(style.font)))
            .write(at * fonts_.scale, ink(style.colour), text, style.anchor);
    }
    void banner(std::string_view title, std::string_view detail, std::uint32_t rgb) override;
    void gauge(std::string_view label, float share, std::uint32_t colour) override;

private:
    using Canvas::plate;

    [[nodiscard]] LabelBox crosshair() const;
    void names(const HudContent& content, std::vector<LabelBox> taken) const;
    void tag(const LabelBox& box, Vec2 tip, const BodyView& body) const;
    [[nodiscard]] LabelBox connection(const HudContent& content) const;
    /// Returns the height that they take.
    [[nodiscard]] float hints(std::span<const Hint> all, float above) const;

    const HudContent& content_;
    float covered_below_ = 0;
};

LabelBox HudCanvas::crosshair() const {
    const Camera& camera = content_.camera;
    const BodyView* avatar = view().find(BodyStyle::avatar, self());
    if (avatar == nullptr || content_.client.crosshair_m <= 0 || camera.avatar_m != avatar->position_m)
        return {};
    const Vec3 aim(std::sin(camera.yaw_rad), 0, std::cos(camera.yaw_rad));
    const std::optional<Vec2> centre =
        project(camera, avatar->position_m + aim * (content_.client.crosshair_m * camera.scale));
    if (!centre) return {};
    for (const auto& [colour, width] : {std::pair(ink(0, 0.55F), 4.0F), std::pair(kWhite, 2.0F)}) {
        for (const Vec2 way : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)})
            list_.AddLine(point(*centre + way * px(5 - width / 2)), point(*centre + way * px(9 + width / 2)),
                          colour, px(width));
    }
    return {*centre, Vec2(px(22))};
}

void HudCanvas::tag(const LabelBox& box, Vec2 tip, const BodyView& body) const {
    const bool own = body.player == self();
    const ImU32 colour = own ? ink(0xFFFFFF, 0.92F) : ink(body.colour, 0.9F);
    const Vec2 foot = box.centre + Vec2(0, px(8));
    plate(box.centre, box.size - px(1), colour);
    list_.AddTriangleFilled(point(foot - Vec2(px(4), 0)), point(foot + Vec2(px(4), 0)), point(tip), colour);
    const bool light = own || (body.colour >> 8U & 0xFFU) > 0xC0;
    pen(fonts_.small)
        .write(box.centre, light ? ink(palette::kPanel) : kWhite, name_of(body.player), kCentred);
}

void HudCanvas::names(const HudContent& content, std::vector<LabelBox> taken) const {
    struct Tag {
        const BodyView* body;
        Vec2 tip;
        float distance_m;
        std::optional<LabelBox> box{};
    };
    std::vector<Tag> tags;
    for (const BodyView& body : content.view.bodies) {
        if (body.style != BodyStyle::avatar || name_of(body.player).empty()) continue;
        const float above_m = height_above_m(content.view, body) + 0.2F * content.camera.scale;
        const std::optional<Vec2> tip = project(content.camera, body.position_m + Vec3(0, above_m, 0));
        if (!tip || *tip != glm::clamp(*tip, Vec2(-px(60), 0), size_ + px(60))) continue;
        const bool own = body.player == content.self;
        tags.push_back({&body, *tip, own ? 0 : glm::distance(body.position_m, content.camera.eye_m)});
    }
    std::ranges::sort(tags, {}, &Tag::distance_m);
    tags.resize(std::min(tags.size(), kMaxNameTags));
    for (Tag& one : tags) {
        LabelBox box{glm::round(one.tip - Vec2(0, px(13))),
                     {pen(fonts_.small).measure(name_of(one.body->player)).x + px(13), px(17)}};
        for (int lift = 0; lift < kMaxLift && !box.is_clear_of(taken); ++lift) box.centre.y -= px(18);
        if (box.is_clear_of(taken)) one.box = taken.emplace_back(box);
    }
    // The highest first, so that its long point goes behind the others.
    std::ranges::stable_sort(tags, {}, [](const Tag& one) { return one.box.value_or(LabelBox()).centre.y; });
    for (const Tag& one : tags) {
        if (one.box) tag(*one.box, glm::round(one.tip), *one.body);
    }
}

LabelBox HudCanvas::connection(const HudContent& content) const {
    const Vec2 size(
        std::max(pen(fonts_.bold).measure(content.title).x, pen(fonts_.small).measure(content.status).x) +
            px(20),
        px(38));
    const bool fits_beside_score = size.x + px(125) < size_.x / 2;
    const Vec2 corner(px(11), fits_beside_score ? px(11) : px(55));
    plate(corner + size / 2.0F, size, kPlate);
    pen(fonts_.bold).write(corner + Vec2(px(10), px(4)), kWhite, content.title);
    pen(fonts_.small).write(corner + Vec2(px(10), px(21)), ink(0xCFD6E2), content.status);
    return {corner + size / 2.0F, size};
}

void HudCanvas::banner(std::string_view title, std::string_view detail, std::uint32_t rgb) {
    const ImU32 colour = ink(rgb, 0.85F);
    const Pen large = pen(pen(fonts_.banner).measure(title).x < size_.x ? fonts_.banner : fonts_.score);
    const float half_height = large.measure(title).y / 2 + px(20);
    // Below the avatar, because above it is what the player looks at.
    const Vec2 centre(size_.x / 2, std::min(0.78F * size_.y, size_.y - half_height - px(96)));
    const ImU32 clear = colour & ~IM_COL32_A_MASK;
    const auto band = [&](float from, float to, ImU32 left, ImU32 right) {
        list_.AddRectFilledMultiColor(point({from * size_.x, centre.y - half_height}),
                                      point({to * size_.x, centre.y + half_height}), left, right, right,
                                      left);
    };
    band(0, 0.3F, clear, colour);
    band(0.3F, 0.7F, colour, colour);
    band(0.7F, 1, colour, clear);
    large.write(centre + Vec2(px(2), -px(7)), ink(0, 0.35F), title, kCentred);
    large.write(centre + Vec2(0, -px(9)), kWhite, title, kCentred);
    pen(fonts_.bold).write({centre.x, centre.y + half_height - px(16)}, kWhite, detail, kCentred);
}

float HudCanvas::hints(std::span<const Hint> all, float above) const {
    const Pen small = pen(fonts_.small);
    const auto width_of = [&](const Hint& hint) {
        return small.measure(hint.key).x + small.measure(hint.action).x + px(24);
    };
    std::vector<const Hint*> shown;
    float width = px(2);
    for (const bool essential : {true, false}) {
        for (const Hint& hint : all) {
            if (hint.essential != essential) continue;
            if (width + width_of(hint) >= size_.x - px(12)) break;
            width += width_of(hint);
            shown.push_back(&hint);
        }
    }
    if (shown.empty()) return 0;
    std::ranges::sort(shown);
    Vec2 at((size_.x - width) / 2 + px(6), size_.y - above - px(22));
    plate({size_.x / 2, at.y}, {width, px(26)}, kPlate);
    for (const Hint* listed : shown) {
        const Hint& hint = *listed;
        const float key_width = small.measure(hint.key).x + px(8);
        plate(at + Vec2(key_width / 2, 0), {key_width, px(16)}, ink(0xFFFFFF, 0.88F));
        small.write(at + Vec2(px(4), 0), ink(palette::kPanel), hint.key, {0, 0.5F});
        small.write(at + Vec2(key_width + px(4), 0), kWhite, hint.action, {0, 0.5F});
        at.x += width_of(hint);
    }
    return px(35);
}

void HudCanvas::gauge(std::string_view label, float share, std::uint32_t colour) {
    const Vec2 centre(size_.x / 2, size_.y - covered_below_ - px(17));
    covered_below_ += px(26);
    const Vec2 size(px(150), px(18));
    plate(centre, size + px(4), kPlate);
    const bool ready = share >= 1;
    const float filled = size.x * std::clamp(share, 0.0F, 1.0F);
    plate(centre - Vec2((size.x - filled) / 2, 0), {filled, size.y},
          ready ? ink(colour) : ink(palette::kPending));
    pen(fonts_.small).write(centre, kWhite, label, kCentred);
}

}  // namespace

void draw_hud(const HudContent& content, Area area, const Fonts& fonts) {
    HudCanvas(content, area, fonts).draw();
}

}  // namespace backstep::client
