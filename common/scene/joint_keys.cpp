#include "scene/joint_keys.hpp"

#include <algorithm>

namespace backstep::scene {
namespace {

using physics::JointDef;
using enum physics::JointType;

// In the order of the enumeration.
constexpr auto kJointTypes = words("hinge", "ball", "distance", "weld", "slider", "wheel");
constexpr auto kAllJointKeys =
    words("axis", "limits", "motor_speed", "max_motor_torque", "max_motor_force", "length", "spring_hz",
          "spring_damping_ratio", "cone", "cone_axis", "travel_axis", "steer", "servo", "target",
          "break_force", "break_torque", "collide");
constexpr Range kHalfTurn{-180, 180};

float angle_rad(float degrees) {
    return std::clamp(radians(degrees), -kPi, kPi);
}

void read_limits(TomlTable& table, JointDef& def) {
    const bool slides = def.type == slider || def.type == wheel;
    const std::vector<float> limits = table.numbers("limits", 2, slides ? kAnyNumber : kHalfTurn);
    def.limited = !limits.empty();
    if (def.limited) {
        (slides ? def.lower_m : def.lower_rad) = slides ? limits[0] : angle_rad(limits[0]);
        (slides ? def.upper_m : def.upper_rad) = slides ? limits[1] : angle_rad(limits[1]);
    }
    if (def.type != ball) return;
    if (table.has("cone")) {
        def.cone_rad = angle_rad(table.number("cone", 0, {0, 180}));
        def.cone_axis = table.vector("cone_axis", def.axis, kAnyNumber);
        if (!def.limited) def.lower_rad = -(def.upper_rad = kPi);
        def.limited = true;
    } else if (table.has("cone_axis")) {
        table.fail("cone_axis", "needs a cone");
    }
    if (table.has("axis") && !def.limited) table.fail("axis", "of a ball joint needs limits or a cone");
}

void read_motor(TomlTable& table, JointDef& def) {
    const std::string key = def.type == slider ? "max_motor_force" : "max_motor_torque";
    const float strength = table.number(key, 0, kAnyNumber);
    (def.type == slider ? def.max_motor_force : def.max_motor_torque) = strength;
    if (def.type != wheel) def.servo = table.flag("servo", false);
    if (def.type != ball || def.servo) def.motor_speed = table.number("motor_speed", 0, kAnyNumber);
    if (def.motor_speed != 0 && strength == 0) table.fail("motor_speed", "needs a " + key + " above zero");
    if (def.servo && strength == 0) table.fail("servo", "needs a " + key + " above zero");
}

void read_spring(TomlTable& table, JointDef& def) {
    def.spring_hz = table.number("spring_hz", 0, kAnyNumber);
    def.spring_damping_ratio = table.number("spring_damping_ratio", 0, kAnyNumber);
    if (def.spring_damping_ratio != 0 && def.spring_hz == 0)
        table.fail("spring_damping_ratio", "needs a spring_hz above zero");
}

void read_target(TomlTable& table, JointDef& def) {
    if (!table.has("target")) return;
    if (!def.servo && def.spring_hz == 0) table.fail("target", "needs a servo or a spring");
    if (def.type == ball) {
        def.target_rotation = rotation_from_degrees(table.vector("target", {}, kAnyAngle));
    } else {
        def.target = def.type == hinge ? angle_rad(table.number("target", 0, kHalfTurn))
                                       : table.number("target", 0, kAnyNumber);
    }
}

}  // namespace

const TomlTable::Words kJointKeys = kAllJointKeys;

JointDef read_joint_kind(TomlTable& table, std::string_view type_key) {
    JointDef def;
    def.type = static_cast<physics::JointType>(table.choice(type_key, kJointTypes));
    def.break_force = table.number("break_force", 0, kAnyNumber);
    def.break_torque = table.number("break_torque", 0, kAnyNumber);
    def.collide = table.flag("collide", false);
    if (def.type == weld) return def;
    read_spring(table, def);
    if (def.type == distance) {
        if (table.has("length")) def.length_m = table.number("length", 0, kAnyNumber);
        return def;
    }
    def.axis = table.vector("axis", def.type == wheel ? Vec3(0, 0, 1) : def.axis, kAnyNumber);
    if (def.type == wheel) {
        def.travel_axis = table.vector("travel_axis", def.travel_axis, kAnyNumber);
        def.steer_rad = angle_rad(table.number("steer", 0, kHalfTurn));
    }
    read_limits(table, def);
    read_motor(table, def);
    read_target(table, def);
    return def;
}

std::string joint_phrase(physics::JointType type) {
    return "a " + std::string(kJointTypes[static_cast<std::size_t>(type)]) + " joint";
}

}  // namespace backstep::scene
