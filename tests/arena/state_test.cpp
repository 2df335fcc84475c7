#include <backstep/error.hpp>

#include <bit>
#include <set>

#include "arena/fixtures.hpp"
#include "arena/offline_match.hpp"
#include "arena/scratch.hpp"
#include "arena/view_of.hpp"
#include "base/hash.hpp"
#include "netcode/simulator/sync_test.hpp"

namespace backstep::arena {
namespace {

using netcode::SyncFailure;
using netcode::SyncTest;

using ::testing::ElementsAre;

/// Small enough to try every byte of, with something of everything, a goal and a reset within seconds.
const std::string kSmallPitch = "round_seconds = 4\n" + kGround + R"(
[[body]]
name = "ball"
ball = true
shape = "sphere"
density = 250
position = [0, 0.5, 0]
velocity = [0, 0, 3]
[[stack]]
name = "crate"
columns = 2
rows = 2
density = 500
position = [2, 0, 1]
asleep = true
[[body]]
shape = "capsule"
position = [-2, 3, 1]
[[chain]]
links = 2
position = [4, 4, -4]
rotation = [60, 0, 0]
axis = [1, 0, 0]
limits = [-80, 80]
hang_from = "ground"
[[goal]]
team = 0
position = [0, 1, 6]
half_extents = [9, 2, 2]
mirror = true
[[spawn]]
team = 0
position = [-4, 0, 0]
mirror = true
)";

std::vector<FieldDifference> differences(const GameState& ours, const GameState& theirs) {
    std::vector<FieldDifference> found;
    ours.diff(theirs, 100, found);
    return found;
}

std::vector<std::string> names_of(const std::vector<FieldDifference>& found) {
    std::vector<std::string> names;
    names.reserve(found.size());
    for (const FieldDifference& one : found) names.push_back(one.name.object + ": " + one.name.field);
    return names;
}

/// A match in which bots keep joining and leaving. Element T belongs to tick T.
struct History {
    History(const GameState& start, Tick ticks) : states{ArenaState::of(start)}, inputs(1) {
        ArenaGame game;
        Bots bots(4, 7);
        std::vector<Effect> effects;
        for (Tick tick = 1; tick <= ticks; ++tick) {
            ArenaState state = states.back();
            TickInputs next = bots.next_inputs(state);
            const auto absent = static_cast<std::size_t>(tick / 50 % 5);
            next.present.remove(absent);
            next.players[absent] = {};
            game.step(state, next, effects);
            states.push_back(state);
            inputs.push_back(next);
        }
    }

    std::vector<ArenaState> states;
    std::vector<TickInputs> inputs;
};

ArenaState busy_state() {
    Playground play(kSmallPitch);
    play.control(0, {.stick = {1, 0}});
    play.control(3, {.stick = {-1, 0.3F}});
    play.control(9);
    play.run_for(0.5F);
    play.leave(9);
    play.control(3, {.aim_rad = kPi, .jump = true, .fire = true});
    play.step();
    return play.state;
}

TEST(Restore, EveryTickContinuesBitForBitFromACopyAndFromItsBytes) {
    const History history(Playground(kSmallPitch).state, 1500);
    std::set<Phase> phases;
    std::set<std::size_t> body_counts;
    ArenaGame used_game;
    std::vector<Effect> effects;
    for (std::size_t from = history.states.size() - 6; from-- > 0;) {
        phases.insert(history.states[from].match.phase);
        body_counts.insert(history.states[from].world.body_count());
        ArenaState copy;
        copy.assign(history.states[from]);
        ArenaState loaded;
        loaded.load(bytes_of(copy));
        ASSERT_EQ(bytes_of(loaded), bytes_of(copy));
        ArenaGame new_game;
        for (std::size_t tick = from + 1; tick <= from + 5; ++tick) {
            used_game.step(copy, history.inputs[tick], effects);
            new_game.step(loaded, history.inputs[tick], effects);
            ASSERT_EQ(copy.hash(), history.states[tick].hash()) << from << " to " << tick;
            ASSERT_EQ(loaded.hash(), history.states[tick].hash()) << from << " to " << tick;
        }
    }
    EXPECT_EQ(phases.size(), 3U);
    EXPECT_LT(history.states.back().world.tick(), 1500) << "the scene was reset";
    EXPECT_GE(body_counts.size(), 4U);
}

TEST(Restore, ANewProcessContinuesBitForBit) {
    const History history(*load_match({"park"}), 600);
    const Scratch scratch;
    int count = 0;
    for (const AssetRef& asset : with_needs(std::array{history.states[0].scene().asset()})) {
        scratch.write("asset" + std::to_string(count++),
                      {reinterpret_cast<const char*>(asset->bytes().data()), asset->bytes().size()});
    }
    for (const std::size_t from : {0U, 1U, 49U, 50U, 217U, 400U}) {
        const std::vector<std::byte> snapshot = bytes_of(history.states[from]);
        const auto inputs = std::as_bytes(std::span(history.inputs).subspan(from + 1));
        scratch.write("snapshot", {reinterpret_cast<const char*>(snapshot.data()), snapshot.size()});
        scratch.write("inputs", {reinterpret_cast<const char*>(inputs.data()), inputs.size()});
        std::string expected;
        for (const ArenaState& state : std::span(history.states).subspan(from + 1)) {
            expected += hash_text(state.hash()) + '\n';
        }
        EXPECT_EQ(scratch.run(ARENA_RESUME_PROGRAM, "").out, expected) << from;
    }
    EXPECT_GT(history.states.back().distance_m(history.states.front()), 5);
}

TEST(Snapshot, AnyFlippedBitIsRefusedOrElseNamedAndSafeToPlay) {
    const ArenaState original = busy_state();
    std::vector<std::byte> bytes = bytes_of(original);
    ArenaGame game;
    SceneView view;
    std::vector<Effect> effects;
    std::size_t accepted = 0;
    for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
        ArenaState state = original;
        bytes[bit / 8] ^= std::byte{1} << bit % 8;
        try {
            state.load(bytes);
            ++accepted;
            ASSERT_NE(state.hash(), original.hash()) << bit;
            ASSERT_FALSE(differences(state, original).empty()) << bit;
        } catch (const DecodeError&) {
            ASSERT_EQ(state.hash(), original.hash()) << bit;
        }
        bytes[bit / 8] ^= std::byte{1} << bit % 8;
        if (state.hash() == original.hash()) continue;

        Bots bots(5, bit);
        if (bit % 3 == 0) state.match.phase = bit % 2 == 0 ? Phase::round_over : Phase::goal_scored;
        for (int tick = 0; tick < 2; ++tick) {
            view = view_of(state);
            effects.clear();
            game.step(state, bots.next_inputs(state), effects);
        }
        ASSERT_NO_THROW(state.load(bytes_of(state))) << bit;
    }
    EXPECT_GT(accepted, bytes.size());
    EXPECT_LT(accepted, bytes.size() * 7);
}

