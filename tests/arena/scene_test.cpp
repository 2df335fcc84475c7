#include <backstep/error.hpp>
#include <backstep/math.hpp>

#include <cfenv>

#include "arena/arena.hpp"
#include "arena/fixtures.hpp"
#include "arena/scratch.hpp"
#include "toml/text.hpp"

namespace backstep::arena {
namespace {

using physics::BodyType;
using physics::ShapeKind;
using ::testing::HasSubstr;
using ::testing::StartsWith;

std::shared_ptr<const Scene> parse(const std::string& text) {
    return parse_scene(text, "s.toml", 60);
}

template <class Load>
std::string refusal_of(const Load& load) {
    try {
        load();
    } catch (const UsageError& error) {
        EXPECT_EQ(std::string_view(error.what()).find('\n'), std::string_view::npos) << error.what();
        return error.what();
    }
    return "accepted";
}

std::string refusal(const std::string& text) {
    return refusal_of([&] { parse(text); });
}

std::string repeated(std::string_view piece, std::size_t times) {
    std::string text;
    for (std::size_t i = 0; i < times; ++i) text += piece;
    return text;
}

Vec3 place(const Scene& scene, const std::string& name) {
    return scene.start.motion(id_of(scene, name)).position_m;
}

MATCHER_P(IsNear, expected, "") {
    return glm::distance(arg, expected) < 1e-5F;
}

TEST(SceneFile, AnEmptyBodyHasTheDocumentedDefaults) {
    const auto scene = parse("[[body]]");
    const physics::Properties& body = scene->start.properties(0);
    EXPECT_EQ(scene->start.settings().gravity, Vec3(0, -10, 0));
    EXPECT_TRUE(scene->start.settings().sleep);
    EXPECT_EQ(body.type, BodyType::dynamic);
    EXPECT_EQ(body.shape, ShapeKind::box);
    EXPECT_FLOAT_EQ(body.mass_kg(), 1000);
    EXPECT_EQ(body.friction, 0.6F);
    EXPECT_EQ(body.restitution, 0);
    EXPECT_FALSE(scene->start.motion(0).asleep);
    EXPECT_EQ(scene->name_of(0), "body 0");
    EXPECT_EQ(scene->round_seconds, 0U);
}

TEST(SceneFile, EveryKeyOfABodyReachesIt) {
    const auto scene = parse(R"(
gravity = [1, -2, 3]
sleep = false
substeps = 6
[[body]]
name = "pill"
shape = "capsule"
radius = 0.25
half_height = 2
position = [1, 2, 3]
rotation = [90, 90, 0]
velocity = [4, 5, 6]
angular_velocity = [7, 8, 9]
density = 10
friction = 0.1
restitution = 0.2
rolling_resistance = 0.05
linear_damping = 0.3
angular_damping = 0.4
layers = [2, 3]
collides_with = [4]
colour = "#10A0fF"
transparent = true
)");
    const physics::Properties& body = scene->start.properties(0);
    const physics::Motion& motion = scene->start.motion(0);
    EXPECT_EQ(scene->start.settings().gravity, Vec3(1, -2, 3));
    EXPECT_FALSE(scene->start.settings().sleep);
    EXPECT_EQ(scene->start.settings().substep_count(), 6U);
    EXPECT_EQ(scene->name_of(0), "pill");
    EXPECT_EQ(body.size_m, Vec3(0.25F, 2, 0.25F));
    EXPECT_EQ(motion.position_m, Vec3(1, 2, 3));
    EXPECT_THAT(motion.orientation * Vec3(0, 1, 0), IsNear(Vec3(1, 0, 0)));  // y to z, and z to x
    EXPECT_EQ(motion.velocity, Vec3(4, 5, 6));
    EXPECT_EQ(motion.angular_velocity, Vec3(7, 8, 9));
    EXPECT_THAT((std::array{body.density, body.friction, body.restitution, body.linear_damping,
                            body.angular_damping}),
                ::testing::ElementsAre(10, 0.1F, 0.2F, 0.3F, 0.4F));
    EXPECT_EQ(body.rolling_resistance, 0.05F);
    EXPECT_EQ(body.layers, 6U);
    EXPECT_EQ(body.collides_with, 8U);
    EXPECT_THAT(scene->looks[0].colour, ::testing::ElementsAre(0x10, 0xA0, 0xFF));
    EXPECT_EQ(scene->looks[0].finish, BodyFinish::transparent);
}

TEST(SceneFile, LoadsTheSameHoweverItWasSaved) {
    const std::uint64_t clean =
        parse("[[body]]\nname = \"café\"\nshape = \"sphere\"\nradius = 2.0\ntype = \"static\"\n")->hash();
    EXPECT_EQ(
        parse(
            "\xEF\xBB\xBF[[body]]\r\nname = 'café'\r\nshape = \"Sphere\"\r\nradius = 2\r\ntype = \"STATIC\"")
            ->hash(),
        clean);
    EXPECT_EQ(
        parse(R"(body = [{type = "static", radius = 2e0, shape = "sphere", name = "caf\u00e9"}])")->hash(),
        clean);
    EXPECT_NE(
        parse("[[body]]\nname = \"cafe\"\nshape = \"sphere\"\nradius = 2.0\ntype = \"static\"\n")->hash(),
        clean);
}

TEST(SceneFile, TheCallersRoundingModeChangesNothing) {
    const std::uint64_t expected = load_match({"arena"})->hash();
    std::fesetround(FE_UPWARD);
    const std::uint64_t hash = load_match({"arena"})->hash();
    std::fesetround(FE_TONEAREST);
    EXPECT_EQ(hash, expected);
}

TEST(SceneFile, StacksGridsAndMirrorsPutBodiesWhereTheManualSays) {
    const auto scene = parse(R"(
[[stack]]
name = "p"
pattern = "pyramid"
columns = 3
position = [10, 1, 0]
rotation = [0, 90, 0]
[[body]]
name = "lone"
position = [1, 2, 3]
velocity = [1, 1, 1]
mirror = true
[[grid]]
name = "g"
count = [2, 2, 3]
spacing = [2, 3, 4]
stagger = [0.5, 0, 0]
shapes = [{}, {shape = "sphere"}]
[[stack]]
name = "w"
columns = 2
rows = 2
depth = 2
gap = 1
)");
    ASSERT_EQ(scene->body_count(), 6U + 2 + 12 + 8);
    EXPECT_EQ(id_of(*scene, "lone-1"), 6U) << "bodies are numbered in the order of the file";
    EXPECT_THAT(place(*scene, "p-1"), IsNear(Vec3(10, 1.5F, 1)));
    EXPECT_THAT(place(*scene, "p-6"), IsNear(Vec3(10, 3.5F, 0)));
    EXPECT_EQ(place(*scene, "lone-2"), Vec3(-1, 2, -3));
    EXPECT_EQ(scene->start.motion(7).velocity, Vec3(-1, 1, -1));
    EXPECT_EQ(place(*scene, "g-1"), Vec3(-1, 0, -4));
    EXPECT_EQ(place(*scene, "g-12"), Vec3(1.5F, 3, 4));
    EXPECT_EQ(scene->start.properties(id_of(*scene, "g-3")).shape, ShapeKind::box);
    EXPECT_EQ(scene->start.properties(id_of(*scene, "g-4")).shape, ShapeKind::sphere);
    EXPECT_EQ(place(*scene, "w-8"), Vec3(1, 1.5F, 1));
}

TEST(SceneFile, EachMistakeIsNamedByFileLineAndKey) {
    const std::string pair = "[[body]]\nname = 'post'\n[[body]]\nname = 'door'\n[[joint]]\n";
    const std::string joined = pair + "bodies = ['post', 'door']\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"gravty = [0, 0, 0]", "1: gravty: unknown key; the nearest known one is \"gravity\""},
        {"[[body]]\n\ncolor = '#000000'", "3: color: unknown key; the nearest known one is \"colour\""},
        {"", "1: body: the file describes no bodies"},
        {"[[Body]]", "1: Body: unknown key; the nearest known one is \"body\""},
        {"[body]", "1: body: expected a list of tables, each under [[body]]"},
        {"[[body]]\n\"a\\nb\" = 1", "2: a?b: unknown key"},
        {"[[body]]\ndensity = 0,5", "2: density: write decimals with a point"},
        {"[[body]]\nposition = [0,5, 1, 2]", "2: position: expected 3 numbers, found 4 (write decimals with"},
        {"[[body]]\nposition = [1,\n'2', 3]", "3: position: expected a number, found the text \"2\""},
        {"[[body]]\nshape = box", "2: shape: "},
        {"[[body]]\nfriction = 1\nfriction = 2", "3: friction: cannot redefine"},
        {"[[body]]\nshape = 'cube'",
         R"(2: shape: expected "box", "sphere", "capsule", "hull", "cylinder", "compound", "mesh" or "heightfield", found "cube")"},
        {"[[body]]\nradius = 1", "2: radius: has no meaning for the shape \"box\""},
        {"[[body]]\nshape = 'sphere'\nradius = 0", "3: radius: must be from 0.001"},
        {"[[body]]\nhalf_extents = [1, -1, 1]", "2: half_extents: must be from 0.001"},
        {"[[body]]\ndensity = nan", "2: density: must be a finite number"},
        {"[[body]]\ndensity = 1e300", "2: density: must be from"},
        {"[[body]]\nrestitution = 2", "2: restitution: must be from 0 to 1"},
        {"[[body]]\nrolling_resistance = -1", "2: rolling_resistance: must be from 0"},
        {"player_scale = 0\n[[body]]", "1: player_scale: must be from 0.01 to 1"},
        {"[[body]]\nasleep = 1", "2: asleep: expected true or false"},
        {"[[body]]\ntype = 'static'\nvelocity = [1, 0, 0]", "3: velocity: a static body cannot move"},
        {"[[body]]\nasleep = true\nvelocity = [1, 0, 0]", "3: velocity: a body that starts asleep"},
        {"sleep = false\n[[body]]\nasleep = true", "3: asleep: the scene has sleep = false"},
        {"[[body]]\nsensor = true", "2: sensor: needs a static or kinematic body"},
        {"[[body]]\ncolour = 'red'", "2: colour: expected six hex digits"},
        {"[[body]]\nname = 'a'\n[[body]]\nname = 'a'", "4: name: an earlier body is also called \"a\""},
        {"[[body]]\nname = 'player 3'", "2: name: \"player 3\" is what desync reports call"},
        {"[[body]]\nshape = 'hull'", "1: points: missing"},
        {"[[body]]\nshape = 'hull'\npoints = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]",
         "3: points: must enclose a volume"},
        {"[[body]]\nshape = 'hull'\npoints = []", "3: points: must be at least 4 points"},
        {"[[grid]]\ncount = [2, 1, 1]", "1: spacing: needs a distance along x"},
        {"[[grid]]\ncount = [1.5, 1, 1]", "2: count: must be a whole number"},
        {"[[stack]]\npattern = 'pyramid'\ncolumns = 2\nrows = 3", "4: rows: a pyramid cannot"},
        {"[[body]]\n[[goal]]\nteam = 0\nhalf_extents = [1, 1, 1]", "2: goal: nothing can score"},
        {"[[body]]\n[[spawn]]\nteam = 2", "3: team: must be from 0 to 1, not 2"},
        {pair + "bodies = ['post', 'dor']",
         R"(6: bodies: no body is called "dor"; the nearest name is "door")"},
        {pair + "bodies = ['post', 'post']\nanchor = [0, 0, 0]", "6: bodies: must be two different bodies"},
        {joined, "5: anchor: missing"},
        {joined + "type = 'weld'\nlimits = [0, 1]", "8: limits: has no meaning for a weld joint"},
        {joined + "anchor = [0, 0, 0]\nlimits = [10, -10]", "8: limits: must be a lower and an upper angle"},
        {joined + "anchor = [0, 0, 0]\naxis = [0, 0, 0]", "8: axis: must have a direction"},
        {joined + "motor_speed = 1", "7: motor_speed: needs a max_motor_torque"},
        {std::string("\xFF\xFE[\0[\0", 6), "1: encoding: this is UTF-16"},
        {"[[body]]\nname = 'caf\xE9'\n", "2: encoding: this is not UTF-8"},
    };
    for (const auto& [text, message] : cases) EXPECT_THAT(refusal(text), StartsWith("s.toml:" + message));
}

