#include "render/draw_list.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <bit>
#include <limits>

#include "render/backdrop.hpp"
#include "render/ground_marks.hpp"
#include "view/bodies.hpp"
#include "world/sight.hpp"

namespace backstep::client {
namespace {

constexpr float kFadedOpacity = 0.25F;
constexpr auto kFirstPiece = static_cast<std::uint32_t>(Mesh::count);

/// The four sides of what a matrix shows. The camera's meet at the eye, so they cull what is behind it too.
class Frustum {
public:
    explicit Frustum(const glm::mat4& world_to_clip) {
        const glm::mat4 rows = glm::transpose(world_to_clip);
        planes_ = {rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1], rows[3] - rows[1]};
        for (glm::vec4& plane : planes_) plane /= glm::length(Vec3(plane));
    }

    [[nodiscard]] bool touches(Vec3 centre_m, float radius_m) const {
        return std::all_of(planes_.begin(), planes_.end(), [&](const glm::vec4& plane) {
            return glm::dot(plane, glm::vec4(centre_m, 1)) >= -radius_m;
        });
    }

private:
    std::array<glm::vec4, 4> planes_;
};

/// Covers what lies ahead of the camera. It moves by whole texels, or the edges of shadows would crawl.
glm::mat4 world_to_shadow(const Camera& camera, float reach_m, float texel_m) {
    const float half_depth_m = 120 * camera.scale;
    const glm::mat4 world_to_sun = glm::lookAt(Vec3(0), -kTowardsSun, Vec3(0, 1, 0));
    const Vec3 middle_m = camera.eye_m + camera.forward() * (0.7F * reach_m);
    const Vec3 centre = glm::round(Vec3(world_to_sun * glm::vec4(middle_m, 1)) / texel_m) * texel_m;
    return glm::orthoRH_ZO(centre.x - reach_m, centre.x + reach_m, centre.y + reach_m, centre.y - reach_m,
                           -centre.z - half_depth_m, -centre.z + half_depth_m) *
           world_to_sun;
}

float top_m(const BodyView& ground) {
    return ground.position_m.y + ground.size_m.y;
}

Material material_of(const BodyView& body, const Camera& camera) {
    if (body.finish == BodyFinish::transparent) return Material::glass;
    if (is_composite(body.shape)) return Material::model;
    if (body.shape != ShapeKind::box && body.shape != ShapeKind::hull) return Material::round;
    return is_ground(body, camera.scale) ? Material::ground : Material::flat;
}

Material fading(Material material) {
    if (material == Material::model) return Material::fading_model;
    return material == Material::round ? Material::fading_round : Material::fading_flat;
}

Mesh round_mesh_for(const BodyView& body, float distance_m, const Quality& quality) {
    return body.size_m.x < quality.coarse_below_rad * distance_m ? Mesh::coarse_round : Mesh::fine_round;
}

Pattern pattern_of(const BodyView& body) {
    if (body.shape == ShapeKind::hull || is_composite(body.shape)) return Pattern::plain;
    if (body.shape == ShapeKind::box) {
        const bool cube = body.size_m.x == body.size_m.y && body.size_m.y == body.size_m.z;
        return body.style != BodyStyle::scenery && cube ? Pattern::crate : Pattern::edged;
    }
    switch (body.style) {
        case BodyStyle::ball: return Pattern::football;
        case BodyStyle::avatar: return Pattern::avatar;
        case BodyStyle::projectile: return Pattern::glow;
        case BodyStyle::prop: return body.shape == ShapeKind::capsule ? Pattern::band : Pattern::quarters;
        default: break;
    }
    return Pattern::plain;
}

/// As shaders/streak.vert reads an instance.
DrawInstance strip_of(const Streak& streak, Vec3 eye_m) {
    const auto half_width = [&](const Streak::End& end) {
        const Vec3 across = glm::cross(end.along, eye_m - end.position_m);
        return across * (end.radius_m / (glm::length(across) + 1e-6F));
    };
    const auto& [head, tail] = streak.ends;
    return {.axis_x = head.position_m - half_width(head),
            .stretch = head.opacity,
            .axis_y = head.position_m + half_width(head),
            .pattern = tail.opacity,
            .axis_z = tail.position_m - half_width(tail),
            .origin_m = tail.position_m + half_width(tail),
            .colour = unpack_colour(streak.colour)};
}

}  // namespace

