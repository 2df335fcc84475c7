#include <Jolt/Jolt.h>
// The rest of Jolt needs that one first.
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorder.h>
#include <Jolt/RegisterTypes.h>

#include <map>
#include <stdexcept>

#include "engines.hpp"
#include "geometry/surface.hpp"
#include "jolt_actors.hpp"
#include "physics/shapes/compound.hpp"

namespace backstep::peers {
namespace {

/// Static and moving bodies each get a tree of their own, as Jolt's manual advises.
struct Trees final : JPH::BroadPhaseLayerInterface {
    [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer == kStatic ? 0 : 1);
    }
};

/// The layer of a moving body that collides with nothing.
constexpr JPH::ObjectLayer kAloof = 2;

struct TreeFilter final : JPH::ObjectVsBroadPhaseLayerFilter {
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer /*tree*/) const override {
        return layer != kAloof;
    }
};
struct PairFilter final : JPH::ObjectLayerPairFilter {
    [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
        return a != kAloof && b != kAloof;
    }
};

/// Jolt's own recorder goes through a std::stringstream, which would slow its saves and restores.
class Recorder final : public JPH::StateRecorder {
public:
    void start_writing() { size_ = 0; }
    void start_reading() { read_ = 0; }
    [[nodiscard]] std::vector<std::byte> bytes() const { return {bytes_.data(), bytes_.data() + size_}; }

    void WriteBytes(const void* data, std::size_t size) override {
        if (size_ + size > bytes_.size()) bytes_.resize(2 * (size_ + size));
        std::memcpy(bytes_.data() + size_, data, size);
        size_ += size;
    }
    void ReadBytes(void* data, std::size_t size) override {
        if (read_ + size <= size_) std::memcpy(data, bytes_.data() + read_, size);
        read_ += size;
    }
    [[nodiscard]] bool IsEOF() const override { return read_ > size_; }
    [[nodiscard]] bool IsFailed() const override { return read_ > size_; }

private:
    std::vector<std::byte> bytes_;
    std::size_t size_ = 0;
    std::size_t read_ = 0;
};

void start_jolt() {
    if (JPH::Factory::sInstance != nullptr) return;
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
}

JPH::Ref<JPH::Shape> create(const JPH::ShapeSettings& settings) {
    const JPH::ShapeSettings::ShapeResult result = settings.Create();
    if (result.HasError()) throw std::runtime_error(result.GetError().c_str());
    return result.Get();
}

/// Of a MeshDef or a MeshData.
JPH::Ref<JPH::Shape> make_mesh(const auto& mesh) {
    JPH::VertexList vertices;
    vertices.reserve(mesh.positions_m.size());
    for (const Vec3 at : mesh.positions_m) vertices.emplace_back(at.x, at.y, at.z);
    JPH::IndexedTriangleList triangles;
    triangles.reserve(mesh.triangles.size());
    for (const auto [a, b, c] : mesh.triangles) triangles.emplace_back(a, b, c, 0);
    return create(JPH::MeshShapeSettings(std::move(vertices), std::move(triangles)));
}

JPH::Ref<JPH::Shape> make_field(const geometry::HeightGrid& grid) {
    if (grid.rows() != grid.columns()) throw std::runtime_error("Jolt takes only square height fields");
    std::vector<float> heights;
    for (std::uint32_t i = 0; i < grid.rows() * grid.columns(); ++i)
        heights.push_back(grid.point_m(i % grid.columns(), i / grid.columns()).y);
    const Vec3 first = grid.point_m(0, 0);
    const Vec3 step = grid.point_m(1, 1) - first;
    return create(JPH::HeightFieldShapeSettings(heights.data(), {first.x, 0, first.z}, {step.x, 1, step.z},
                                                grid.rows()));
}

/// A hull's points are measured from `origin_m`.
JPH::Ref<JPH::Shape> make_convex(const physics::Shape& shape, Vec3 origin_m) {
    switch (shape.kind) {
        case ShapeKind::sphere: return new JPH::SphereShape(shape.size_m.x);
        case ShapeKind::capsule: return new JPH::CapsuleShape(shape.size_m.y, shape.size_m.x);
        case ShapeKind::cylinder: return new JPH::CylinderShape(shape.size_m.y, shape.size_m.x);
        case ShapeKind::box: return new JPH::BoxShape(to_jolt(shape.size_m));
        default: break;
    }
    JPH::Array<JPH::Vec3> points;
    for (const Vec3 point_m : shape.hull->points()) points.push_back(to_jolt(point_m - origin_m));
    return create(JPH::ConvexHullShapeSettings(points));
}