TEST(SceneFile, WhatIsPastALimitIsRefusedBeforeItIsBuilt) {
    EXPECT_THAT(refusal("[[grid]]\ncount = [250000, 250000, 250000]\nspacing = [1, 1, 1]"),
                StartsWith("s.toml:2: count: this makes 1.5625e+16 bodies"));
    EXPECT_THAT(refusal("[[stack]]\ncolumns = 200000\nrows = 200000"),
                StartsWith("s.toml:2: columns: this makes"));
    EXPECT_THAT(refusal("\ngravity = " + repeated("[", 100'000)),
                StartsWith("s.toml:2: gravity: a file may have"));
    EXPECT_THAT(refusal(repeated("a.", 100'000) + "a = 1"), HasSubstr("dots in keys"));
    EXPECT_THAT(refusal("[" + repeated("a.", 100'000) + "a]"), HasSubstr("dots in keys"));
    EXPECT_THAT(refusal("a = [" + repeated("1,", kMaxTomlValues) + "]"), HasSubstr("values"));
    EXPECT_THAT(refusal(std::string(kMaxTomlBytes + 1, ' ')), HasSubstr("16 MiB"));
    EXPECT_THAT(refusal(repeated("[[body]]\n", 5000)), HasSubstr("start in the same place"));
    EXPECT_THAT(refusal("[[grid]]\ncount = [17, 17, 17]\nspacing = [0.01, 0.01, 0.01]"),
                HasSubstr("start in the same place"));
    EXPECT_EQ(refusal(repeated("[[body]]\n", 1000)), "accepted");
    // Brackets and dots in comments, text and numbers do not count.
    EXPECT_EQ(refusal("# [[[[[[[[[[\n[[body]]\n" + repeated("# ...\n", 2000)), "accepted");
    EXPECT_EQ(refusal("[[body]]\nname = '[[[[[[[[[[ a.b'\n" +
                      repeated("[[body]]\nposition = [\n0.5, 0.5,\n0.5]\ntype = 'static'\n", 2000)),
              "accepted");
}

TEST(SceneFile, AMissingFileOrAWrongTickRateGetsOneLine) {
    const Scratch scratch;
    EXPECT_THAT(refusal_of([] { load_match({.scene = "piles"}); }),
                ::testing::AllOf(StartsWith("piles: no such file"), HasSubstr("\"pile\"")));
    EXPECT_THAT(refusal_of([&] { load_match({.scene = scratch.path("")}); }),
                HasSubstr("cannot read the scene"));
    EXPECT_THAT(refusal_of([] { load_match({.scene = "arena", .tick_rate = 14}); }),
                HasSubstr("from 15 to 240"));
    scratch.write("scène.toml", kGround);
    EXPECT_EQ(ArenaState::of(*load_match({.scene = scratch.path("scène.toml")})).world.body_count(), 1U);
}

TEST(SceneFile, AMangledFileLoadsOrIsRefused) {
    const std::string original = read_scene_text("arena");
    constexpr std::string_view kTypos = "[]{}=,.\"'#\n\\-+e019 \xC3";
    Random random(5);
    int refused = 0;
    for (int trial = 0; trial < 600; ++trial) {
        std::string text = original;
        const std::uint32_t at = random.below(static_cast<std::uint32_t>(text.size()));
        text[at] = kTypos[random.below(kTypos.size())];
        if (random.chance(0.2F)) text.resize(at + 1);
        const std::string message = refusal(text);
        if (message == "accepted") continue;
        ++refused;
        EXPECT_THAT(message, ::testing::MatchesRegex("s\\.toml:[0-9]+: .*"));
    }
    EXPECT_GT(refused, 300);
}

TEST(SceneFile, AHingeTurnsByItsMotorUpToItsLimit) {
    Playground play(kGround + R"(
[[body]]
name = "door"
half_extents = [1, 1, 0.1]
position = [1, 2, 0]
[[joint]]
type = "Hinge"
bodies = ["ground", "door"]
anchor = [0, 2, 0]
limits = [-10, 90]
motor_speed = 1
max_motor_torque = 1e5
)");
    play.run_for(1);
    EXPECT_NEAR(play.state.world.hinge_angle_rad(0), 1, 0.03F);
    play.run_for(2);
    EXPECT_LT(glm::distance(play.body("door").position_m, Vec3(0, 2, -1)), 0.04F);
}

TEST(SceneFile, DistanceJointsAndWeldsHoldWhatHangsFromThem) {
    Playground play(R"(
body = [{name = "beam", type = "static"}, {name = "on rod", position = [3, -1, 0]},
        {name = "on spring", position = [6, -2, 0]}, {name = "welded", position = [0, 0, 2]}]
[[joint]]
type = "distance"
bodies = ["beam", "on rod"]
anchor = [3, 0, 0]
length = 1.5
[[joint]]
type = "distance"
bodies = ["beam", "on spring"]
anchor = [6, 0, 0]
anchor_b = [6, -1.5, 0]
spring_hz = 1
spring_damping_ratio = 1
[[joint]]
type = "weld"
bodies = ["welded", "beam"]
)");
    play.run_for(4);
    EXPECT_NEAR(play.body("on rod").position_m.y, -1.5F, 0.01F);
    EXPECT_NEAR(play.body("on spring").position_m.y, -2 - 10 / (4 * kPi * kPi), 0.02F) << "g / omega squared";
    EXPECT_LT(glm::distance(play.body("welded").position_m, Vec3(0, 0, 2)), 0.01F);
}

TEST(SceneFile, KinematicBodiesSensorsAndLayersActAsNamed) {
    Playground play(kGround + R"(
[[body]]
name = "lift"
type = "kinematic"
position = [10, 0.5, 0]
velocity = [0, 1, 0]
[[body]]
name = "load"
position = [10, 1.5, 0]
[[body]]
type = "static"
sensor = true
position = [20, 2, 0]
[[body]]
name = "through the sensor"
position = [20, 4, 0]
[[body]]
name = "ghost"
position = [30, 1, 0]
collides_with = [2]
[[body]]
type = "static"
position = [0, 0.5, 4]
collides_with = [2]
[[body]]
type = "static"
position = [0, 0.5, 8]
layers = [5]
collides_with = [1]
)");
    play.control(0, {.stick = {0, 0.5F}});
    play.run_for(2);
    EXPECT_NEAR(play.body("load").position_m.y, 3.5F, 0.02F);
    EXPECT_NEAR(play.body("through the sensor").position_m.y, 0.5F, 0.02F);
    EXPECT_LT(play.body("ghost").position_m.y, -10);
    EXPECT_NEAR(play.avatar(0).position_m.z, 6.9F, 0.1F) << "through the first block, and up to the second";
}

TEST(BuiltInScenes, FallingHingesGoToSleepInOnePiece) {
    Playground play(read_scene_text("falling-hinges"));
    play.run_for(1);
    ASSERT_EQ(play.game.report().awake_bodies, 300U);
    play.run_for(15);
    EXPECT_EQ(play.game.report().awake_bodies, 0U);
    int at_a_limit = 0;
    play.state.world.joints().for_each([&](const physics::Joint& joint) {
        const float angle_rad = play.state.world.hinge_angle_rad(joint.id);
        const float room_rad = std::min(angle_rad - joint.lower_rad, joint.upper_rad - angle_rad);
        EXPECT_GT(room_rad, radians(-2));
        at_a_limit += room_rad < radians(1) ? 1 : 0;
    });
    EXPECT_GT(at_a_limit, 5);
}

/// Puts an avatar somewhere in the Arena and holds its stick.
class ArenaToy : public ::testing::Test {
protected:
    void roll(Vec3 from_m, Vec2 stick) {
        play.control(0);
        play.step();
        play.state.world.teleport(play.state.scene().avatar_id(0), from_m, kNoRotation);
        play.control(0, {.stick = stick});
    }
    /// Runs for a while, and gives the farthest that the body gets from where the scene has it.
    float travel_m(const std::string& name, float seconds) {
        float farthest_m = 0;
        for (int tick = play.state.ticks_in(seconds); tick > 0; --tick) {
            play.step();
            farthest_m = std::max(farthest_m,
                                  glm::distance(play.body(name).position_m, place(play.state.scene(), name)));
        }
        return farthest_m;
    }
    Playground play{read_scene_text("arena")};
};

TEST_F(ArenaToy, DoorsLetAPlayerThroughAndSwingShut) {
    roll({-17, 0.6F, 14.9F}, {0.6F, 0});
    EXPECT_GT(travel_m("outer-door-1", 1.3F), 0.8F);
    EXPECT_GT(play.avatar(0).position_m.x, -11);
    play.control(0);
    play.run_for(12);
    EXPECT_LT(travel_m("outer-door-1", 1), 0.1F);
}

TEST_F(ArenaToy, TheSeesawTipsUnderAPlayer) {
    roll({-5.5F, 0.6F, 9}, {0.4F, 0});
    float lowest_rad = 0;
    for (int tick = 0; tick < 200; ++tick) {
        play.step();
        lowest_rad = std::min(lowest_rad, play.body("seesaw-1").orientation.z * 2);
    }
    EXPECT_LT(lowest_rad, radians(-8));
    EXPECT_GT(play.avatar(0).position_m.x, 4);
}

TEST_F(ArenaToy, TheWreckingBallSwingsAndItsChainHolds) {
    roll({-15.5F, 0.6F, -2}, {0, -1});
    play.run_for(0.3F);
    play.control(0, {.stick = {0, -1}, .dash = true});
    EXPECT_GT(travel_m("wrecking-ball-1", 0.6F), 2);
    play.control(0);
    for (int tick = 0; tick < 300; ++tick) {
        play.step();
        ASSERT_LT(glm::distance(play.body("wrecking-ball-1").position_m, Vec3(-15.5F, 6.55F, -8.3F)),
                  5.5F * 1.05F);
    }
}

TEST(BuiltInScenes, TheNetOfJointGridHangsTogether) {
    Playground play(
        std::string(std::ranges::find(benchmark_scenes(), "joint_grid", &BuiltInScene::name)->text));
    const physics::World& world = play.state.world;
    ASSERT_EQ(world.joints().size(), 100U * 99 + 99 * 99);
    play.run_for(1);
    world.joints().for_each([&](const physics::Joint& joint) {
        const Vec3 on_a_m = world.motion(joint.a).pose().to_parent(joint.frame_a.position_m);
        const Vec3 on_b_m = world.motion(joint.b).pose().to_parent(joint.frame_b.position_m);
        ASSERT_LT(glm::distance(on_a_m, on_b_m), 0.025F) << joint.id;
        ASSERT_NEAR(glm::length(joint.frame_b.position_m), 0.5F, 1e-4F) << joint.id;
    });
}

TEST(BuiltInScenes, TheBenchmarksLoadByName) {
    for (const auto& [name, bodies] : {std::pair("large_pyramid", 5051U),
                                       {"many_pyramids", 10'781U},
                                       {"washer", 8002U},
                                       {"junkyard", 10'590U},
                                       {"convex_pile", 5121U},
                                       {"large_world", 1'000'100U}})
        EXPECT_EQ(load_scene(name, 60)->body_count(), bodies) << name;
}

TEST(BuiltInScenes, TheDemolitionSiteStandsEvenWhenAwake) {
    std::string text = read_scene_text("demolition");
    for (std::size_t at = 0; (at = text.find("asleep = true")) != std::string::npos;)
        text.insert(at + 6, " = false #");
    Playground play(text);
    play.run_for(5);
    const Scene& scene = play.state.scene();
    for (const BodyId id : scene.props()) {
        EXPECT_LT(glm::distance(play.state.world.motion(id).position_m, scene.start.motion(id).position_m),
                  0.1F)
            << scene.names[id];
    }
}

TEST(BuiltInScenes, AllThatStandsOnTheTabletopStaysAndSleeps) {
    Playground play(read_scene_text("tabletop"));
    play.run_for(5);
    const Scene& scene = play.state.scene();
    for (const BodyId id : scene.props()) {
        const physics::Motion& now = play.state.world.motion(id);
        EXPECT_TRUE(now.asleep) << scene.names[id];
        const float most_m = scene.names[id].starts_with("marble") ? 0.2F : 0.001F;
        EXPECT_LT(glm::distance(now.position_m, scene.start.motion(id).position_m), most_m)
            << scene.names[id];
    }
}

TEST(BuiltInScenes, HaveTheirStatedBodies) {
    struct Expected {
        std::string name;
        std::size_t props;
        std::ptrdiff_t asleep;
        bool sleep;
    };
    for (const Expected& expected : std::vector<Expected>{{"pyramids", 1050, 0, false},
                                                          {"pile", 1000, 0, false},
                                                          {"pile10k", 10'000, 0, false},
                                                          {"sleepy", 4216, 4200, true},
                                                          {"city", 10'000, 10'000, true}}) {
        SCOPED_TRACE(expected.name);
        const auto state = load_match({.scene = expected.name});
        const Scene& scene = ArenaState::of(*state).scene();
        EXPECT_EQ(scene.props().size(), expected.props);
        EXPECT_EQ(
            std::ranges::count_if(scene.props(), [&](BodyId id) { return scene.start.motion(id).asleep; }),
            expected.asleep);
        EXPECT_EQ(scene.start.settings().sleep, expected.sleep);
        EXPECT_EQ(scene.start.bounds(id_of(scene, "ground")).high.y, 0);
    }
    const auto arena = load_match({"arena"});
    EXPECT_NEAR(static_cast<double>(ArenaState::of(*arena).scene().props().size()), 250, 25);
    EXPECT_EQ(ArenaState::of(*arena).scene().goals.size(), 2U);
}

}  // namespace
}  // namespace backstep::arena
