// The debugging views, on the real game.
#include <backstep/smoothed_view.hpp>

#include <gmock/gmock.h>

#include <fstream>

#include "arena/arena.hpp"
#include "arena/controls.hpp"
#include "overlay/diagnoser.hpp"
#include "render/draw_list.hpp"
#include "support/process.hpp"
#include "world/insight_channel.hpp"

namespace backstep::client {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr const char* kScene = R"(
body = [
    { name = "ground", type = "static", half_extents = [50, 1, 50], position = [0, -1, 0] },
    { name = "salt and pepper", position = [20, 0.5, 0] },
    { name = "top", position = [20, 1.5, 0] },
    { name = "faller", position = [-20, 30, 0] },
    { name = "tied", position = [-22, 30, 0] },
    { name = "sleeper", position = [0, 0.5, 20], asleep = true },
]
joint = [{ type = "ball", bodies = ["faller", "tied"], anchor = [-21, 30, 0] }]
)";

/// Indices in the view.
enum Body : std::uint8_t { ground, bottom, top, faller, tied, sleeper, avatar };

class Marked : public ::testing::Test {
protected:
    Marked() {
        std::ofstream(files.file("scene.toml")) << kScene;
        confirmed = arena::load_match({.scene = files.file("scene.toml")});
        run(*confirmed, 5, {});
        predict({});
    }

    void run(GameState& state, int ticks, const arena::Controls& controls) const {
        TickInputs inputs;
        inputs.set(0, arena::to_input(controls));
        std::vector<Effect> effects;
        for (int i = 0; i < ticks; ++i) game->step(state, inputs, effects);
    }
    /// From the second time on, this is a rollback.
    void predict(const arena::Controls& controls) const {
        predicted->assign(*confirmed);
        run(*predicted, 10, controls);
    }
    const Insight& show(ViewOptions options) {
        channel.want(*game, options, ++shown);
        channel.present({.previous = *predicted,
                         .current = *predicted,
                         .confirmed = *confirmed,
                         .tick_period = kSecond / 60});
        smoothed.view_at(0, view, {ViewMode::latest_tick, false});
        const Insight& insight = channel.newest();
        names = {};
        names.add(*insight.names);
        marks.apply(insight, {}, false, view);
        return insight;
    }
    [[nodiscard]] std::uint32_t colour(Body body) const { return view.bodies.at(body).colour; }
    std::vector<Highlight> highlights_of(const std::string& object) {
        const FieldDifference difference{{object, "any"}};
        show({});
        return find_highlights({&difference, 1}, names, view);
    }
    std::vector<std::string> names_for(const std::string& object) {
        std::vector<std::string> found;
        for (const Highlight& highlight : highlights_of(object)) found.push_back(highlight.name);
        return found;
    }

    testing::TempDir files;
    const GameDefinition definition = arena::definition();
    std::unique_ptr<runtime::LabGame> game = std::make_unique<runtime::LabGame>(definition, GameOptions{});
    std::unique_ptr<GameState> confirmed;
    std::unique_ptr<GameState> predicted = game->new_state();
    SmoothedView smoothed{definition};
    InsightChannel channel{definition, smoothed};
    std::size_t shown = 0;
    BodyNames names;
    SceneView view;
    Marks marks;
};

TEST_F(Marked, IslandsFollowContactsAndJointsButNotTheGround) {
    const std::vector<std::uint32_t>& islands = show({.colouring = Colouring::island}).islands;
    EXPECT_THAT(std::span(islands).first(avatar),
                ElementsAre(ground, bottom, bottom, faller, faller, sleeper));
    EXPECT_EQ(colour(bottom), colour(top));
    EXPECT_NE(colour(top), colour(faller));
}

TEST_F(Marked, OnlyWhatARollbackReachedShowsAsSimulatedAgain) {
    predict({});  // The first rollback has no hints yet.
    show({.colouring = Colouring::resimulation});
    EXPECT_EQ(colour(avatar), palette::kAwake);
    predict({.stick = {1, 0}});
    show({.colouring = Colouring::resimulation});
    EXPECT_EQ(colour(avatar), palette::kResimulated);
    EXPECT_EQ(colour(faller), palette::kAwake);
    EXPECT_EQ(colour(sleeper), palette::kAsleep);

    run(*predicted, 20, {});
    show({.colouring = Colouring::resimulation});
    EXPECT_NE(colour(avatar), palette::kResimulated) << "it fades";
}

