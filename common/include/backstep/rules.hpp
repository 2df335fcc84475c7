// The short way to a game: a struct whose fields are listed once, and a step.
//
//     struct Rules {
//         using State = Pitch;
//         static GameIdentity identity() { return {.name = "tag", .revision = 1, .held_bytes = 2}; }
//         static Pitch start(const MatchSetup& setup);
//         static void step(Pitch& pitch, const Step& step);
//         // Each of these is optional.
//         static Input bot(const Pitch& pitch, PlayerSlot self, Random& random);
//         static void bot_commands(const Pitch&, PlayerSlot self, Random&, std::vector<Payload>& out);
//         static void view(const Pitch& pitch, SceneView& view);
//         static void predicted_regions(const Pitch& pitch, PlayerSlot self, std::vector<Region>& out);
//         static std::string body_name(const Pitch& pitch, std::uint32_t id);
//         static std::string object_name(const Pitch& pitch, std::string_view list, std::size_t index);
//     };
//     int main(int argc, char** argv) { return server_main(define_game<Rules>(), argc, argv); }
//
// The State is a struct without constructors that has a `fields` list (fields.hpp) of all its members. Beside
// fields, these may be Tables and physics::Worlds. A World that is left at 60 Hz gets the match's tick rate,
// and makes the game's revision 1000 times its own plus World::kRevision.
//
// Rules needs no members. Any that it has are caches, and must never change a result; `step` and `bot` may
// then drop their `static`. Each bot has a Rules of its own. Rules gets the GameOptions if it has a
// constructor for them.
//
// `view` says what a state looks like. It gets a SceneView with the bodies of the State's first World, or an
// empty one, to add to and to change.
//
// `predicted_regions` turns prediction culling on. Until a tick is confirmed, `Step::advance` then moves only
// the islands that reach into one of the regions that it appends for the client's players.
//
// `body_name` names a body of the World or the view, and `object_name` a record of an array or a Table, for
// desync reports, traces and the inspector. An empty name keeps the default, such as "body 67" or
// "shells[3]". Where a name says "player 2", people read that slot's player: "shell 3 of Ana".
//
// A State may have `bool valid() const`, which refuses a snapshot that the step could not survive, such as
// one with an index out of range; and `float distance_m(const State&) const`, for the graph of corrections.
#pragma once

#include <backstep/archive.hpp>
#include <backstep/detail/listed_viewer.hpp>
#include <backstep/detail/step_services.hpp>
#include <backstep/math.hpp>
#include <backstep/payload.hpp>
#include <backstep/program.hpp>

namespace backstep {

/// One tick's work order.
struct Step {
    Tick tick;  ///< Counts the steps from 1, so it stands still in a pause.
    int tick_rate;
    float tick_s;  ///< Its inverse.
    const TickInputs& inputs;
    std::vector<Effect>& effects;              ///< Append to it.
    detail::StepServices* services = nullptr;  ///< Internal. The methods need a Step that Backstep has made.

    /// Advances a physics::World by one tick, and returns the contact events of that tick. Handle them now,
    /// or copy what you need into the state: the next step may be of another tick altogether.
    template <class World>
    auto advance(World& world) const {  // NOLINT(modernize-use-nodiscard): the events are optional
        detail::give_tick_rate(world, tick_rate);
        auto& runner = services->runner_for(world);
        const auto events = runner.step(
            world, services->options.reuse_results ? std::optional(tick) : std::nullopt, services->regions);
        services->culled = services->culled || runner.stepper().culled_bodies() > 0;
        count_work({runner.report().stepped_bodies - runner.stepper().reused_bodies(),
                    runner.stepper().reused_bodies()});
        warn(runner.limit_news(services->name_body));
        return events;
    }
    /// A physics::Queries, for raycasts and overlaps.
    template <class World>
    [[nodiscard]] auto queries(const World& world) const {
        return services->runner_for(world).queries(world);
    }
    /// For the server's log, which shows each text once.
    void warn(const std::string& text) const { services->warn(tick, text); }
    /// For the overlay's graph of a rollback's work. `advance` counts its own.
    void count_work(StepWork work) const {
        services->work.simulated += work.simulated;
        services->work.reused += work.reused;
    }
};

/// What a Presenter or a Controller is given, for a game from `define_game`.
template <class State>
const State& state_of(const GameState& state) {
    return static_cast<const detail::ListedState<State>&>(state).value;
}

namespace detail {

template <class Rules>
Rules make_rules([[maybe_unused]] const GameOptions& options) {
    if constexpr (!std::is_aggregate_v<Rules> && std::is_constructible_v<Rules, const GameOptions&>) {
        return Rules(options);
    } else {
        return Rules();
    }
}

template <class Rules>
class RulesGame final : public Game {
    static_assert(check_rules<Rules>());

public:
    using Listed = ListedState<typename Rules::State>;