TEST(Snapshot, ATruncatedOrLengthenedOneIsRefused) {
    std::vector<std::byte> bytes = bytes_of(busy_state());
    ArenaState state;
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        ASSERT_THROW(state.load(std::span(bytes).first(size)), DecodeError) << size;
    }
    bytes.emplace_back();
    EXPECT_THROW(state.load(bytes), DecodeError);
}

TEST(Snapshot, AWorldThatDisagreesWithItsSceneOrPlayersIsRefused) {
    const auto refused = [](const auto& tamper) {
        ArenaState state = busy_state();
        tamper(state);
        EXPECT_THROW(ArenaState().load(bytes_of(state)), DecodeError);
    };
    refused([](ArenaState& state) { state.world.remove_body(state.scene().balls[0]); });
    refused([](ArenaState& state) { state.world.remove_body(state.scene().avatar_id(0)); });
    refused([](ArenaState& state) { state.world.add_body(state.scene().avatar_id(20), {}); });
    refused([](ArenaState& state) { state.players.erase(3); });
}

TEST(Diff, NamesObjectsAsUsersKnowThem) {
    const ArenaState theirs = busy_state();
    ArenaState ours = theirs;
    EXPECT_THAT(differences(ours, theirs), ::testing::IsEmpty());
    const Scene& scene = ours.scene();
    for (const BodyId id : {id_of(scene, "ball"), BodyId{6}, scene.avatar_id(3), scene.projectile_id(3, 0)}) {
        Vec3 velocity = ours.world.motion(id).velocity;
        velocity.y += 1;
        ours.world.set_velocity(id, velocity);
    }
    ++ours.match.score[1];
    ++ours.players.edit(3)->dash_wait_ticks;
    EXPECT_THAT(
        names_of(differences(ours, theirs)),
        ElementsAre("match: score[1]", "player 3: dash_wait_ticks", "ball: velocity.y", "body 6: velocity.y",
                    "player 3: velocity.y", "player 3 projectile 0: velocity.y"));
    std::vector<FieldDifference> few;
    ours.diff(theirs, 3, few);
    EXPECT_EQ(few.size(), 3U);
}

TEST(Diff, MeasuresTheLargestDisplacement) {
    const ArenaState theirs = busy_state();
    ArenaState ours = theirs;
    EXPECT_EQ(ours.distance_m(theirs), 0);
    ours.world.teleport(1, ours.world.motion(1).position_m + Vec3(3, 4, 0), kNoRotation);
    ours.world.teleport(6, ours.world.motion(6).position_m + Vec3(1, 0, 0), kNoRotation);
    ours.world.remove_body(ours.scene().avatar_id(0));
    EXPECT_FLOAT_EQ(ours.distance_m(theirs), 5);
}

