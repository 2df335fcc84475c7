// The keys that say what a body or a joint is like, wherever in a scene file they stand.
#pragma once

#include "scene/shape_keys.hpp"

namespace backstep::scene {

extern const TomlTable::Words kBodyKeys;
extern const TomlTable::Words kJointKeys;

/// What the bodies of one table have in common. Shapes and colours go to them in turn.
class BodyPattern {
public:
    /// Reads kBodyKeys and kShapeKeys; and `shapes`, if the table has that key.
    BodyPattern(TomlTable& table, const SceneFormat& format, ShapeReader& shapes);

    /// At the table's own position and rotation. It points into this pattern.
    [[nodiscard]] physics::BodyDef body(std::size_t index) const;
    [[nodiscard]] BodyLook look(std::size_t index) const;
    [[nodiscard]] const LoadedShape& shape(std::size_t index) const {
        return shapes_[index % shapes_.size()];
    }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    void add_shape(TomlTable& table, const TomlTable& owner, ShapeReader& shapes);

    physics::BodyDef common_;
    std::vector<LoadedShape> shapes_;
    std::vector<BodyLook> looks_;
    std::string name_;
};

/// Reads the joint's type from `type_key`, and those of kJointKeys that it has a use for.
physics::JointDef read_joint_kind(TomlTable& table, std::string_view type_key);
/// Such as "a hinge joint".
std::string joint_phrase(physics::JointType type);

/// That of a body whose table says nothing of it. A model that has colours is white, so that they show.
std::array<std::uint8_t, 3> default_colour(const physics::BodyDef& def);

}  // namespace backstep::scene
