// Written against the first release, and so never to be adapted to a later one. It rolls a world back, moves
// it through a snapshot, and prints a hash that depends on arithmetic that is compiled here.
#include <backstep/archive.hpp>
#include <backstep/physics.hpp>

#include <cinttypes>
#include <cstdio>

#if defined(__FAST_MATH__) || defined(__FMA__)
#error "The floating-point flags have not travelled with the target"
#endif
#if defined(ANOTHER_PROJECT) && __has_include("physics/tables.hpp")
#error "A private header can be seen from another project"
#endif

namespace {

using namespace backstep;
using namespace backstep::physics;

World build() {
    World world(Settings{.tick_rate_hz = 60});
    world.add_body(0, {.type = BodyType::fixed, .half_extents_m = {20, 1, 20}, .position_m = {0, -1, 0}});
    world.add_body(1, {.position_m = {0, 2, 0}});
    world.add_body(2, {.shape = ShapeKind::sphere, .position_m = {0.2F, 4, 0}});
    world.add_joint(
        0, {.type = JointType::distance, .a = 1, .b = 2, .anchor_m = {0, 2, 0}, .anchor_b_m = {0.2F, 4, 0}});

    const std::array<Vec3, 4> points{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    std::shared_ptr<const Hull> hull;
    if (const auto problem = build_hull(points, hull)) throw std::runtime_error(std::string(problem->reason));
    world.add_body(3, {.shape = ShapeKind::hull, .hull = hull.get(), .position_m = {5, 1, 0}});
    return world;
}

void run(World& world, Stepper& stepper, int ticks) {
    std::vector<ContactEvent> events;
    for (int i = 0; i < ticks; ++i) {
        const Motion& ball = world.motion(2);
        world.apply_impulse(1, ball.orientation * ball.position_m * 0.3F + ball.velocity / 7.0F);
        stepper.step(world, events, world.tick() + 1);
    }
}

}  // namespace

int main() {
    World world = build();
    Stepper stepper;
    run(world, stepper, 60);
    const World saved = world;
    run(world, stepper, 60);
    const std::uint64_t straight = world.hash();

    world = saved;
    run(world, stepper, 60);

    std::vector<std::byte> bytes;
    Writer writer(bytes);
    saved.save(writer);
    Reader reader(bytes);
    World loaded;
    loaded.load(reader);
    run(loaded, stepper, 60);

    const auto hit = Queries(world, stepper).closest_hit({.origin_m = {-15, 3, -15}, .travel_m = {0, -9, 0}});
    std::printf("%016" PRIx64 "\n", straight);
    return straight != saved.hash() && world.hash() == straight && loaded.hash() == straight && hit &&
                   hit->body == 0
               ? 0
               : 1;
}
