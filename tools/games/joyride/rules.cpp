#include "joyride/joyride.hpp"

namespace joyride {
namespace {

using namespace physics;

constexpr Vec3 kUp{0, 1, 0};
constexpr float kLimpS = 2.5F;

/// One player's part in one tick.
struct Turn {
    Park& park;
    const Step& step;
    PlayerSlot slot;
    World& world = park.world;
    Player& player = park.players[slot];
    const Input& input = step.inputs.players[slot];
    Vec2 stick =
        Vec2(static_cast<std::int8_t>(input.held[0]), static_cast<std::int8_t>(input.held[1])) / 127.0F;

    [[nodiscard]] bool holds(Action action) const { return (input.held[3] & action) != 0; }
    [[nodiscard]] bool pressed(Action action) const { return (input.pressed & action) != 0; }

    /// Leaves its character, its car or its ragdoll behind.
    void become(Mode mode, BodyId body) {
        if (player.mode == Mode::walking) world.remove_body(player.body);
        if (player.mode == Mode::driving) world.drive(player.body, {.brake = 0.5F});
        if (player.mode == Mode::limp) world.remove_ragdoll(park.ragdoll_of(slot));
        player.mode = mode;
        player.body = body;
        player.wait_s = 0;
    }
    void stand_at(Vec3 feet_m, Vec3 facing) {
        become(Mode::walking, park.character_of(slot));
        world.add_character(player.body, {.position_m = glm::clamp(feet_m, -9e4F, 9e4F)});
        world.face(player.body, facing);
    }
    void go_limp(Vec3 feet_m, Vec3 velocity) {
        const Quat orientation = world.motion(player.body).orientation;
        become(Mode::limp, park.ragdoll_of(slot).body(Limb::pelvis));
        world.add_ragdoll(park.ragdoll_of(slot), {glm::clamp(feet_m, -9e4F, 9e4F), orientation,
                                                  glm::clamp(velocity, -99.0F, 99.0F)});
    }
    /// Where someone could stand near a point, if no wall is in between.
    [[nodiscard]] std::optional<Vec3> find_room(Vec3 from_m, Vec3 near_m) const {
        const Queries queries = step.queries(world);
        const Pose above{near_m + 1.6F * kUp};
        if (queries.closest_hit({from_m, above.position_m - from_m}, {.ignored = player.body})) return {};
        const auto hit = queries.cast_shape({Shape::capsule(0.3F, 0.6F), above, -3.0F * kUp});
        if (hit && hit->distance_m == 0) return {};
        return above.position_m - (0.9F + (hit ? hit->distance_m : 0)) * kUp;
    }
    void enter() {
        const Vec3 at_m = park.course.start_m + Vec3(slot / 8, 0, static_cast<float>(slot % 8) - 3.5F);
        stand_at(find_room(at_m + kUp, at_m).value_or(at_m + 2.0F * kUp), {1, 0, 0});
    }

    void walk() {
        const SinCos aim = sin_cos(static_cast<float>(input.held[2]) * (kPi / 128));
        const Vec3 way = Vec3(aim.sin, 0, aim.cos) * stick.y + Vec3(-aim.cos, 0, aim.sin) * stick.x;
        const float speed = world.character(player.body).crouched ? 2 : holds(kRun) ? 7.5F : 4.5F;
        world.walk(player.body, way * (speed / std::max(glm::length(way), 1.0F)));
        world.crouch(player.body, holds(kCrouch));
        const Motion me = world.motion(player.body);
        player.stride_rad +=
            glm::length(me.velocity) * 2.2F * step.tick_s - (player.stride_rad > kPi ? 2 * kPi : 0);
        if (pressed(kJump) && world.jump(player.body, 5))
            step.effects.push_back({kJumped, slot, 0, {me.position_m.x, me.position_m.y, me.position_m.z}});
        if (world.character(player.body).stagger_s > 0 && glm::length(me.velocity) > 4)
            return go_limp(me.position_m + 0.1F * kUp, me.velocity + 3.0F * kUp);
        const BodyId car = pressed(kUse) ? park.free_car_near(me.position_m, kReachM) : kNoBody;
        if (car != kNoBody) become(Mode::driving, car);
    }

