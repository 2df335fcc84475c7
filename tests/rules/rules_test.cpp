// A game from a field list, with every kind of member that a State may have.
#include <backstep/physics.hpp>
#include <backstep/rules.hpp>

#include <gmock/gmock.h>

#include "netcode/simulator/soak.hpp"
#include "netcode/simulator/sync_test.hpp"
#include "runtime/program/program.hpp"

namespace backstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Coin {
    std::uint32_t id = 0;
    std::uint32_t worth = 0;

    static constexpr std::uint32_t kPageLimit = 16;
    static std::uint32_t page_of(std::uint32_t key) { return key / 8; }
    [[nodiscard]] std::uint32_t key() const { return id; }

    static constexpr void fields(auto&& visit, auto&... coin) {
        visit("id", coin.id...);
        visit("worth", coin.worth...);
    }
};

struct Yard {
    bool open = true;  // before padding, which the top level may have
    physics::World world;
    Table<Coin> coins;
    std::array<Coin, 2> prizes{};
    Coin jackpot;
    PlayerSlot leader = 0;
    Vec2 wind{};

    [[nodiscard]] bool valid() const { return leader < kMaxPlayers; }

    static constexpr void fields(auto&& visit, auto&... yard) {
        visit("open", yard.open...);
        visit("world", yard.world...);
        visit("coins", yard.coins...);
        visit("prizes", yard.prizes...);
        visit("jackpot", yard.jackpot...);
        visit("leader", yard.leader...);
        visit("wind", yard.wind...);
    }
};

/// Each player kicks one crate, and earns a coin for each press.
class Kicks {
public:
    using State = Yard;
    static constexpr physics::BodyId kCrates = 12;
    static inline int threads_asked_for = 0;

    explicit Kicks(const GameOptions& options) { threads_asked_for = options.threads; }

    static GameIdentity identity() { return {"kicks", 1, 1}; }
    static Yard start(const MatchSetup& /*setup*/) {
        Yard yard;
        yard.world.add_body(kCrates, {.type = physics::BodyType::fixed, .half_extents_m = {500, 1, 500}});
        for (physics::BodyId id = 0; id < kCrates; ++id)
            yard.world.add_body(id, {.position_m = {4 * static_cast<float>(id), 2, 0}});
        return yard;
    }
    void step(Yard& yard, const Step& step) {
        for_each_slot(step.inputs.present, [&](PlayerSlot slot) {
            const Input& input = step.inputs.players[slot];
            if (input.pressed == 0) return;
            yard.world.apply_impulse(slot % kCrates, {0, 3000, static_cast<float>(input.held[0])});
            yard.coins.put({slot, static_cast<std::uint32_t>(step.tick)});
            yard.leader = slot;
            step.effects.push_back({.subject = slot});
        });
        stepper_.step(yard.world, events_, step.tick);
    }

private:
    physics::Stepper stepper_;
    std::vector<physics::ContactEvent> events_;
};

template <class State>
State& edit(GameState& state) {
    return const_cast<State&>(state_of<State>(state));
}

std::vector<std::string> names_of_differences(const GameState& ours, const GameState& theirs) {
    std::vector<FieldDifference> differences;
    ours.diff(theirs, 100, differences);
    std::vector<std::string> names;
    names.reserve(differences.size());
    for (const FieldDifference& one : differences) names.push_back(one.name.object + ": " + one.name.field);
    return names;
}

class ListedGame : public testing::Test {
protected:
    ListedGame() {
        TickInputs inputs;
        inputs.set(3, {.pressed = 1});
        std::vector<Effect> effects;
        for (int tick = 0; tick < 5; ++tick) game_->step(*state_, inputs, effects);
        copy_->assign(*state_);
    }

    GameDefinition definition_ = define_game<Kicks>();
    std::unique_ptr<Game> game_ = definition_.make_game({.threads = 3});
    std::unique_ptr<GameState> state_ = definition_.load_match({});
    std::unique_ptr<GameState> copy_ = game_->new_state();
};