TEST(View, UpdatingGivesWhatFillingDoesAcrossRollbacksAndNewSnapshots) {
    OfflineMatch match({"arena"}, 4);
    std::vector<ArenaState> states;
    for (int tick = 0; tick < 300; ++tick) {
        match.run(1);
        states.push_back(match.state());
    }
    std::vector<std::byte> snapshot;
    states[150].save(snapshot);
    states[150].load(snapshot);

    const std::unique_ptr<SceneViewer> updater = make_viewer();
    SceneView updated;
    std::set<std::size_t> body_counts;
    for (std::size_t i = 0; i < states.size(); ++i) {
        const ArenaState& state = states[i % 7 == 0 ? i / 2 : i];
        updater->update(state, updated);
        SceneView filled;
        filled = view_of(state);
        ASSERT_TRUE(updated == filled) << i;
        body_counts.insert(filled.bodies.size());
    }
    EXPECT_GT(body_counts.size(), 1U) << "no projectile came or went";
}

TEST(InjectedDesync, IsOneBitOfTheFastestBodyAndIsWhatDiffReports) {
    const ArenaState theirs = busy_state();
    ArenaState ours = theirs;
    const FieldName name = ours.inject_desync().value();
    const std::vector<FieldDifference> found = differences(ours, theirs);
    ASSERT_THAT(names_of(found), ElementsAre(name.object + ": " + name.field));
    EXPECT_EQ(name.object, "player 3 projectile 0");
    EXPECT_EQ(found[0].ours.bits ^ found[0].theirs.bits, 1U);
    EXPECT_NE(ours.hash(), theirs.hash());
}

TEST(InjectedDesync, FallsBackOnASleeperAndThenOnNothing) {
    const ArenaState theirs = Playground(kGround + "[[stack]]\nasleep = true").state;
    ArenaState ours = theirs;
    const FieldName name = ours.inject_desync().value();
    EXPECT_EQ(names_of(differences(ours, theirs)).at(0), name.object + ": " + name.field);
    EXPECT_FALSE(Playground(kGround).state.inject_desync());
}

/// Arena, with a mistake made after each step.
class FaultyGame final : public Game {
public:
    using Fault = std::function<void(ArenaState&, std::vector<Effect>&)>;
    explicit FaultyGame(Fault fault) : fault_(std::move(fault)) {}

    [[nodiscard]] GameIdentity identity() const override { return game_.identity(); }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override { return game_.new_state(); }
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override {
        game_.step(state, inputs, effects);
        fault_(ArenaState::of(state), effects);
    }

private:
    ArenaGame game_;
    Fault fault_;
};

std::optional<SyncFailure> sync_test_with(const FaultyGame::Fault& fault) {
    SyncTest test([&] { return std::make_unique<FaultyGame>(fault); }, Playground(kSmallPitch).state, 4, 1);
    Bots bots(2, 1);
    for (int tick = 0; tick < 40; ++tick) {
        if (auto failure = test.advance(bots.next_inputs(test.state()))) return failure;
    }
    return {};
}

TEST(SyncTest, CatchesAHiddenStaticVariable) {
    EXPECT_FALSE(sync_test_with([](ArenaState&, std::vector<Effect>&) {}));
    const auto failure = sync_test_with([](ArenaState& state, std::vector<Effect>&) {
        static std::uint32_t bonus = 0;
        if (state.match.tick == 20) state.match.score[0] += ++bonus;
    });
    ASSERT_TRUE(failure);
    EXPECT_EQ(failure->tick, 20);
    EXPECT_THAT(names_of(failure->differences), ElementsAre("match: score[0]"));
}

TEST(SyncTest, CatchesACacheThatANewGameLacks) {
    const auto failure =
        sync_test_with([seed = std::uint64_t{0}](ArenaState& state, std::vector<Effect>&) mutable {
            if (state.match.tick == 1) seed = state.match.seed;
            state.match.seed = seed;
        });
    ASSERT_TRUE(failure);
    EXPECT_THAT(failure->run, ::testing::HasSubstr("without caches"));
}

TEST(SyncTest, CatchesAnEffectThatIsNotRepeated) {
    const auto failure =
        sync_test_with([played = false](ArenaState& state, std::vector<Effect>& effects) mutable {
            if (state.match.tick == 9 && !std::exchange(played, true)) effects.emplace_back();
        });
    ASSERT_TRUE(failure);
    EXPECT_EQ(failure->tick, 9);
    EXPECT_THAT(failure->differences, ::testing::IsEmpty());
}

class BuiltInScene : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(All, BuiltInScene, ::testing::ValuesIn(built_in_scene_names()));

TEST_P(BuiltInScene, PassesTheSyncTest) {
    const auto start = load_match({.scene = GetParam()});
    const std::size_t bodies = ArenaState::of(*start).world.body_count();
    const int ticks = bodies < 500 ? 240 : bodies < 2000 ? 45 : 8;
    SyncTest test([] { return make_game(); }, *start, 3, 1);
    Bots bots(4, 1);
    for (int tick = 0; tick < ticks; ++tick) {
        const auto failure = test.advance(bots.next_inputs(test.state()));
        ASSERT_FALSE(failure) << failure->tick << ::testing::PrintToString(names_of(failure->differences));
    }
    EXPECT_GT(test.mispredictions(), ticks / 2);
}

}  // namespace
}  // namespace backstep::arena
