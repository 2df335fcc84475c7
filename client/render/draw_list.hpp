// Decides what to draw and in which order. It knows nothing of Vulkan.
#pragma once

#include <glm/vec4.hpp>

#include <span>

#include "render/models.hpp"
#include "render/quality.hpp"
#include "render/scenery_chunks.hpp"
#include "render/surroundings.hpp"
#include "world/camera.hpp"

namespace backstep::client {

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
    glm::vec4 avatar{};
    glm::vec4 zenith{};
    std::array<glm::vec4, 6> sky_light{};  ///< As in SkyLight.
};

/// What a frame has beside its bodies.
struct Extras {
    std::span<const BodyView> ghosts{};  ///< Drawn as outlines, with the meshes of the view.
    std::span<const Streak> streaks{};
    std::span<const GroundMark> ground_marks{};
    bool surroundings = false;
};

/// One frame's instances, culled and sorted into at most one batch for each material and mesh.
class DrawList {
public:
    /// Reuses its memory.
    void build(const SceneView& view, const Camera& camera, float aspect, const Quality& quality,
               const Extras& extras = {});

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
    void add_model(const Model& model, const BodyView& body, Material material, float distance_m,
                   float opacity);
    void add_body(const SceneView& view, const BodyView& body, Material material, Mesh round_mesh,
                  float distance_m, float opacity = 1);
    void add_bodies(const SceneView& view, const Camera& camera, const Quality& quality);
    void add_extras(const SceneView& view, const Camera& camera, const Quality& quality,
                    const Extras& extras);
    void add_marks(std::span<const GroundMark> marks, float factor);
    void magnify(float factor);
    void sort_into_batches();

    SceneUniforms uniforms_;
    SceneryChunks scenery_;
    Models models_;
    Surroundings surroundings_;
    std::vector<const BodyView*> candidates_;
    std::vector<const BodyView*> grounds_;
    std::vector<DrawInstance> pieces_;
    std::vector<Entry> entries_;
    std::vector<DrawInstance> unsorted_;
    std::vector<DrawInstance> sorted_;
    std::vector<Batch> batches_;
};

}  // namespace backstep::client