JPH::Ref<JPH::Shape> make_compound(const physics::Compound& compound) {
    JPH::StaticCompoundShapeSettings settings;
    for (const auto& [shape, pose] : compound.parts) {
        settings.AddShape(to_jolt(compound.centroid_m + pose.position_m), to_jolt(pose.orientation),
                          make_convex(shape, shape.hull != nullptr ? shape.hull->centroid_m : Vec3(0)));
    }
    return create(settings);
}

JPH::Ref<JPH::Shape> make_shape(const physics::World& world, const physics::Properties& body) {
    switch (body.shape) {
        case ShapeKind::compound: return make_compound(world.geometry(body.id)->decoded<physics::Compound>());
        case ShapeKind::mesh: return make_mesh(geometry::surface_of(*world.geometry(body.id)).mesh());
        case ShapeKind::height_field:
            return make_field(geometry::surface_of(*world.geometry(body.id)).grid());
        default: return make_convex({body.shape, body.size_m, world.definition(body.id).hull}, {});
    }
}

class JoltTarget final : public RayTarget {
public:
    explicit JoltTarget(const MeshDef& mesh) {
        system_.Init(16, 0, 16, 16, trees_, every_tree_, every_pair_);
        system_.GetBodyInterfaceNoLock().CreateAndAddBody(
            {make_mesh(mesh), JPH::Vec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, kStatic},
            JPH::EActivation::DontActivate);
        system_.OptimizeBroadPhase();
    }

    /// Unlike ours, these hits have no normal, which Jolt works out only when asked.
    std::size_t cast(std::span<const physics::Cast> rays) override {
        return std::ranges::count_if(rays, [&](const physics::Cast& ray) {
            JPH::RayCastResult hit;
            return system_.GetNarrowPhaseQueryNoLock().CastRay(
                JPH::RRayCast(to_jolt(ray.origin_m), to_jolt(ray.travel_m)), hit);
        });
    }

private:
    Trees trees_;
    JPH::ObjectVsBroadPhaseLayerFilter every_tree_;
    JPH::ObjectLayerPairFilter every_pair_;
    JPH::PhysicsSystem system_;
};

JPH::uint count_moving(const physics::World& world) {
    JPH::uint count = 0;
    world.properties().for_each(
        [&](const physics::Properties& body) { count += body.type != physics::BodyType::fixed ? 1 : 0; });
    return count;
}

class JoltEngine final : public commands::Engine {
public:
    explicit JoltEngine(const physics::World& world)
        : tick_s_(world.settings().tick_s()),
          capacity_(count_moving(world) + 64),
          scratch_(std::size_t{capacity_} * 24'000 + (16U << 20)) {
        const auto bodies = static_cast<JPH::uint>(world.body_count());
        // A compound may have a contact for each of its parts.
        system_.Init(bodies + 64, 0, 16 * capacity_, 8 * capacity_ + 8192, trees_, tree_filter_,
                     pair_filter_);
        world.properties().for_each([&](const physics::Properties& body) { used_layers_ |= body.layers; });
        system_.SetGravity(to_jolt(world.settings().gravity));
        world.properties().for_each([&](const physics::Properties& body) { add(world, body); });
        const JPH::Ref<JPH::GroupFilterTable> apart =
            new JPH::GroupFilterTable(world.joints().size() > 0 ? bodies : 0);
        world.joints().for_each([&](const physics::Joint& joint) {
            apart->DisableCollision(joint.a, joint.b);
            for (const physics::BodyId id : {joint.a, joint.b})
                bodies_[id]->SetCollisionGroup({apart, 0, id});
            add_joint(world, joint, *bodies_[joint.a], *bodies_[joint.b], system_);
        });
        system_.OptimizeBroadPhase();
    }

