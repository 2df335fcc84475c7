// The tables [[character]], [[vehicle]] and [[ragdoll]].
#pragma once

#include "scene/body_keys.hpp"

namespace backstep::scene {

enum class ActorKind : std::uint8_t { character, vehicle, ragdoll };

/// What the copies of one such table have in common.
class ActorPattern {
public:
    /// Refuses any key but its own and those that repeat it.
    ActorPattern(TomlTable& table, ActorKind kind, const SceneFormat& format, ShapeReader& shapes);

    [[nodiscard]] physics::Pose pose() const { return {common_.position_m, common_.orientation}; }
    /// Of one copy, which has one joint fewer.
    [[nodiscard]] std::uint32_t body_count() const {
        return kind_ == ActorKind::ragdoll ? physics::kLimbs : 1;
    }
    [[nodiscard]] BodyLook look(std::size_t copy) const { return looks_[copy % looks_.size()]; }

    /// Adds a copy with ids from these on. `table` is the one that it was read from.
    void add(const TomlTable& table, const physics::Pose& pose, bool is_mirrored, const physics::Ragdoll& ids,
             physics::World& world) const;

private:
    void read_character(TomlTable& table);
    void read_vehicle(TomlTable& table, ShapeReader& shapes);
    void read_ragdoll(TomlTable& table);

    ActorKind kind_;
    physics::BodyDef common_;
    std::vector<BodyLook> looks_;
    physics::CharacterTuning character_;
    Vec3 walk_{};
    bool crouch_ = false;
    physics::VehicleDef vehicle_;
    std::optional<LoadedShape> chassis_;
    physics::VehicleControls controls_;
    physics::RagdollDef ragdoll_;
};

}  // namespace backstep::scene
