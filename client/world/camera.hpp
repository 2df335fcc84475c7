#pragma once

#include <glm/mat4x4.hpp>

#include <optional>

#include <backstep/standard_client.hpp>

namespace backstep::client {

struct Camera {
    Vec3 eye_m{0, 5, 0};
    float yaw_rad = 0;             ///< It looks along (sin, 0, cos) of this angle,
    float pitch_rad = 0;           ///< and down by this one.
    std::optional<Vec3> avatar_m;  ///< What must stay in sight.
    float scale = 1;               ///< See CameraTarget.
    PlayerSlot player = kNoSlot;   ///< Whose avatar that is.

    [[nodiscard]] Vec3 forward() const;
    /// To Vulkan's clip space, with depth 1 at the near plane and 0 at infinity, where floats are densest.
    [[nodiscard]] glm::mat4 world_to_clip(float aspect) const;
};

/// What the player did to the camera during one frame.
struct CameraInput {
    Vec2 turn_rad{};       ///< To the right, and downwards.
    float zoom_steps = 0;  ///< Towards the subject.
    bool face_interest = false;
    std::optional<Vec3> watch_m;  ///< To orbit in place of the usual subject.
};

/// Moves a free camera, through walls as well. `move` is as the camera sees it: x to the right, y up and z
/// ahead, with 1 for the usual speed. Zooming moves it ahead.
void fly(Camera& camera, Vec3 move, const CameraInput& input, float elapsed_s);

/// Where most of the bodies that can move are.
Vec3 crowd_centre_m(const SceneView& view);

/// Follows a CameraTarget, and comes closer when opaque scenery or a zone is in the way.
class FollowCamera {
public:
    void update(const SceneView& view, const CameraTarget& wanted, const CameraInput& input, float elapsed_s);
    [[nodiscard]] const Camera& camera() const { return camera_; }

private:
    enum class Subject : std::uint8_t { body, interest, scene, watched };

    void frame(Subject subject, const CameraTarget& wanted, float radius_m);

    Camera camera_;
    std::optional<Subject> subject_;
    Vec3 focus_m_{};
    float wanted_distance_m_ = 0;
    float distance_m_ = 0;
    float asked_distance_m_ = 0;  ///< By the game, without the player's zoom.
    float since_turn_s_ = 1e6F;
};

}  // namespace backstep::client