    void drive() {
        const Motion car = world.motion(player.body);
        const Vec3 ahead = car.orientation * Vec3(1, 0, 0);
        const bool brakes = stick.y * glm::dot(car.velocity, ahead) < -1;
        const float brake = brakes ? std::abs(stick.y) : stick.y == 0 ? 0.1F : 0;
        const float slide = player.tune == 2 ? 0.4F * std::abs(stick.x) : 0;
        world.drive(player.body, {.throttle = brakes ? 0 : stick.y,
                                  .steer = stick.x * (player.tune == 1 ? 0.7F : 1),
                                  .brake = brake,
                                  .handbrake = holds(kJump) ? 1 : slide});
        const bool stranded = (car.orientation * kUp).y < 0.5F && glm::length(car.velocity) < 2;
        player.wait_s = stranded ? player.wait_s + step.tick_s : 0;
        if (player.wait_s > 1.5F)
            world.teleport(player.body, car.position_m + kUp,
                           rotation_about(kUp, arc_tangent(-ahead.z, ahead.x)));
        if (!pressed(kUse)) return;
        for (const Vec3 door_m : {Vec3(0, 0, -1.6F), Vec3(0, 0, 1.6F), Vec3(0, 1.5F, 0)}) {
            const auto feet_m = find_room(car.pose().to_parent(0.7F * kUp), car.pose().to_parent(door_m));
            if (!feet_m) continue;
            return glm::length(car.velocity) > 7 ? go_limp(*feet_m + 0.2F * kUp, car.velocity)
                                                 : stand_at(*feet_m, ahead);
        }
    }

    void lie() {
        const Motion pelvis = world.motion(player.body);
        player.wait_s += step.tick_s;
        if (player.wait_s > 4 * kLimpS) return enter();
        if (player.wait_s < kLimpS || glm::length(pelvis.velocity) > 1) return;
        // From under a car, onto it.
        for (const Vec3 at_m : {pelvis.position_m, pelvis.position_m + 1.2F * kUp}) {
            if (const auto feet_m = find_room(at_m + 0.5F * kUp, at_m))
                return stand_at(*feet_m, pelvis.orientation * kUp);
        }
    }

    void race() {
        if (player.lap_s > 0) player.lap_s += step.tick_s;
        const Vec3 at_m = park.course.gates_m[player.gate];
        if (player.mode != Mode::driving ||
            glm::distance(world.motion(player.body).position_m, at_m) > kGateRadiusM)
            return;
        step.effects.push_back({kGate, slot, player.gate, {at_m.x, at_m.y, at_m.z}});
        if (player.gate == 0 && player.lap_s > 0) {
            if (player.laps < 255) ++player.laps;
            if (player.best_lap_s == 0 || player.lap_s < player.best_lap_s) player.best_lap_s = player.lap_s;
        }
        if (player.gate == 0) player.lap_s = step.tick_s;
        player.gate = static_cast<std::uint8_t>((player.gate + 1U) % park.course.gate_count);
    }