void DrawList::build(const SceneView& view, const Camera& camera, float aspect, const Quality& quality,
                     const Extras& extras) {
    const float reach_m = quality.shadow_reach_m * camera.scale;
    const float texel_m = 2 * reach_m / static_cast<float>(quality.shadow_map_size);
    uniforms_ = {.world_to_clip = camera.world_to_clip(aspect),
                 .world_to_shadow = world_to_shadow(camera, reach_m, texel_m),
                 .eye = {camera.eye_m, 1},
                 .sun = {kTowardsSun, texel_m},
                 .haze = {unpack_colour(kHazeColour), 1},
                 .avatar = {camera.avatar_m.value_or(camera.eye_m), 1},
                 .zenith = sky_light().zenith,
                 .sky_light = sky_light().on_faces};
    grounds_.clear();
    entries_.clear();
    unsorted_.clear();
    add_bodies(view, camera, quality);
    add_extras(view, camera, quality, extras);
    add(Material::backdrop, Mesh::backdrop, 0, {});
    if (quality.rich) add(Material::occlusion, Mesh::square, 0, {});
    if (camera.scale != 1) magnify(1 / camera.scale);
    add_marks(extras.ground_marks, 1 / camera.scale);
    sort_into_batches();
}

void DrawList::add_bodies(const SceneView& view, const Camera& camera, const Quality& quality) {
    const Frustum seen(uniforms_.world_to_clip);
    const Frustum sunlit(uniforms_.world_to_shadow);
    candidates_.clear();
    if (scenery_.update(view)) surroundings_.forget();
    models_.update(view);
    for (const SceneryChunks::Chunk& chunk : scenery_.chunks()) {
        if (!seen.touches(chunk.centre_m, chunk.radius_m) && !sunlit.touches(chunk.centre_m, chunk.radius_m))
            continue;
        for (const std::uint32_t piece : chunk.pieces)
            candidates_.push_back(&view.bodies[scenery_.body_index(piece)]);
    }
    // The lowest ground has nothing to shade, and would fill the whole shadow map.
    float lowest_ground_m = std::numeric_limits<float>::max();
    for (const BodyView* body : candidates_) {
        if (is_ground(*body, camera.scale)) lowest_ground_m = std::min(lowest_ground_m, top_m(*body));
    }
    for (const BodyView& body : view.bodies) {
        if (body.style != BodyStyle::scenery) candidates_.push_back(&body);
    }

    for (const BodyView* candidate : candidates_) {
        const BodyView& body = *candidate;
        if (body.finish == BodyFinish::invisible) continue;
        const Material material = material_of(body, camera);
        const float radius_m = bounding_radius_m(view, body);
        const float distance_m = glm::distance(body.position_m, camera.eye_m);
        const Mesh round_mesh = round_mesh_for(body, distance_m, quality);
        if (seen.touches(body.position_m, radius_m)) {
            if (material == Material::ground) grounds_.push_back(&body);
            const bool may_fade = material != Material::glass && material != Material::ground;
            const float hiding = may_fade ? obstruction(view, body, radius_m, camera) : 0;
            // A level's shader makes a window in it instead.
            const float opacity = is_surface(body.shape) ? 1 : glm::mix(1.0F, kFadedOpacity, hiding);
            add_body(view, body, hiding > 0 ? fading(material) : material, round_mesh, distance_m, opacity);
        }

        const bool casts =
            material != Material::glass && (material != Material::ground || top_m(body) > lowest_ground_m);
        if (casts && sunlit.touches(body.position_m, radius_m)) {
            add_body(view, body, Material::shadow, round_mesh, 0);
        }
    }
}