TEST_F(ListedGame, EveryMemberReachesTheHashTheSnapshotAndTheDiff) {
    const std::vector<std::pair<std::string, std::function<void(Yard&)>>> edits{
        {"state: open", [](Yard& yard) { yard.open = false; }},
        {"body 2: angular_velocity.y",
         [](Yard& yard) {
             yard.world.set_angular_velocity(2, {0, 1, 0});
         }},
        {"coins[3]: worth",
         [](Yard& yard) {
             yard.coins.put({3, 99});
         }},
        {"coins[40]: exists",
         [](Yard& yard) {
             yard.coins.put({40, 1});
         }},
        {"prizes[1]: worth", [](Yard& yard) { yard.prizes[1].worth = 7; }},
        {"jackpot: worth", [](Yard& yard) { yard.jackpot.worth = 7; }},
        {"state: leader", [](Yard& yard) { yard.leader = 9; }},
        {"state: wind.y", [](Yard& yard) { yard.wind.y = -0.0F; }},
    };
    for (const auto& [name, change] : edits) {
        copy_->assign(*state_);
        ASSERT_EQ(copy_->hash(), state_->hash());
        change(edit<Yard>(*copy_));
        EXPECT_NE(copy_->hash(), state_->hash()) << name;

        std::vector<std::byte> bytes;
        copy_->save(bytes);
        const std::unique_ptr<GameState> loaded = game_->new_state();
        loaded->load(bytes);
        EXPECT_EQ(loaded->hash(), copy_->hash()) << name;
        EXPECT_THAT(names_of_differences(*loaded, *state_), ElementsAre(name));
    }
}

TEST_F(ListedGame, ABadSnapshotIsRefusedAndChangesNothing) {
    const auto saved_after = [&](const auto& change) {
        copy_->assign(*state_);
        change(edit<Yard>(*copy_));
        std::vector<std::byte> bytes;
        copy_->save(bytes);
        return bytes;
    };
    const std::vector<std::byte> good = saved_after([](Yard& yard) { yard.open = false; });
    std::vector<std::vector<std::byte>> bad{
        saved_after([](Yard& yard) { yard.leader = kMaxPlayers; }),
        saved_after([](Yard& yard) { yard.wind.x = std::numeric_limits<float>::quiet_NaN(); }),
        {good.begin(), good.end() - 1},
        good,
        good};
    bad[3].push_back({});
    bad[4][sizeof(Tick) + sizeof(std::int32_t)] = std::byte{7};  // the bool

    const std::uint64_t before = state_->hash();
    for (const std::vector<std::byte>& bytes : bad) {
        EXPECT_THROW(state_->load(bytes), DecodeError);
        EXPECT_EQ(state_->hash(), before);
    }
    EXPECT_NO_THROW(state_->load(good));
}

TEST_F(ListedGame, MeasuresACorrectionByItsBodiesAndPassesOnTheOptions) {
    const physics::Motion crate = state_of<Yard>(*state_).world.motion(1);
    edit<Yard>(*copy_).world.teleport(1, crate.position_m + Vec3(0, 0, 2), crate.orientation);
    EXPECT_FLOAT_EQ(copy_->distance_m(*state_), 2);
    EXPECT_EQ(Kicks::threads_asked_for, 3);
}

TEST_F(ListedGame, AnInjectedDesyncIsNamedAsTheDiffNamesItWhateverTheStateHolds) {
    const auto inject = [&] {
        copy_->assign(*state_);
        const FieldName name = copy_->inject_desync().value_or(FieldName{});
        std::string text = name.object + ": " + name.field;
        EXPECT_THAT(names_of_differences(*copy_, *state_), ElementsAre(text));
        return text;
    };
    EXPECT_EQ(inject(), "body 3: velocity.y");
    edit<Yard>(*state_).world = physics::World();
    EXPECT_EQ(inject(), "state: wind.x");
    edit<Yard>(*state_).wind.y = 2;
    EXPECT_EQ(inject(), "state: wind.y");
}

struct Purse {
    std::uint8_t even = 0;
    Table<Coin> coins;

    [[nodiscard]] bool valid() const { return even % 2 == 0; }

    static constexpr void fields(auto&& visit, auto&... purse) {
        visit("even", purse.even...);
        visit("coins", purse.coins...);
    }
};

