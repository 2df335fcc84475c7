// The keys that say what a body is like, wherever in a scene file they stand.
#pragma once

#include "scene/shape_keys.hpp"

namespace backstep::scene {

extern const TomlTable::Words kBodyKeys;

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

std::uint32_t read_layers(TomlTable& table, std::string_view key, std::uint32_t fallback, int layers);
/// At least one, from `colour`, `transparent` and `visible`. The last argument is the game's default.
std::vector<BodyLook> read_looks(TomlTable& table, const physics::BodyDef& def,
                                 const std::optional<std::array<std::uint8_t, 3>>& colour);

/// That of a body whose table says nothing of it. A model that has colours is white, so that they show.
std::array<std::uint8_t, 3> default_colour(const physics::BodyDef& def);

}  // namespace backstep::scene