void DrawList::add_extras(const SceneView& view, const Camera& camera, const Quality& quality,
                          const Extras& extras) {
    const Frustum seen(uniforms_.world_to_clip);
    if (extras.surroundings) {
        for (const Surroundings::Part& part : surroundings_.of(view, camera.scale)) {
            if (part.shows_from(camera.eye_m) && seen.touches(part.instance.origin_m, part.radius_m))
                add(part.material, part.mesh, part.order, part.instance);
        }
    }
    for (const BodyView& ghost : extras.ghosts) {
        if (!seen.touches(ghost.position_m, bounding_radius_m(view, ghost))) continue;
        const float distance_m = glm::distance(ghost.position_m, camera.eye_m);
        add_body(view, ghost, Material::ghost, round_mesh_for(ghost, distance_m, quality), distance_m);
    }
    for (const ZoneView& zone : view.zones) {
        if (!seen.touches(zone.centre_m, glm::length(zone.half_extents_m))) continue;
        // A little smaller than it is, so that it does not flicker against the floor and the walls around it.
        const Mat3 axes = scaled(Mat3(1), zone.half_extents_m * 0.99F);
        add(Material::zone, Mesh::cube, glm::distance(zone.centre_m, camera.eye_m),
            place(axes, zone.centre_m, zone.colour, Pattern::edged));
    }
    for (const Streak& streak : extras.streaks) {
        add(Material::streak, Mesh::square, glm::distance(streak.ends[0].position_m, camera.eye_m),
            strip_of(streak, camera.eye_m));
    }
}

/// The shaders' seams, patterns and fading are made for things that measure metres.
void DrawList::magnify(float factor) {
    for (DrawInstance& instance : unsorted_) {
        for (Vec3* part : {&instance.axis_x, &instance.axis_y, &instance.axis_z, &instance.origin_m})
            *part *= factor;
    }
    const glm::mat4 back = glm::scale(glm::mat4(1), Vec3(1 / factor));
    uniforms_.world_to_clip = uniforms_.world_to_clip * back * factor;
    uniforms_.world_to_shadow *= back;
    uniforms_.eye *= glm::vec4(factor, factor, factor, 1);
    uniforms_.avatar *= glm::vec4(factor, factor, factor, 1);
    uniforms_.sun.w *= factor;
}

void DrawList::add_marks(std::span<const GroundMark> marks, float factor) {
    for (std::size_t i = 0; i < marks.size(); ++i) {
        pieces_.clear();
        const GroundMark& mark = marks[i];
        for (const BodyView* ground : grounds_) {
            BodyView slab = *ground;
            slab.size_m *= factor;
            slab.position_m *= factor;
            append_mark({mark.from_m * factor, mark.to_m * factor, mark.radius_m * factor,
                         mark.width_m * factor, mark.colour, mark.opacity},
                        slab, pieces_);
        }
        // A later mark counts as nearer, and so covers an earlier one.
        for (const DrawInstance& piece : pieces_)
            add(Material::mark, Mesh::square, static_cast<float>(marks.size() - i), piece);
    }
}

