// Obstacles for characters and vehicles, as solids or as triangles.
#pragma once

#include "physics/surfaces.hpp"

namespace backstep::physics::testing {

enum class Build : std::uint8_t { solids, mesh };

/// Collects static boxes, and adds them to a scene as bodies or as one mesh.
class Course {
public:
    Course& block(Vec3 low_m, Vec3 high_m) {
        return add(box(0.5F * (low_m + high_m), 0.5F * (high_m - low_m)));
    }
    Course& floor() { return block({-100, -1, -100}, {100, 0, 100}); }
    /// Its face rises along x through `foot_m`.
    Course& slope(float degrees, Vec3 foot_m = {}, float half_length_m = 60) {
        BodyDef def = turned(box({}, {half_length_m, 1, 20}), {0, 0, degrees});
        def.position_m = foot_m - def.orientation * Vec3(0, 1, 0);
        return add(def);
    }
    /// From x = 2 on, to a landing.
    Course& stairs(int count, float rise_m, float tread_m) {
        for (int i = 0; i < count; ++i) {
            const auto number = static_cast<float>(i);
            block({2 + number * tread_m, number * rise_m, -5}, {30, (number + 1) * rise_m, 5});
        }
        return *this;
    }
    Course& add(const BodyDef& def) {
        boxes_.push_back(fixed(def));
        return *this;
    }

    void build(Scene& scene, Build kind) const {
        MeshDef mesh;
        for (const BodyDef& def : boxes_) {
            if (kind == Build::solids) scene.add(def);
            for (const Vec3 corner_m : skin_of(box_corners(Vec3(1))).positions_m)
                mesh.positions_m.push_back(def.position_m +
                                           def.orientation * (corner_m * def.half_extents_m));
        }
        for (std::uint32_t i = 0; i < mesh.positions_m.size(); i += 3)
            mesh.triangles.push_back({i, i + 1, i + 2});
        if (kind == Build::mesh) scene.add(body_of(asset_of(mesh)));
    }

private:
    std::vector<BodyDef> boxes_;
};

inline BodyId add_character(Scene& scene, const CharacterDef& def) {
    scene.world.add_character(scene.next_body, def);
    return scene.next_body++;
}
inline BodyId add_vehicle(Scene& scene, const VehicleDef& def) {
    scene.world.add_vehicle(scene.next_body, def);
    return scene.next_body++;
}
inline Ragdoll add_ragdoll(Scene& scene, const RagdollDef& def) {
    const Ragdoll ids{scene.next_body, scene.next_joint};
    scene.world.add_ragdoll(ids, def);
    scene.next_body += kLimbs;
    scene.next_joint += kLimbs - 1;
    return ids;
}

inline BodyDef weighing(BodyDef def, float mass_kg) {
    def.mass_kg = mass_kg;
    return def;
}
inline BodyDef kinematic(BodyDef def) {
    def.type = BodyType::kinematic;
    return def;
}
inline BodyDef sensor(BodyDef def) {
    def.type = BodyType::fixed;
    def.sensor = true;
    return def;
}

/// Steps for so long, and returns the events of one kind.
inline std::vector<ContactEvent> events_in(Scene& scene, float seconds, ContactEvent::Kind kind) {
    std::vector<ContactEvent> found;
    for (long left = std::lround(seconds * scene.world.settings().tick_rate_hz); left > 0; --left) {
        scene.step();
        std::ranges::copy_if(scene.events, std::back_inserter(found),
                             [&](const ContactEvent& event) { return event.kind == kind; });
    }
    return found;
}

/// The most that `measure()` gives after any tick of that time.
template <class Measure>
float most_in(Scene& scene, float seconds, const Measure& measure) {
    float most = -1e30F;
    for (long left = std::lround(seconds * scene.world.settings().tick_rate_hz); left > 0; --left) {
        scene.step();
        const auto value = static_cast<float>(measure());
        if (!(value <= most)) most = value;
    }
    return most;
}

}  // namespace backstep::physics::testing
