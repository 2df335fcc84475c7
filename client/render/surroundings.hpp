#pragma once

#include <backstep/scene_view.hpp>

#include <glm/vec4.hpp>

#include "render/draw_instance.hpp"
#include "render/meshes.hpp"

namespace backstep::client {

/// A wide, level slab of scenery. `scale` is the camera's.
bool is_ground(const BodyView& body, float scale);

/// What is drawn around a scene that has ground: a lake below all of its scenery, hills and trees beyond, and
/// stands around a slab on which there are two zones. No body collides with any of it.
class Surroundings {
public:
    struct Part {
        Material material = Material::land;
        Mesh mesh = Mesh::cube;
        DrawInstance instance;
        float radius_m = 0;
        float order = 0;  ///< What hides others comes first.
        /// It is left out while the eye is below both planes, and so would look through it.
        std::array<glm::vec4, 2> planes{};

        [[nodiscard]] bool shows_from(Vec3 eye_m) const {
            return glm::dot(planes[0], {eye_m, 1}) > 0 || glm::dot(planes[1], {eye_m, 1}) > 0;
        }
    };

    /// The scenery has changed.
    void forget() { scale_ = 0; }
    std::span<const Part> of(const SceneView& view, float scale);

private:
    /// Four boxes or sheets around a rectangle. A software renderer pays for what is hidden too.
    struct Frame {
        Mat3 axes{1};
        Vec3 centre_m{};
        Vec3 inner_m{};  ///< Half of the rectangle.
        /// The middle, and half the size, of each, out to `outer_m`.
        [[nodiscard]] std::array<std::pair<Vec3, Vec3>, 4> strips(Vec3 outer_m) const;
    };

    void add_lake(Frame island, float level_m, float radius_m);
    void add_landscape(Vec3 centre_m, float radius_m);
    /// Gives the rectangle that it covers.
    Frame add_stadium(const BodyView& slab, float water_m);
    void add_stand(const BodyView& slab, Vec3 outwards, float water_m);
    void add(Material material, Mesh mesh, const DrawInstance& instance, float order,
             const std::array<glm::vec4, 2>& planes);

    // What the parts were made for.
    float scale_ = 0;
    std::vector<ZoneView> zones_;
    std::vector<Part> parts_;
};

}  // namespace backstep::client