TEST_F(Marked, GhostsStandWhereMovingBodiesWereConfirmed) {
    show({});
    EXPECT_THAT(marks.ghosts(), IsEmpty());
    const SceneView& then = show({.ghosts = true}).confirmed;
    ASSERT_GE(marks.ghosts().size(), 2U);
    EXPECT_EQ(marks.ghosts()[0].id, faller) << "what rests has none";
    EXPECT_EQ(marks.ghosts()[0].position_m, then.bodies[faller].position_m);
    EXPECT_GT(marks.ghosts()[0].position_m.y, view.bodies[faller].position_m.y + 0.1F);

    DrawList list;
    list.build(view, {.eye_m = {-21, 30, -10}}, 1, kLowQuality, {marks.ghosts()});
    EXPECT_EQ(list.batches().back().material, Material::ghost);
    EXPECT_EQ(list.batches().back().instance_count, 2U);
}

TEST_F(Marked, EveryObjectThatADiffNamesLeadsToItsBodies) {
    std::vector<FieldDifference> differences;
    predicted->diff(*confirmed, 1000, differences);
    ASSERT_GT(differences.size(), 20U);
    for (const FieldDifference& difference : differences) {
        const std::string& object = difference.name.object;
        EXPECT_EQ(names_for(object).empty(), object == "match" || object == "physics") << object;
    }
    EXPECT_THAT(names_for("joint 0"), ElementsAre("faller", "tied"));
    EXPECT_THAT(names_for("contact of salt and pepper and top"), ElementsAre("salt and pepper", "top"));
    EXPECT_THAT(names_for("contact of top and ground"), ElementsAre("top"));
}

TEST_F(Marked, AHighlightedBodyStandsOutAndOneThatIsGoneLeavesAGhost) {
    const std::vector<Highlight> earlier = highlights_of("player 0");
    const Insight& insight = show({});
    marks.apply(insight, earlier, true, view);
    EXPECT_EQ(colour(avatar), palette::kDesync);
    EXPECT_EQ(colour(top), palette::kBystander);

    view.bodies.pop_back();
    const FieldDifference difference{{"player 0", "any"}};
    marks.apply(insight, find_highlights({&difference, 1}, names, view, earlier), true, view);
    ASSERT_EQ(marks.ghosts().size(), 1U);
    EXPECT_TRUE(marks.highlights()[0].gone);
}

TEST_F(Marked, AnotherSceneBringsItsOwnNamesAndBodies) {
    for (int i = 0; i < 3; ++i) show({.ghosts = true, .colouring = Colouring::resimulation});
    confirmed = arena::load_match({"arena"});
    predict({});
    EXPECT_THAT(names_for("top"), IsEmpty());
    EXPECT_THAT(names_for("ball"), ElementsAre("ball"));
    EXPECT_EQ(show({.ghosts = true}).confirmed.bodies.size() + 1, view.bodies.size()) << "all but the avatar";
}

TEST(Diagnoser, AReportThatCannotBeReadGivesAnUnknownCauseWithTheReason) {
    const testing::TempDir files;
    MatchLog log;
    log.note(netcode::Desync{.tick = 7});
    log.note(runtime::Reported{7, files.file("deleted.desync")});
    Diagnoser diagnoser([] { return arena::make_game(); });
    const ListedDesync& entry = log.desyncs().front();
    ASSERT_TRUE(testing::eventually([&] {
        diagnoser.update(log, &entry);
        return entry.diagnosis.has_value();
    }));
    const netcode::Diagnosis diagnosis = entry.diagnosis.value_or(netcode::Diagnosis{});
    EXPECT_EQ(diagnosis.cause, netcode::Cause::unknown);
    EXPECT_THAT(diagnosis.evidence, ElementsAre(::testing::HasSubstr("deleted.desync")));
}

}  // namespace
}  // namespace backstep::client
