// The keys that say what a joint is like, wherever in a scene file they stand.
#pragma once

#include "scene/shape_keys.hpp"

namespace backstep::scene {

extern const TomlTable::Words kJointKeys;

/// Reads the joint's type from `type_key`, and those of kJointKeys that it has a use for.
physics::JointDef read_joint_kind(TomlTable& table, std::string_view type_key);
/// Such as "a hinge joint".
std::string joint_phrase(physics::JointType type);

}  // namespace backstep::scene