    [[nodiscard]] Rollback rollback() const override { return Rollback::full; }
    void step() override {
        for (auto& [id, character] : characters_) character.step(tick_s_, system_.GetGravity(), scratch_);
        if (system_.Update(tick_s_, 1, &scratch_, &jobs_) != JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt ran out of room for pairs or contacts");
        }
    }
    void save(std::size_t slot) override {
        saved_[slot].start_writing();
        save_to(saved_[slot]);
    }
    void restore(std::size_t slot, bool /*reuse*/) override {
        saved_[slot].start_reading();
        if (!system_.RestoreState(saved_[slot])) throw std::runtime_error("Jolt could not restore its state");
        for (auto& [id, character] : characters_) character.get().RestoreState(saved_[slot]);
    }
    void push(physics::BodyId body, Vec3 velocity) override {
        if (bodies_[body] == nullptr) return characters_.at(body).get().SetLinearVelocity(to_jolt(velocity));
        system_.GetBodyInterfaceNoLock().AddLinearVelocity(bodies_[body]->GetID(), to_jolt(velocity));
    }
    [[nodiscard]] std::vector<std::byte> snapshot() override {
        Recorder recorder;
        save_to(recorder);
        return recorder.bytes();
    }

private:
    void save_to(Recorder& recorder) const {
        system_.SaveState(recorder);
        for (const auto& [id, character] : characters_) character.get().SaveState(recorder);
    }

    void add(const physics::World& world, const physics::Properties& body) {
        if (body.role == physics::BodyRole::character) {
            characters_.try_emplace(body.id, world, body.id, system_);
            return bodies_.push_back(nullptr);
        }
        JPH::Ref<JPH::Shape>& shape =
            shapes_[{body.shape, body.hull, body.size_m.x, body.size_m.y, body.size_m.z}];
        if (shape == nullptr) shape = make_shape(world, body);
        const physics::Motion& motion = world.motion(body.id);
        JPH::Ref<JPH::Shape> placed = shape;
        if (body.shape_offset_m != Vec3(0))
            placed =
                new JPH::RotatedTranslatedShape(to_jolt(body.shape_offset_m), JPH::Quat::sIdentity(), placed);
        if (body.has_given_centre)
            placed = new JPH::OffsetCenterOfMassShape(
                placed, to_jolt(body.given_centre_m) - placed->GetCenterOfMass());
        const bool fixed = body.type == physics::BodyType::fixed;
        JPH::BodyCreationSettings settings(placed, to_jolt(motion.position_m), to_jolt(motion.orientation),
                                           body.dynamic() ? JPH::EMotionType::Dynamic
                                           : fixed        ? JPH::EMotionType::Static
                                                          : JPH::EMotionType::Kinematic,
                                           fixed                                      ? kStatic
                                           : (body.collides_with & used_layers_) != 0 ? kMoving
                                                                                      : kAloof);
        settings.mLinearVelocity = to_jolt(motion.velocity);
        settings.mAngularVelocity = to_jolt(motion.angular_velocity);
        settings.mFriction = body.friction;
        settings.mRestitution = body.restitution;
        settings.mLinearDamping = body.linear_damping;
        settings.mAngularDamping = body.angular_damping;
        settings.mAllowSleeping = world.settings().sleep;
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = body.dynamic() ? body.mass_kg() : 1;
        JPH::BodyInterface& interface = system_.GetBodyInterfaceNoLock();
        JPH::Body& added = *bodies_.emplace_back(interface.CreateBody(settings));
        interface.AddBody(added.GetID(),
                          motion.asleep ? JPH::EActivation::DontActivate : JPH::EActivation::Activate);
        if (body.role == physics::BodyRole::vehicle) add_vehicle(world, body.id, added, system_);
    }

    float tick_s_;
    JPH::uint capacity_;  ///< In moving bodies.
    JPH::TempAllocatorImpl scratch_;
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    Trees trees_;
    TreeFilter tree_filter_;
    PairFilter pair_filter_;
    std::uint32_t used_layers_ = 0;
    JPH::PhysicsSystem system_;
    std::map<std::tuple<physics::ShapeKind, physics::HullId, float, float, float>, JPH::Ref<JPH::Shape>>
        shapes_;
    std::vector<JPH::Body*> bodies_;  ///< By id. Null for a character.
    std::map<physics::BodyId, JoltCharacter> characters_;
    std::array<Recorder, commands::kRollbackTicks + 1> saved_;
};

}  // namespace

std::unique_ptr<commands::Engine> make_jolt(const physics::World& world) {
    start_jolt();
    return std::make_unique<JoltEngine>(world);
}

std::unique_ptr<RayTarget> make_jolt_target(const MeshDef& mesh) {
    start_jolt();
    return std::make_unique<JoltTarget>(mesh);
}

}  // namespace backstep::peers
