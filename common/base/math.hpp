// The simulation's number types. Only + - * / and sqrt are the same on every platform, so simulated code
// takes its trigonometry from base/trig.hpp and avoids GLM functions that call libm (angleAxis, slerp, ...).
#pragma once

#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#if defined(GLM_FORCE_INTRINSICS) || defined(GLM_FORCE_QUAT_DATA_WXYZ)
#error "These GLM settings change the simulation's results or the layout of its state"
#endif

namespace backstep {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using Quat = glm::quat;
using Mat3 = glm::mat3;

inline constexpr float kPi = 3.14159265358979323846F;
inline constexpr Quat kNoRotation{1, 0, 0, 0};

constexpr float radians(float degrees) {
    return degrees * (kPi / 180);
}

}  // namespace backstep