void DrawList::add_body(const SceneView& view, const BodyView& body, Material material, Mesh round_mesh,
                        float distance_m, float opacity) {
    const Mat3 axes = glm::mat3_cast(body.orientation);
    const auto painted = [&](const Mat3& own_axes, Vec3 origin_m) {
        DrawInstance instance = place(own_axes, origin_m, body.colour, pattern_of(body));
        instance.opacity = opacity;
        return instance;
    };
    if (body.shape == ShapeKind::box) {
        add(material, Mesh::cube, distance_m, painted(scaled(axes, body.size_m), body.position_m));
    } else if (body.shape == ShapeKind::hull) {
        const std::span<const Vec3> corners = view.corners_of(body);
        for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
            const Vec3 u = axes * (corners[i + 1] - corners[i]);
            const Vec3 v = axes * (corners[i + 2] - corners[i]);
            add(material, Mesh::facet, distance_m,
                painted({u, v, glm::cross(u, v)}, body.position_m + axes * corners[i]));
        }
    } else if (is_composite(body.shape)) {
        const MeshView* mesh = view.mesh_of(body);
        if (const Model* model = mesh != nullptr ? models_.find(mesh->asset.get()) : nullptr)
            add_model(*model, body, material, distance_m, opacity);
    } else if (body.shape == ShapeKind::cylinder) {
        add(material, Mesh::cylinder, distance_m, painted(scaled(axes, body.size_m), body.position_m));
    } else {
        DrawInstance instance = painted(axes * body.size_m.x, body.position_m);
        if (body.shape == ShapeKind::capsule) instance.stretch = body.size_m.y / body.size_m.x;
        add(material, round_mesh, distance_m, instance);
    }
}

void DrawList::add_model(const Model& model, const BodyView& body, Material material, float distance_m,
                         float opacity) {
    const Frustum frustum(material == Material::shadow ? uniforms_.world_to_shadow : uniforms_.world_to_clip);
    DrawInstance whole = place(glm::mat3_cast(body.orientation), body.position_m, body.colour);
    whole.stretch = body.style == BodyStyle::scenery ? 0.85F : 0.3F;  // what moves is lacquered
    whole.opacity = opacity;
    std::uint32_t mesh = kFirstPiece + models_.first_piece(model);
    for (const ModelPiece& piece : model.pieces) {
        const std::uint32_t number = mesh++;
        if (!frustum.touches(body.position_m + body.orientation * piece.centre_m, piece.radius_m)) continue;
        Material own = material;
        if (material == Material::shadow)
            own = piece.cut_out ? Material::cut_out_shadow : Material::model_shadow;
        if (material == Material::model && piece.cut_out) own = Material::cut_out;
        DrawInstance instance = whole;
        if (piece.colour != Vec3(1))
            instance.colour = glm::convertLinearToSRGB(glm::convertSRGBToLinear(whole.colour) * piece.colour);
        add(own, number, distance_m, instance);
    }
}

void DrawList::add(Material material, std::uint32_t mesh, float distance_m, const DrawInstance& instance) {
    // Positive floats sort as their bits do. Opaque things go from front to back, blended ones the other way.
    const auto near_first = std::bit_cast<std::uint32_t>(distance_m);
    const std::uint64_t order = std::uint64_t{static_cast<std::uint8_t>(material)} << 56U |
                                std::uint64_t{mesh} << 32U |
                                (material > Material::backdrop ? ~near_first : near_first);
    entries_.push_back({order, static_cast<std::uint32_t>(unsorted_.size())});
    unsorted_.push_back(instance);
}

void DrawList::sort_into_batches() {
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.order < b.order; });
    sorted_.clear();
    batches_.clear();
    std::optional<std::uint64_t> last_kind;
    for (const Entry& entry : entries_) {
        if (const std::uint64_t kind = entry.order >> 32U; std::exchange(last_kind, kind) != kind) {
            const auto mesh = static_cast<std::uint32_t>(kind & 0xFFFFFFU);
            batches_.push_back({static_cast<Material>(kind >> 24U),
                                static_cast<Mesh>(std::min(mesh, kFirstPiece)),
                                static_cast<std::uint32_t>(sorted_.size()), 0,
                                mesh >= kFirstPiece ? &models_.piece(mesh - kFirstPiece) : nullptr});
        }
        ++batches_.back().instance_count;
        sorted_.push_back(unsorted_[entry.instance]);
    }
}

}  // namespace backstep::client
