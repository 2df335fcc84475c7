// Decides what to draw and in which order. It knows nothing of Vulkan.
#pragma once

#include <glm/vec4.hpp>

#include <span>

#include "render/models.hpp"
#include "render/quality.hpp"
#include "render/scenery_chunks.hpp"
#include "world/camera.hpp"

namespace backstep::client {

/// Each has a pipeline of its own, since a software renderer runs both sides of every branch. They are drawn
/// in this order: what hides most comes first, and what is blended comes last.
enum class Material : std::uint8_t {
    shadow,
    model_shadow,
    cut_out_shadow,
    round,
    flat,
    ground,
    model,
    cut_out,
    backdrop,
    mark,
    zone,
    streak,
    ghost,
    glass,
    count
};

constexpr bool is_shadow(Material material) {
    return material < Material::round;
}

/// As in shaders/scene.glsl.
enum class Pattern : std::uint8_t { plain, edged, crate, quarters, band, football, avatar, glow };

/// One mesh, placed and painted. The layout is that of shaders/instance.glsl.
struct DrawInstance {
    Vec3 axis_x{};
    float stretch = 0;  ///< Half a capsule's straight part, in radii.
    Vec3 axis_y{};
    float pattern = 0;
    Vec3 axis_z{};
    Vec3 origin_m{};
    Vec3 colour{};  ///< sRGB.
    float opacity = 1;
};

/// One draw call.
struct Batch {
    Material material = Material::shadow;
    Mesh mesh = Mesh::cube;
    std::uint32_t first_instance = 0;
    std::uint32_t instance_count = 0;
    const ModelPiece* piece = nullptr;  ///< If set, it stands in for `mesh`.
};

/// What all shaders share. The layout is that of shaders/scene.glsl.
struct SceneUniforms {
    glm::mat4 world_to_clip{1};
    glm::mat4 world_to_shadow{1};
    glm::vec4 eye{};
    glm::vec4 sun{};   ///< w: the width of one texel of the shadow map, in metres.
    glm::vec4 haze{};  ///< sRGB.
};

/// One frame's instances, culled and sorted into at most one batch for each material and mesh.
class DrawList {
public:
    /// Reuses its memory. `ghosts` are drawn as outlines, with the meshes of `view`.
    void build(const SceneView& view, const Camera& camera, float aspect, const Quality& quality,
               std::span<const BodyView> ghosts = {}, std::span<const Streak> streaks = {},
               std::span<const GroundMark> ground_marks = {});

    [[nodiscard]] const SceneUniforms& uniforms() const { return uniforms_; }
    [[nodiscard]] std::span<const DrawInstance> instances() const { return sorted_; }
    [[nodiscard]] std::span<const Batch> batches() const { return batches_; }
    [[nodiscard]] const Models& models() const { return models_; }
    /// How many bodies were culled one by one, and not with their whole chunk.
    [[nodiscard]] std::size_t bodies_tested() const { return candidates_.size(); }

private:
    struct Entry {
        std::uint64_t order;  ///< Material, then mesh, then distance.
        std::uint32_t instance;
    };

    /// The pieces of models are numbered from Mesh::count on.
    void add(Material material, std::uint32_t mesh, float distance_m, const DrawInstance& instance);
    void add(Material material, Mesh mesh, float distance_m, const DrawInstance& instance) {
        add(material, static_cast<std::uint32_t>(mesh), distance_m, instance);
    }
    void add_model(const Model& model, const BodyView& body, Material material, float distance_m);
    void add_body(const SceneView& view, const BodyView& body, Material material, Mesh round_mesh,
                  float distance_m);
    void add_marks(std::span<const GroundMark> marks, float factor);
    void magnify(float factor);
    void sort_into_batches();

    SceneUniforms uniforms_;
    SceneryChunks scenery_;
    Models models_;
    std::vector<const BodyView*> candidates_;
    std::vector<const BodyView*> grounds_;
    std::vector<DrawInstance> pieces_;
    std::vector<Entry> entries_;
    std::vector<DrawInstance> unsorted_;
    std::vector<DrawInstance> sorted_;
    std::vector<Batch> batches_;
};

}  // namespace backstep::client
