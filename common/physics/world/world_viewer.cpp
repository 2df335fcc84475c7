#include <backstep/physics.hpp>
#include <backstep/scene_view.hpp>

#include "geometry/surface.hpp"
#include "physics/shapes/compound.hpp"
#include "physics/world/internals.hpp"

namespace backstep::physics {
namespace {

constexpr std::uint32_t kSceneryColour = 0x8A929E;
constexpr std::uint32_t kGlassColour = 0xBFE3F2;
constexpr std::uint32_t kTyreColour = 0x2A2C30;

BodyView plain_view(const World& world, const Properties& properties) {
    BodyView body{.id = properties.id,
                  .shape = properties.shape,
                  .dynamic = properties.dynamic(),
                  .size_m = properties.size_m,
                  .mesh = properties.hull,
                  .origin_m = Vec3(0) - properties.shape_offset_m};
    if (properties.type == BodyType::fixed) {
        body.style = BodyStyle::scenery;
        body.colour = kSceneryColour;
    }
    if (properties.shape == ShapeKind::mesh &&
        geometry::surface_of(*world.geometry(properties.id)).mesh().is_painted())
        body.colour = 0xFFFFFF;
    if (properties.sensor) {
        body.finish = BodyFinish::transparent;
        body.colour = kGlassColour;
    }
    return body;
}

void set_motion(const Motion& motion, BodyView& body) {
    body.asleep = motion.asleep;
    body.position_m = body.origin_m == Vec3(0) ? motion.position_m : motion.pose().to_parent(-body.origin_m);
    body.orientation = motion.orientation;
    body.velocity = motion.velocity;
    body.angular_velocity = motion.angular_velocity;
}

BodyView wheel_view(const World& world, const Wheel& wheel) {
    const Motion& chassis = world.motion(wheel.vehicle);
    const Pose pose = wheel.pose();
    const Quat orientation = chassis.orientation * pose.orientation;
    const Vec3 arm_m =
        chassis.orientation * (pose.position_m - world.properties(wheel.vehicle).mass.centre_m);
    return {.id = wheel_view_id(wheel.vehicle, wheel.index),
            .shape = ShapeKind::cylinder,
            .dynamic = false,
            .asleep = chassis.asleep,
            .size_m = {wheel.def.radius_m, wheel.def.width_m / 2, wheel.def.radius_m},
            .colour = kTyreColour,
            .position_m = chassis.pose().to_parent(pose.position_m),
            .orientation = orientation,
            .velocity = chassis.velocity + glm::cross(chassis.angular_velocity, arm_m),
            .angular_velocity = chassis.asleep
                                    ? Vec3(0)
                                    : chassis.angular_velocity + orientation * Vec3(0, -wheel.spin_speed, 0)};
}

void list_meshes(const World& world, std::vector<MeshView>& meshes) {
    const SceneView before{.meshes = std::exchange(meshes, {})};
    world.for_each_hull([&](HullId id, const Hull& hull) {
        list_triangles(hull, meshes.emplace_back(MeshView{id}).corners_m);
    });
    world.for_each_geometry([&](HullId id, const Asset& asset) {
        AssetRef drawn = asset.shared_from_this();
        if (asset.kind() == AssetKind::compound) {
            const MeshView* known = before.mesh_of({.mesh = id});
            drawn = known != nullptr ? known->asset : mesh_of(asset.decoded<Compound>());
        }
        meshes.push_back({.id = id, .asset = std::move(drawn)});
    });
    std::ranges::sort(meshes, {}, &MeshView::id);
}

}  // namespace

void WorldViewer::update_wheels(const World& world, SceneView& view) {
    const Table<Wheel>& wheels = Internals::tables(world).wheels;
    wheels.for_each_difference(Internals::tables(shown_).wheels, [&](const Wheel* now, const Wheel* before) {
        if (now != nullptr) {
            view.put(wheel_view(world, *now));
        } else if (const BodyView* gone = view.find(wheel_view_id(before->vehicle, before->index))) {
            view.bodies.erase(view.bodies.begin() + (gone - view.bodies.data()));
        }
    });
}

void WorldViewer::update(const World& world, SceneView& view, const std::function<void(BodyView&)>& dress) {
    bool hulls_changed = false;
    gone_.clear();
    gone_.reserve(view.bodies.capacity());
    world.properties().for_each_difference(
        shown_.properties(), [&](const Properties* now, const Properties* before) {
            for (const Properties* either : {now, before})
                hulls_changed |=
                    either != nullptr && (either->shape == ShapeKind::hull || is_composite(either->shape));
            if (now == nullptr) return gone_.push_back(before->id);
            BodyView& body = view.put(plain_view(world, *now));
            set_motion(world.motion(now->id), body);
            if (dress) dress(body);
        });
    if (!gone_.empty()) {
        const auto is_gone = [&](const BodyView& body) { return std::ranges::binary_search(gone_, body.id); };
        const auto first = std::ranges::lower_bound(view.bodies, gone_.front(), {}, &BodyView::id);
        view.bodies.erase(std::remove_if(first, view.bodies.end(), is_gone), view.bodies.end());
    }
    if (hulls_changed) list_meshes(world, view.meshes);

    update_wheels(world, view);

    BodyView* last = nullptr;
    world.motions().for_each_difference(shown_.motions(), [&](const Motion* now, const Motion* /*before*/) {
        if (now == nullptr) return;
        const bool is_next = last != nullptr && last != &view.bodies.back() && last[1].id == now->id;
        last = is_next ? last + 1 : view.find(now->id);
        if (last != nullptr) set_motion(*now, *last);
        if (world.vehicles().size() == 0) return;
        for (const Wheel& wheel : records_of(Internals::tables(world).wheels, now->id))
            *view.find(wheel_view_id(wheel.vehicle, wheel.index)) = wheel_view(world, wheel);
    });
    shown_ = world;
}

}  // namespace backstep::physics
