// The tables of characters, vehicles and ragdolls, and the keys of the joints and masses that go with them.
#include <backstep/error.hpp>

#include "arena/fixtures.hpp"

namespace backstep::arena {
namespace {

using ::testing::HasSubstr;
using namespace physics;

TEST(ActorTables, HaveTheDocumentedDefaults) {
    const auto scene = parse_scene(
        "[[character]]\n[[vehicle]]\nposition = [9, 0, 0]\n[[ragdoll]]\nname = 'doll'", "s.toml", 60);
    const CharacterTuning& tuning = scene->start.character(0).tuning;
    EXPECT_EQ(Vec3(tuning.radius_m, tuning.height_m, tuning.step_height_m), Vec3(0.3F, 1.8F, 0.35F));
    EXPECT_EQ(tuning.max_slope_rad, radians(50));
    EXPECT_FLOAT_EQ(scene->start.properties(1).mass_kg(), 1200);
    EXPECT_EQ(scene->start.wheels(1).size(), 4U);
    EXPECT_EQ(scene->start.body_count(), 2 + kLimbs);
    EXPECT_EQ(scene->name_of(2), "doll");
    EXPECT_EQ(scene->name_of(4), "doll-head");
    EXPECT_EQ(name_in(scene->name_table(), 12), "doll-right-shin");
    EXPECT_EQ(name_in(scene->name_table(), 0), "");
}

TEST(ActorTables, KeysReachThemAndCopiesAreMirrored) {
    const auto scene = parse_scene(R"(
[[character]]
name = "ana"
position = [5, 0, 1]
radius = 0.2
height = 1.2
step_height = 0.1
max_slope = 30
walk = [2, 0, 1]
mirror = true
[[vehicle]]
name = "kart"
rotation = [0, 90, 0]
velocity = [0, 0, -3]
throttle = -0.5
steer = 0.25
brake = 1
mass = 90
max_steer = 20
half_extents = [1, 0.1, 0.5]
wheels = [{ position = [1, 0.2, 0], radius = 0.2, steer = 1 }]
[[ragdoll]]
name = "doll"
position = [0, 9, 0]
velocity = [1, 2, 3]
count = [2, 1, 1]
spacing = [3, 0, 0]
[[body]]
name = "lift"
mass = 5
centre_of_mass = [0, -0.2, 0]
gravity_scale = 0.5
lock_position = ["X", "z"]
lock_rotation = "y"
[[joint]]
type = "slider"
bodies = ["kart", "lift"]
limits = [-2, 300]
servo = true
target = 1.5
max_motor_force = 40
break_force = 99
collide = true
[[joint]]
type = "ball"
bodies = ["lift", "doll-2-head"]
anchor = [0, 0, 0]
cone = 45
)",
                                   "s.toml", 60);
    const World& world = scene->start;
    EXPECT_EQ(world.character(id_of(*scene, "ana-2")).walk, Vec3(-2, 0, -1));
    EXPECT_EQ(world.character(0).tuning.max_slope_rad, radians(30));
    EXPECT_NEAR(world.bounds(0).high.y, 1.2F, 1e-6F);
    EXPECT_EQ(world.vehicle(2).controls, (VehicleControls{-0.5F, 0.25F, 1}));
    EXPECT_EQ(world.wheels(2)[0].def.radius_m, 0.2F);
    EXPECT_EQ(world.properties(2).size_m, Vec3(1, 0.1F, 0.5F));
    EXPECT_EQ(world.motion(id_of(*scene, "doll-2-left-forearm")).velocity, Vec3(1, 2, 3));
    const Properties& lift = world.properties(id_of(*scene, "lift"));
    EXPECT_EQ(lift.locks, kLockX | kLockZ | kLockTurnY);
    EXPECT_EQ(Vec3(lift.mass_kg(), lift.mass.centre_m.y, lift.gravity_scale), Vec3(5, -0.2F, 0.5F));
    const Joint& slider = world.joint(20);
    EXPECT_TRUE(slider.servo && slider.collide && slider.limited);
    EXPECT_EQ(Vec3(slider.upper_m, slider.target, slider.break_force), Vec3(300, 1.5F, 99));
    EXPECT_EQ(Vec2(world.joint(21).cone_rad, world.joint(21).upper_rad), Vec2(radians(45), kPi));
}

TEST(ActorTables, AMistakeNamesItsLineKeyAndCause) {
    const std::string pair = "[[body]]\nname = 'a'\n[[body]]\nname = 'b'\n[[joint]]\nbodies = ['a', 'b']\n";
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"[[character]]\nhieght = 2",
              "s.toml:2: hieght: unknown key; the nearest known one is \"height\""},
             {"[[character]]\nheight = 0.5", "s.toml:2: height: must be from twice the radius"},
             {"[[character]]\nmax_slope = 90", "s.toml:2: max_slope: must be from 0 to 85"},
             {"[[character]]\nwalk = [1, 1, 0]", "s.toml:2: walk: must be level"},
             {"[[character]]\nrotation = [9, 0, 0]", "s.toml:2: rotation: a character stays upright"},
             {"[[character]]\nmass = 0", "s.toml:2: mass: must be from"},
             {"[[character]]\nball = true", "s.toml:2: ball: unknown key"},
             {"[[vehicle]]\nthrottle = 50", "s.toml:2: throttle: "},
             {"[[vehicle]]\nwheels = []", "s.toml:2: wheels: must be from 1 to 64"},
             {"[[vehicle]]\nwheels = [\n{ position = [0, 0, 0], radius = 0 }]",
              "s.toml:3: radius: must be from"},
             {"[[ragdoll]]\nvelocity = [900, 0, 0]", "s.toml:2: velocity: must be at most"},
             {"[[ragdoll]]\ncount = [90, 1, 90]\nspacing = [2, 0, 2]",
              "s.toml:2: count: a scene may have at most 65536 joints"},
             {"[[body]]\nmass = 2\ndensity = 3", "s.toml:2: mass: takes the place of density"},
             {"[[body]]\nlock_rotation = ['up']", "s.toml:2: lock_rotation: expected \"x\""},
             {pair + "type = 'slider'\nmax_motor_torque = 1", "s.toml:8: max_motor_torque: "},
             {pair + "type = 'slider'\ntarget = 1", "s.toml:8: target: needs a servo or a spring"},
             {pair + "type = 'wheel'\naxis = [0, 1, 1]",
              "s.toml:8: axis: of a wheel must be at right angles"},
         }) {
        EXPECT_THAT([&given = text] { parse_scene(given, "s.toml", 60); },
                    ::testing::ThrowsMessage<UsageError>(HasSubstr(message)));
    }
}

}  // namespace
}  // namespace backstep::arena
