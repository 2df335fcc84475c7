#include "joyride/joyride.hpp"

#include <gtest/gtest.h>

#include <map>

#include "netcode/simulator/virtual_client.hpp"

namespace joyride {
namespace {

struct Match {
    void run(int ticks, const Input& input = {}) {
        for (int tick = 0; tick < ticks; ++tick) {
            inputs.set(0, tick == 0 ? input : Input{input.held});
            game->step(*state, inputs, effects);
            ASSERT_TRUE(park().valid());
        }
    }
    [[nodiscard]] Park& park() const { return const_cast<Park&>(state_of<Park>(*state)); }
    [[nodiscard]] const Player& me() const { return park().players[0]; }
    [[nodiscard]] const physics::Motion& motion() const { return park().world.motion(me().body); }
    void get_in() {
        run(2);
        for (int tick = 0; tick < 200 && me().mode == Mode::walking; ++tick)
            run(1, to_input({0, 1}, kPi / 2, kRun, kUse));
        ASSERT_EQ(me().mode, Mode::driving);
    }

    GameDefinition made = definition();
    std::unique_ptr<Game> game = made.make_game({});
    std::unique_ptr<GameState> state = made.load_match({"race"});
    TickInputs inputs;
    std::vector<Effect> effects;
};

TEST(Joyride, APlayerGetsIntoACarDrivesAndGetsOutBesideIt) {
    Match match;
    match.get_in();
    const BodyId car = match.me().body;
    EXPECT_FALSE(match.park().world.has_body(match.park().character_of(0)));
    match.run(40, to_input({-1, -1}, 0, 0, 0));
    EXPECT_LT(match.motion().velocity.x, -2);
    match.run(60, to_input({}, 0, kJump, 0));
    match.run(30, to_input({}, 0, 0, kUse));
    ASSERT_EQ(match.me().mode, Mode::walking);
    EXPECT_TRUE(match.park().world.character(match.me().body).on_ground());
    EXPECT_EQ(match.park().world.overlap_m(car, match.me().body), 0);
    EXPECT_EQ(match.park().free_car_near(match.motion().position_m, kReachM), car);
}

TEST(Joyride, TheCarThatAPlayerPicksAtTheJoinOrLaterSteersInItsOwnWay) {
    const auto turn_rate = [](std::uint8_t at_join, std::optional<std::uint8_t> later) {
        Match match;
        match.inputs.events = {{.data = pack(Picks{{at_join}})}};
        match.run(1);
        match.inputs.events.clear();
        if (later) match.inputs.commands = {{0, 1, pack(Picks{{*later}})}};
        match.get_in();
        match.run(40, to_input({-1, -1}, 0, 0, 0));
        return std::abs(match.motion().angular_velocity.y);
    };
    EXPECT_LT(turn_rate(1, {}), 0.85F * turn_rate(0, {}));
    EXPECT_NE(turn_rate(2, {}), turn_rate(0, {}));
    EXPECT_EQ(turn_rate(0, 1), turn_rate(1, {}));
    EXPECT_EQ(turn_rate(200, {}), turn_rate(0, {}));
}

TEST(Joyride, ThreeLapsWinWhereAnotherSceneFollows) {
    Match match;
    const auto result = [&](std::uint8_t laps, bool time_up) {
        match.park().players[5].laps = laps;
        return match.made.server.result(*match.state, time_up).value_or(MatchResult{"none"}).text;
    };
    EXPECT_EQ(result(3, false), "none");
    EXPECT_EQ(result(0, true), "none");
    EXPECT_EQ(result(1, true), "player 5 wins");
    match.state = match.made.load_match({.scene = "race", .scenes = {"race", "race"}});
    EXPECT_EQ(result(2, false), "none");
    EXPECT_EQ(result(3, false), "player 5 wins");
}

TEST(Joyride, WhoeverIsRunOverGoesLimpAndGetsUpAgain) {
    Match match;
    match.run(30);
    physics::World& world = match.park().world;
    const BodyId car = match.park().free_car_near({}, 100);
    world.teleport(car, match.motion().position_m - Vec3(4, 0, 0), kNoRotation);
    world.set_velocity(car, {12, 0, 0});
    match.run(30);
    ASSERT_EQ(match.me().mode, Mode::limp);
    EXPECT_EQ(Rules::body_name(match.park(), match.me().body + 2), "head of player 0");
    match.run(480);
    EXPECT_EQ(match.me().mode, Mode::walking);
    EXPECT_GT(match.motion().position_m.x, -11);
}

TEST(Joyride, RunningIntoAParkedCarHurtsNobodyAndLeavingTakesAllAway) {
    Match match;
    const std::size_t bodies = match.park().world.body_count();
    match.run(200, to_input({0, 1}, kPi / 2, kRun, 0));
    EXPECT_EQ(match.me().mode, Mode::walking);
    EXPECT_LT(match.motion().position_m.x, -6);
    match.game->step(*match.state, {}, match.effects);
    EXPECT_EQ(match.park().world.body_count(), bodies);
}

TEST(Joyride, ACarOnItsBackIsPutRight) {
    Match match;
    match.get_in();
    match.park().world.teleport(match.me().body, {-15, 2, 0}, rotation_from_degrees({180, 0, 0}));
    match.run(240);
    EXPECT_GT((match.motion().orientation * Vec3(0, 1, 0)).y, 0.99F);
}

TEST(Joyride, BotsRaceLapsAlsoWhenThereAreTooFewCars) {
    Match match;
    std::array<std::unique_ptr<Controller>, 8> bots;
    for (std::uint64_t seed = 0; seed < 8; ++seed) bots[seed] = match.made.make_bot(seed);
    for (int tick = 0; tick < 60 * 60; ++tick) {
        for (PlayerSlot slot = 0; slot < 8; ++slot)
            match.inputs.set(slot, bots[slot]->next_input(*match.state, slot));
        match.game->step(*match.state, match.inputs, match.effects);
        ASSERT_TRUE(match.park().valid()) << tick;
    }
    EXPECT_GE(
        std::ranges::count_if(match.park().players, [](const Player& player) { return player.laps >= 2; }),
        4);
}

/// Notes where each player was the first time that a tick ran, which is what was shown, and the last.
class Witness final : public Game {
public:
    struct Sight {
        Vec3 first_m{};
        Vec3 last_m{};
        bool near_another = false;
    };

