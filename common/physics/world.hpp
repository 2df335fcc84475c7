#pragma once

#include <functional>
#include <string>

#include "base/archive_fwd.hpp"
#include "physics/definitions.hpp"
#include "physics/tables.hpp"

namespace backstep {
class Differ;
}

namespace backstep::physics {

/// A body that another one touched in the last step.
struct Touch {
    BodyId other = kNoBody;
    Vec3 normal{};  ///< Unit, from the other body towards this one: up, for the ground.
    bool sensor = false;
};

/// All that affects the next tick, as a plain value. Copying it is the save and the restore of a rollback,
/// and costs what differs. A world and its copies belong to one thread at a time.
///
/// A method that takes an id asserts that the body or joint exists, unless it says otherwise. A reference or
/// pointer into the world is valid until the world is next changed.
class World {
public:
    World() = default;
    explicit World(const Settings& settings) { set_settings(settings); }

    [[nodiscard]] const Settings& settings() const { return tables_.settings; }
    /// The settings must have no problem. New gravity wakes nothing.
    void set_settings(const Settings& settings);
    /// How many steps have been taken.
    [[nodiscard]] std::int64_t tick() const { return tables_.tick; }

    // Bodies.

    /// The id must be free and below kBodyIdLimit, and the definition must have no problem.
    void add_body(BodyId id, const BodyDef& def);
    /// Drops the body's contacts, without end events, and its joints, and wakes what touched it. The id is
    /// free at once. False if there was no such body.
    bool remove_body(BodyId id);

    /// Takes any id.
    [[nodiscard]] bool has_body(BodyId id) const { return motions().find(id) != nullptr; }
    [[nodiscard]] std::size_t body_count() const { return motions().size(); }
    [[nodiscard]] const Motion& motion(BodyId id) const;
    [[nodiscard]] const Properties& properties(BodyId id) const;
    /// In the body's centred frame; see centred_pose.
    [[nodiscard]] Shape shape(BodyId id) const { return shape_of(tables_, properties(id)); }
    /// For `find`, `for_each` (by rising id) and `for_each_difference`.
    [[nodiscard]] const PagedTable<Motion>& motions() const { return tables_.motions; }
    [[nodiscard]] const PagedTable<Properties>& properties() const { return tables_.properties; }
    [[nodiscard]] const Tables& tables() const { return tables_; }

    // These wake the body, and change no other field of one that is awake. Velocities are cut to the speed
    // limits, and one that is not finite counts as zero. Impulses move only dynamic bodies, and velocities
    // are not set on fixed ones.

    void set_velocity(BodyId id, Vec3 velocity);
    void set_angular_velocity(BodyId id, Vec3 angular_velocity);
    /// At the centre of mass.
    void apply_impulse(BodyId id, Vec3 impulse);
    void apply_impulse_at(BodyId id, Vec3 impulse, Vec3 point_m);
    void apply_angular_impulse(BodyId id, Vec3 angular_impulse);
    /// Keeps the velocities and joints; contacts go as in remove_body. The position is cut to the world's
    /// extent. Does nothing if the pose is not finite.
    void teleport(BodyId id, Vec3 position_m, Quat orientation);
    /// The next step wakes the rest of the body's island.
    void wake(BodyId id);

    /// Calls `visit(touch)` for each body that this one touches, in an order that depends on the state only.
    /// It costs the body's own contacts; but for a fixed body that is not a sensor, all of the world's.
    template <class Visit>
    void for_each_touch(BodyId id, Visit&& visit) const {
        for_each_contact(id, [&](const Contact& contact) {
            if (contact.touching) visit(touch_of(id, contact));
        });
    }
    /// Whether it touches something solid whose normal is within acos(min_cosine) of the unit vector `up`.
    [[nodiscard]] bool is_supported(BodyId id, Vec3 up = {0, 1, 0}, float min_cosine = 0.5F) const;

    // Joints.

    [[nodiscard]] std::optional<Problem> find_problem(const JointDef& def) const;
    /// The id must be free and below kJointIdLimit, and the definition must have no problem. Wakes nothing,
    /// so that a scene can start asleep.
    void add_joint(JointId id, const JointDef& def);
    /// Wakes its bodies. False if there was no such joint.
    bool remove_joint(JointId id);
    [[nodiscard]] const PagedTable<Joint>& joints() const { return tables_.joints; }
    /// Wakes the hinge's bodies. The values must be such as a JointDef may have.
    void set_motor(JointId id, float speed, float max_torque);
    /// From -pi to pi.
    [[nodiscard]] float hinge_angle_rad(JointId id) const;

    // The whole state.

    /// Equal for equal states, on every platform. It costs what changed since the last call.
    [[nodiscard]] std::uint64_t hash() const;
    void save(Writer& writer) const;
    /// Reads untrusted bytes: it either gives a world that is safe to step, or throws DecodeError and changes
    /// nothing.
    void load(Reader& reader);
    /// Reports bodies first, under the names that `name_of` gives them; then "joint 3", "contact of A and B",
    /// and "physics" for the settings. `name_of` may get ids that only one of the worlds has.
    void diff(const World& theirs, Differ& differ, const std::function<std::string(BodyId)>& name_of) const;

private:
    friend class Stepper;

    template <class Visit>
    void for_each_contact(BodyId id, const Visit& visit) const {
        if (!has_contact_links(properties(id))) {
            tables_.contacts.for_each([&](const Contact& contact) {
                if (contact.other == id) visit(contact);
            });
            return;
        }
        for (const Contact& contact : records_of(tables_.contacts, id)) visit(contact);
        for (const Link& link : records_of(tables_.contact_links, id)) {
            visit(*tables_.contacts.find(Contact::key_of(link.target, id)));
        }
    }
    [[nodiscard]] Touch touch_of(BodyId id, const Contact& contact) const;
    Motion& edit_awake(BodyId id);
    void wake_if_dynamic(BodyId id);
    void drop_contact(BodyId owner, BodyId other);
    void leave_place(BodyId id);

    Tables tables_;
};

}  // namespace backstep::physics
