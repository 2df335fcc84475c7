#include "world/marks.hpp"

#include <algorithm>

#include "view/bodies.hpp"

namespace backstep::client {
namespace {

/// A ghost that is closer to its body than both of these would only make it flicker.
constexpr float kGhostMetres = 0.03F;
constexpr float kGhostHalfAngleCosine = 0.9995F;

/// Okabe and Ito's, without the green of grass and the colour of a desync; and four more. Their
/// number is odd, so that bodies whose ids are eight apart differ too.
constexpr std::array<std::uint32_t, 9> kIslandColours{0x56B4E9, 0xE69F00, 0xD55E00, 0xF0E442, 0x0072B2,
                                                      0xF2F4F8, 0x7B4FD6, 0xA8324A, 0x7FE3D0};

std::uint32_t colour_of(const BodyView& body, const Insight& insight) {
    switch (insight.options.colouring) {
        case Colouring::island: {
            const std::uint32_t island =
                body.id < insight.islands.size() ? insight.islands[body.id] : body.id;
            return kIslandColours[island % kIslandColours.size()];
        }
        case Colouring::resimulation:
            if (body.id < insight.resimulated.size() && insight.resimulated[body.id])
                return palette::kResimulated;
            [[fallthrough]];
        case Colouring::sleep: return body.asleep ? palette::kAsleep : palette::kAwake;
        default: return body.colour;
    }
}

std::vector<LegendEntry> legend_of(Colouring colouring) {
    switch (colouring) {
        case Colouring::island: return {{kIslandColours[0], "one island"}, {kIslandColours[1], "another"}};
        case Colouring::sleep: return {{palette::kAwake, "awake"}, {palette::kAsleep, "asleep"}};
        case Colouring::resimulation:
            return {{palette::kResimulated, "simulated again"},
                    {palette::kAwake, "awake, left as it was"},
                    {palette::kAsleep, "asleep"}};
        default: return {};
    }
}

}  // namespace

std::vector<Highlight> find_highlights(std::span<const FieldDifference> differences, const BodyNames& names,
                                       const SceneView& view, std::span<const Highlight> earlier) {
    std::vector<Highlight> found;
    for (const FieldDifference& difference : differences) {
        for (const BodyNames::Body& named : names.bodies_of(difference.name.object)) {
            const auto same = [&](const Highlight& other) { return other.body.id == named.id; };
            if (std::ranges::any_of(found, same)) continue;
            if (const BodyView* body = view.find(named.id)) {
                if (body->style != BodyStyle::scenery)
                    found.push_back({named.name, *body, bounding_radius_m(view, *body)});
            } else if (const auto before = std::ranges::find_if(earlier, same); before != earlier.end()) {
                found.emplace_back(*before).gone = true;
            }
        }
    }
    return found;
}

std::vector<std::uint32_t> lasting_bodies_in_sight(const SceneView& view, const Camera& camera,
                                                   float aspect) {
    constexpr std::size_t kMost = 16;
    constexpr float kInnerShare = 0.8F;  // of the picture
    const glm::mat4 to_clip = camera.world_to_clip(aspect);
    std::vector<std::tuple<bool, float, std::uint32_t>> seen;
    for (const BodyView& body : view.bodies) {
        if (!body.dynamic || body.style == BodyStyle::projectile || body.finish == BodyFinish::invisible)
            continue;
        const glm::vec4 clip = to_clip * glm::vec4(body.position_m, 1);
        const float distance_m = glm::distance(body.position_m, camera.avatar_m.value_or(camera.eye_m));
        if (std::max(std::abs(clip.x), std::abs(clip.y)) < kInnerShare * clip.w)
            seen.emplace_back(body.asleep && distance_m > 0, distance_m, body.id);
    }
    std::vector<std::tuple<bool, float, std::uint32_t>> best(std::min(seen.size(), kMost));
    std::ranges::partial_sort_copy(seen, best);
    std::vector<std::uint32_t> ids(best.size());
    std::ranges::transform(best, ids.begin(), [](const auto& one) { return std::get<2>(one); });
    return ids;
}

void Marks::apply(const Insight& insight, std::vector<Highlight> highlights, bool inspecting,
                  SceneView& view) {
    highlights_ = std::move(highlights);
    const bool alone = inspecting && !highlights_.empty() && insight.options.colouring == Colouring::scene;
    legend_ = legend_of(insight.options.colouring);
    for (BodyView& body : view.bodies) {
        if (body.style != BodyStyle::scenery)
            body.colour = alone ? palette::kBystander : colour_of(body, insight);
    }
    ghosts_.clear();
    threads_.clear();
    if (insight.options.ghosts) {
        find_ghosts(insight.confirmed, view);
        legend_.push_back({palette::kGhost, "ghost: last confirmed"});
    }
    for (const Highlight& highlight : highlights_) {
        if (BodyView* body = view.find(highlight.body.id)) {
            if (inspecting) body->colour = palette::kDesync;
        } else if (highlight.body.shape != ShapeKind::hull && !is_composite(highlight.body.shape)) {
            ghosts_.emplace_back(highlight.body).colour = palette::kDesync;
        }
    }
    if (!highlights_.empty()) legend_.push_back({palette::kDesync, "differed from the server's"});
}

void Marks::find_ghosts(const SceneView& confirmed, const SceneView& view) {
    for (const BodyView& then : confirmed.bodies) {
        const BodyView* now = view.find(then.id);
        if (now == nullptr || now->finish == BodyFinish::invisible) continue;
        const bool moved = glm::distance(then.position_m, now->position_m) > kGhostMetres;
        const bool turned = then.shape != ShapeKind::sphere &&
                            std::fabs(glm::dot(then.orientation, now->orientation)) < kGhostHalfAngleCosine;
        if (!moved && !turned) continue;
        BodyView& ghost = ghosts_.emplace_back(*now);
        ghost.position_m = then.position_m;
        ghost.orientation = then.orientation;
        ghost.colour = palette::kGhost;
        if (glm::distance(then.position_m, now->position_m) > now->size_m.x)
            threads_.push_back({then.position_m, now->position_m});
    }
}

}  // namespace backstep::client