    explicit RulesGame(const GameOptions& options) : rules_(make_rules<Rules>(options)), services_(options) {
        identity_.revision = std::make_unique<Listed>()->check_list(identity_.revision);
    }

    [[nodiscard]] GameIdentity identity() const override { return identity_; }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override {
        return std::make_unique<Listed>(namer_of<Rules>());
    }
    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override {
        RulesGame::predict(state, inputs, effects, {});
    }

    void add_predicted_regions([[maybe_unused]] const GameState& state, [[maybe_unused]] PlayerSlot player,
                               [[maybe_unused]] std::vector<Region>& out) const override {
        if constexpr (HasPredictedRegions<Rules>)
            Rules::predicted_regions(state_of<typename Rules::State>(state), player, out);
    }

    bool predict(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects,
                 std::span<const Region> regions) override {
        const StandardFloatMode float_mode;
        auto& listed = static_cast<Listed&>(state);
        if (inputs.present.first(identity_.seats) != kNoSlot)
            throw std::invalid_argument("the inputs have a player past the game's seats");
        services_.begin_step(regions);
        services_.name_body = [&listed](std::uint32_t id) { return listed.namer.body(listed.value, id); };
        rules_.step(listed.value,
                    Step{++listed.tick, listed.tick_rate, 1.0F / static_cast<float>(listed.tick_rate), inputs,
                         effects, &services_});
        for_each_world(listed.value, [&](auto& world) {
            if (!give_tick_rate(world, listed.tick_rate) || world.tick() == 0) return;
            throw std::logic_error(
                "a new World was stepped at 60 Hz in a match at " + std::to_string(listed.tick_rate) +
                " Hz; step it with Step::advance, or make it with Settings::tick_rate_hz = Step::tick_rate");
        });
        return !services_.culled;
    }
    [[nodiscard]] StepWork last_step_work() const override { return services_.work; }
    void list_simulated(std::vector<std::uint32_t>& ids) const override { services_.list_simulated(ids); }
    bool set_reuse_results(bool reuse) override {
        services_.options.reuse_results = reuse;
        return true;
    }
    std::string take_warning(const GameState& /*state*/) override { return services_.take_warning(); }

private:
    GameIdentity identity_ = Rules::identity();
    Rules rules_;
    StepServices services_;
};

/// In place of a bot of the game's own, it works the controls at random.
class RandomInput {
public:
    Input next(Random& random, std::size_t held_bytes) {
        if (random.chance(0.2F)) {
            for (std::uint8_t& byte : std::span(last_.held).first(held_bytes))
                byte = static_cast<std::uint8_t>(random.bits());
        }
        last_.pressed = random.chance(0.05F) ? static_cast<std::uint16_t>(random.bits()) : std::uint16_t{0};
        return last_;
    }

private:
    Input last_;
};

template <class Rules>
class RulesBot final : public Controller {
public:
    explicit RulesBot(std::uint64_t seed) : random_(seed) {}

    Input next_input([[maybe_unused]] const GameState& state, [[maybe_unused]] PlayerSlot self) override {
        if constexpr (HasBot<Rules>) {
            return rules_.bot(state_of<typename Rules::State>(state), self, random_);
        } else {
            return at_random_.next(random_, held_bytes_);
        }
    }
    void add_commands([[maybe_unused]] const GameState& state, [[maybe_unused]] PlayerSlot self,
                      [[maybe_unused]] std::vector<Payload>& out) override {
        if constexpr (HasBotCommands<Rules>)
            rules_.bot_commands(state_of<typename Rules::State>(state), self, random_, out);
    }

private:
    Rules rules_ = make_rules<Rules>({});
    Random random_;
    std::size_t held_bytes_ = Rules::identity().held_bytes;
    RandomInput at_random_;
};

}  // namespace detail

/// The program is named after the game. Set any optional part of the result afterwards.
template <class Rules>
GameDefinition define_game() {
    GameDefinition game;
    game.program = Rules::identity().name;
    game.make_game = [](const GameOptions& options) {
        return std::make_unique<detail::RulesGame<Rules>>(options);
    };
    game.load_match = [](const MatchSetup& setup) {
        const StandardFloatMode float_mode;
        const auto start = [](const MatchSetup& chosen) ->
            typename Rules::State { return Rules::start(chosen); };
        return std::make_unique<detail::ListedState<typename Rules::State>>(detail::namer_of<Rules>(), +start,
                                                                            setup);
    };
    game.make_bot = [](std::uint64_t seed) { return std::make_unique<detail::RulesBot<Rules>>(seed); };
    detail::add_viewer_and_tools<Rules>(game);
    game.build = BACKSTEP_THIS_BUILD;
    return game;
}

}  // namespace backstep
