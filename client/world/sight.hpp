// What stands between the camera and its subject.
#pragma once

#include "world/camera.hpp"

namespace backstep::client {

/// How far the camera can go from `from`, up to `limit_m`, before opaque scenery stops it.
float clear_distance_m(const SceneView& view, Vec3 from, Vec3 direction, float limit_m, float scale);
/// The same for zones.
float distance_before_zones_m(const SceneView& view, Vec3 from, Vec3 direction, float limit_m);

/// How much a body hides the camera's avatar, from 0 to 1. The camera dodges neither loose things nor poles,
/// which would make it jitter, and so they fade. `radius_m` is its bounding radius.
float obstruction(const SceneView& view, const BodyView& body, float radius_m, const Camera& camera);

}  // namespace backstep::client