    [[nodiscard]] GameIdentity identity() const override { return game_->identity(); }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override { return game_->new_state(); }
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override {
        game_->step(state, inputs, effects);
        const Park& park = state_of<Park>(state);
        for_each_slot(inputs.present, [&](PlayerSlot slot) {
            const Vec3 at_m = park.world.motion(park.players[slot].body).position_m;
            Sight& sight = sights[slot].try_emplace(park.world.tick(), Sight{at_m}).first->second;
            sight.last_m = at_m;
            for_each_slot(inputs.present & ~(std::uint64_t{1} << slot), [&](PlayerSlot other) {
                sight.near_another |=
                    glm::distance(park.world.motion(park.players[other].body).position_m, at_m) < 6;
            });
        });
    }

    std::array<std::map<Tick, Sight>, kSeats> sights;

private:
    std::unique_ptr<Game> game_ = definition().make_game({});
};

TEST(Joyride, At100MsWithLossOnesOwnBodyIsCorrectedOnlyNearOthers) {
    using namespace netcode;
    const GameDefinition made = definition();
    VirtualMatch match(1, {}, made.make_game({}), *made.load_match({"race"}));
    std::vector<const Witness*> witnesses;
    std::vector<std::unique_ptr<VirtualClient>> clients;
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        auto witness = std::make_unique<Witness>();
        witnesses.push_back(witness.get());
        LinkProfile link = kWan;
        link.loss = 0.05F;
        clients.push_back(std::make_unique<VirtualClient>(
            match, VirtualClient::Setup{
                       .link = link, .game = std::move(witness), .controller = made.make_bot(seed)}));
        match.run_for(kSecond);
    }
    match.run_for(45 * kSecond);

    int alone = 0;
    int snaps = 0;
    int corrected_near_others = 0;
    for (std::size_t slot = 0; slot < witnesses.size(); ++slot) {
        // The first ticks after a join are predicted without its inputs.
        Tick calm_from = witnesses[slot]->sights[slot].begin()->first + 60;
        for (const auto& [tick, sight] : witnesses[slot]->sights[slot]) {
            if (sight.near_another) calm_from = std::max(calm_from, tick + 15);
            const bool moved = glm::distance(sight.first_m, sight.last_m) > 0.02F;
            (tick >= calm_from ? snaps : corrected_near_others) += moved ? 1 : 0;
            alone += tick >= calm_from ? 1 : 0;
        }
    }
    std::printf("measured: own body off by over 2 cm: on %d of %d ticks alone, and on %d near others\n",
                snaps, alone, corrected_near_others);
    EXPECT_GT(alone, 5000);
    EXPECT_GT(corrected_near_others, 0);
    EXPECT_EQ(snaps, 0);
}

}  // namespace
}  // namespace joyride