    void play() {
        if (!step.inputs.has(slot)) {
            become(Mode::absent, kNoBody);
            player = {};
            return;
        }
        const bool lost = player.mode != Mode::driving && player.mode != Mode::absent &&
                          world.motion(player.body).position_m.y < park.course.start_m.y - 50;
        if (player.mode == Mode::absent || lost) return enter();
        if (park.course.gate_count > 1) race();
        player.mode == Mode::walking ? walk() : player.mode == Mode::driving ? drive() : lie();
    }
};

std::optional<MatchResult> result_of(const GameState& state, bool time_up) {
    const Park& park = state_of<Park>(state);
    const auto* best = std::ranges::max_element(park.players, {}, &Player::laps);
    if (best->laps == 0 || (!time_up && best->laps != park.course.laps)) return std::nullopt;
    return MatchResult{"player " + std::to_string(best - park.players.data()) + " wins"};
}

}  // namespace

Input to_input(Vec2 stick, float aim_rad, std::uint16_t held, std::uint16_t pressed) {
    const auto byte = [](float value) { return static_cast<std::uint8_t>(std::lround(value)); };
    stick = glm::clamp(stick, -1.0F, 1.0F) * 127.0F;
    return {{byte(stick.x), byte(stick.y), byte(aim_rad * (128 / kPi)), static_cast<std::uint8_t>(held)},
            pressed};
}

BodyId Park::free_car_near(Vec3 point_m, float within_m) const {
    BodyId nearest = kNoBody;
    world.vehicles().for_each([&](const Vehicle& car) {
        const float distance_m = glm::distance(world.motion(car.id).position_m, point_m);
        if (distance_m >= within_m || std::ranges::count(players, car.id, &Player::body) > 0) return;
        nearest = car.id;
        within_m = distance_m;
    });
    return nearest;
}

bool Park::valid() const {
    bool fits = course.gate_count <= course.gates_m.size() &&
                first_ids.first_body <= kBodyIdLimit - kSeats * kIdsPerPlayer &&
                first_ids.first_joint <= kJointIdLimit - kSeats * kIdsPerPlayer;
    for (PlayerSlot slot = 0; slot < kSeats && fits; ++slot) {
        const auto& [mode, gate, body] = std::tie(players[slot].mode, players[slot].gate, players[slot].body);
        fits = gate < course.gates_m.size() &&
               world.has_body(character_of(slot)) == (mode == Mode::walking) &&
               (mode != Mode::walking ||
                (body == character_of(slot) && world.characters().find(body) != nullptr)) &&
               (mode != Mode::driving ||
                (body < first_ids.first_body && world.vehicles().find(body) != nullptr)) &&
               (mode == Mode::limp
                    ? body == ragdoll_of(slot).first_body && world.has_body(body)
                    : world.free_body_id(kLimbs, ragdoll_of(slot).first_body) == ragdoll_of(slot).first_body);
    }
    return fits;
}

Park Rules::start(const MatchSetup& setup) {
    Course course{.laps = setup.scenes.empty() ? 0U : 3U};
    const auto read_course = [&](TomlTable& top, const SceneFile& scene) {
        const std::vector<Vec3> gates_m = top.vectors("gates", {-kWorldExtentM, kWorldExtentM});
        if (gates_m.size() > course.gates_m.size()) top.fail("gates", "a course may have at most 16");
        if (scene.start.joints().size() > kJointIdLimit - kSeats * kIdsPerPlayer)
            top.fail("joint", "the players need 256 of them");
        std::ranges::copy(gates_m, course.gates_m.begin());
        course.gate_count = static_cast<std::uint32_t>(gates_m.size());
        const Vec3 spawn_m = scene.spawn_points_m.empty() ? Vec3(0) : scene.spawn_points_m[0];
        course.start_m = top.vector("start", spawn_m, {-kWorldExtentM, kWorldExtentM});
    };
    const SceneFile scene = load_scene(setup.scene, setup.tick_rate,
                                       {.built_in = scenes(),
                                        .keys = {"gates", "start"},
                                        .read_rest = read_course,
                                        .built_in_files = scene_files(),
                                        .warn = setup.warn});
    return {.world = scene.start,
            .looks = scene.look_table(),
            .names = scene.name_table(),
            .course = course,
            .first_ids = {scene.start.free_body_id(), scene.start.free_joint_id()}};
}

void Rules::step(Park& park, const Step& step) {
    for (const PlayerEvent& event : step.inputs.events)
        park.players[event.slot].tune = Picks::of(event.data, 0, 3);
    for (const auto& [from, number, picks] : step.inputs.commands) {
        if (from != kNoSlot && unpack<Picks>(picks)) park.players[from].tune = Picks::of(picks, 0, 3);
    }
    for (PlayerSlot slot = 0; slot < kSeats; ++slot) Turn{park, step, slot}.play();
    park.world.vehicles().for_each([&](const Vehicle& car) {
        if (park.world.motion(car.id).position_m.y > park.course.start_m.y - 50) return;
        park.world.teleport(car.id, park.course.start_m + 6.0F * kUp, kNoRotation);
        park.world.set_velocity(car.id, {});
    });
    for (const ContactEvent& event : step.advance(park.world)) {
        const Vec3 at_m = event.point_m;
        if (event.approach_speed > 3 && step.effects.size() < 16)
            step.effects.push_back(
                {kImpact, event.a, event.b, {at_m.x, at_m.y, at_m.z}, event.approach_speed});
    }
}

GameDefinition definition() {
    GameDefinition game = define_game<Rules>();
    game.scenes = {"race"};
    game.default_port = 27860;
    game.choices = {{"car", {"standard", "steady", "drifter"}}};
    game.server = {.result = result_of, .vote = true};
    return game;
}

}  // namespace joyride