TEST(ListedState, WithoutFloatsItFlipsAnIntegerThatIsNoKeyAndStaysValid) {
    detail::ListedState<Purse> state;
    EXPECT_FALSE(state.inject_desync());
    state.value.coins.put({5, 10});
    const detail::ListedState<Purse> before = state;
    EXPECT_EQ(state.inject_desync().value_or(FieldName{}).object, "coins[5]");
    EXPECT_THAT(names_of_differences(state, before), ElementsAre("coins[5]: worth"));
}

struct Forgetful {
    physics::World world;
    std::uint8_t listed = 0;
    std::uint8_t hiding_in_padding = 0;

    static constexpr void fields(auto&& visit, auto&... state) {
        visit("world", state.world...);
        visit("listed", state.listed...);
    }
};
static_assert(detail::lists_every_member<Yard>() && !detail::lists_every_member<Forgetful>());

struct Stammer {
    std::uint32_t a = 0;
    std::uint32_t b = 0;

    static constexpr void fields(auto&& visit, auto&... record) {
        visit("a", record.a...);
        visit("b", record.a...);
    }
};
struct NoVector {
    float x = 0;
    float y = 0;
    int health = 0;
};
static_assert(!PackedRecord<Stammer> && PackedRecord<Input> && !detail::GlmVector<NoVector>);

TEST(ListedState, AMemberThatIsListedTwiceIsNamed) {
    EXPECT_THAT([] { static_cast<void>(detail::ListedState<Stammer>().check_list(1)); },
                testing::ThrowsMessage<std::logic_error>(HasSubstr("twice, at b")));
}

TEST(ListedState, ItsHashAndSnapshotAreThoseOfTheFirstRelease) {
    detail::ListedState<Purse> state;
    state.tick = 7;
    state.value.even = 2;
    state.value.coins.put({5, 10});
    std::vector<std::byte> bytes;
    state.save(bytes);
    EXPECT_EQ(state.hash(), 0x93E4DC5121FF8882U);
    EXPECT_EQ(hash_bytes(bytes), 0xB205F90B454573A0U);
    EXPECT_EQ(state.check_list(3), 3U);
}

/// Twice the usual stack of a thread.
struct Atlas {
    std::array<std::array<std::uint64_t, 2048>, 1024> cells{};

    static constexpr void fields(auto&& visit, auto&... atlas) { visit("cells", atlas.cells...); }
};

struct Survey {
    using State = Atlas;

    static GameIdentity identity() { return {"survey", 1, 1}; }
    static Atlas start(const MatchSetup& /*setup*/) { return {}; }
    static void step(Atlas& atlas, const Step& /*step*/) { ++atlas.cells[1000][7]; }
};

TEST(ListedState, OneLargerThanAStackIsStartedCopiedAndLoaded) {
    const GameDefinition definition = define_game<Survey>();
    const std::unique_ptr<Game> game = definition.make_game({});
    const std::unique_ptr<GameState> state = definition.load_match({});
    const std::unique_ptr<GameState> copy = game->new_state();
    copy->assign(*state);
    std::vector<Effect> effects;
    game->step(*copy, {}, effects);
    std::vector<std::byte> bytes;
    copy->save(bytes);
    state->load(bytes);
    EXPECT_EQ(state_of<Atlas>(*state).cells[1000][7], 1U);
    EXPECT_EQ(state->hash(), copy->hash());
}

TEST_F(ListedGame, ItsWorldGetsTheTickRateAndAddsToTheRevision) {
    EXPECT_EQ(state_of<Yard>(*definition_.load_match({.tick_rate = 30})).world.settings().tick_rate_hz, 30);
    EXPECT_EQ(game_->identity().revision, 1000 + physics::World::kRevision);
}

TEST_F(ListedGame, TheSyncTestNamesAFieldThatNoSnapshotCouldCarry) {
    edit<Yard>(*state_).wind.y = std::numeric_limits<float>::infinity();
    netcode::SyncTest test([&] { return definition_.make_game({}); }, *state_, 2, 1);
    EXPECT_THAT(test.advance({}).value_or(netcode::SyncFailure{}).snapshot_fault, HasSubstr("wind.y"));
}

TEST_F(ListedGame, ABotThatUsesMoreHeldBytesThanTravelIsCaught) {
    struct Wide final : Controller {
        Input next_input(const GameState& /*state*/, PlayerSlot self) override {
            return {.held = {1, static_cast<std::uint8_t>(self)}};
        }
    };
    definition_.make_bot = [](std::uint64_t /*seed*/) { return std::make_unique<Wide>(); };
    const std::unique_ptr<Controller> bot = runtime::bot_maker(definition_)(1);
    EXPECT_EQ(bot->next_input(*state_, 0).held[0], 1);
    EXPECT_THROW(bot->next_input(*state_, 1), std::logic_error);
}

TEST_F(ListedGame, PassesTheSyncTestWithTheDefaultBot) {
    netcode::SyncTest test([&] { return definition_.make_game({}); }, *definition_.load_match({}), 6, 1);
    const std::unique_ptr<Controller> bot = definition_.make_bot(1);
    for (int tick = 0; tick < 200; ++tick) {
        TickInputs inputs;
        inputs.set(0, bot->next_input(test.state(), 0));
        ASSERT_FALSE(test.advance(inputs)) << "tick " << tick;
    }
    EXPECT_GT(test.mispredictions(), 100);
    EXPECT_EQ(state_of<Yard>(test.state()).coins.size(), 1U);
}

/// Each player kicks one crate of a long row, and needs only that one predicted.
struct LongRow {
    using State = Yard;

    static GameIdentity identity() { return {"row", 1, 1}; }
    static Yard start(const MatchSetup& /*setup*/) {
        Yard yard{.world = physics::World({.sleep = false})};
        yard.world.add_body(100, {.type = physics::BodyType::fixed, .half_extents_m = {500, 1, 500}});
        for (physics::BodyId id = 0; id < 50; ++id)
            yard.world.add_body(id, {.position_m = {4 * static_cast<float>(id), 2, 0}});
        return yard;
    }
    static void step(Yard& yard, const Step& step) {
        for_each_slot(step.inputs.present, [&](PlayerSlot slot) {
            if (step.inputs.players[slot].pressed != 0) yard.world.apply_impulse(slot, {0, 3000, 0});
        });
        step.advance(yard.world);
    }
    static void predicted_regions(const Yard& yard, PlayerSlot self, std::vector<Region>& out) {
        out.push_back(Region::around(yard.world.motion(self).position_m, 1));
    }
};

TEST(PredictedRegions, APredictionMovesOnlyWhatIsInThemAndAMatchStaysInSync) {
    const GameDefinition definition = define_game<LongRow>();
    const std::unique_ptr<Game> game = definition.make_game({});
    const std::unique_ptr<GameState> start = definition.load_match({});
    const std::unique_ptr<GameState> state = definition.load_match({});
    std::vector<Region> regions;
    std::vector<Effect> effects;
    game->add_predicted_regions(*state, 3, regions);
    EXPECT_FALSE(game->predict(*state, {}, effects, regions));
    for (physics::BodyId id = 0; id < 50; ++id)
        EXPECT_EQ(state_of<Yard>(*state).world.motion(id).position_m.y < 2, id == 3) << id;
    EXPECT_TRUE(game->predict(*state, {}, effects, {}));

    const netcode::SoakResult result = netcode::soak({.initial_state = start.get(),
                                                      .make_game = [&] { return definition.make_game({}); },
                                                      .make_player = definition.make_bot});
    EXPECT_EQ(result.failure, "");
    EXPECT_GT(result.injected_desyncs, 0U);
}

TEST_F(ListedGame, SurvivesASoakWithRepairs) {
    const std::unique_ptr<GameState> start = definition_.load_match({});
    const netcode::SoakResult result = netcode::soak({.initial_state = start.get(),
                                                      .make_game = [&] { return definition_.make_game({}); },
                                                      .make_player = definition_.make_bot});
    EXPECT_THAT(result.failure, IsEmpty());
    EXPECT_GT(result.injected_desyncs, 0U);
    EXPECT_GT(result.effects, 0U);
}

TEST_F(ListedGame, AnIncompleteDefinitionIsRefusedInWords) {
    EXPECT_NO_THROW(runtime::require_complete(definition_));
    definition_.make_bot = nullptr;
    EXPECT_THAT([&] { runtime::require_complete(definition_); },
                testing::ThrowsMessage<std::logic_error>(HasSubstr("make_bot")));
}

}  // namespace
}  // namespace backstep
