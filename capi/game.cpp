#include "game.hpp"

#include <backstep/rules.hpp>

namespace backstep::capi {
namespace {

using SharedRules = std::shared_ptr<const Rules>;

std::vector<std::string> texts_from(const char* const* list) {
    std::vector<std::string> texts;
    for (; list != nullptr && *list != nullptr; ++list) texts.emplace_back(*list);
    return texts;
}

backstep_command command_for(const GameCommand& command) {
    return {sizeof(backstep_command), command.from, to_c(command.payload)};
}

/// An array of pointers, so that its items may grow in a later release.
template <class Item>
struct PointerList {
    const Item* const* fill(const auto& ours, const auto& convert) {
        items.resize(ours.size());
        pointers.resize(ours.size());
        for (std::size_t i = 0; i < ours.size(); ++i) pointers[i] = &(items[i] = convert(ours[i]));
        return pointers.data();
    }

    std::vector<Item> items;
    std::vector<const Item*> pointers;
};

class CallbackGame final : public Game {
public:
    CallbackGame(SharedRules rules, const GameOptions& options)
        : rules_(std::move(rules)), services_(options) {}

    [[nodiscard]] GameIdentity identity() const override { return rules_->identity; }
    [[nodiscard]] std::unique_ptr<GameState> new_state() const override {
        return std::make_unique<DescribedState>(rules_);
    }

    void step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) override {
        const StandardFloatMode float_mode;
        DescribedState& ours = DescribedState::of(state);
        const std::uint16_t seats = rules_->identity.seats;
        if (inputs.present.first(seats) != kNoSlot)
            throw std::invalid_argument("the inputs have a player past the game's seats");
        services_.begin_step({});
        services_.name_body = [&ours](std::uint32_t id) { return ours.named_body(id); };
        const Step order{++ours.tick, ours.tick_rate, 1.0F / static_cast<float>(ours.tick_rate),
                         inputs,      effects,        &services_};

        for (std::size_t slot = 0; slot < seats; ++slot) {
            present_[slot] = inputs.has(slot) ? 1 : 0;
            inputs_[slot] = std::bit_cast<backstep_input>(inputs.players[slot]);
        }
        const auto event_for = [](const PlayerEvent& event) {
            return backstep_player_event{sizeof(backstep_player_event),
                                         static_cast<std::uint32_t>(event.kind),
                                         event.slot,
                                         to_c(event.name),
                                         to_c(event.key),
                                         to_c(event.data)};
        };
        const backstep_step theirs{.struct_size = sizeof theirs,
                                   .tick_rate = static_cast<std::uint32_t>(order.tick_rate),
                                   .tick = order.tick,
                                   .tick_seconds = order.tick_s,
                                   .seats = seats,
                                   .present = present_.data(),
                                   .inputs = inputs_.data(),
                                   .events = events_.fill(inputs.events, event_for),
                                   .commands = commands_.fill(inputs.commands, command_for),
                                   .event_count = static_cast<std::uint32_t>(inputs.events.size()),
                                   .command_count = static_cast<std::uint32_t>(inputs.commands.size()),
                                   .internal = &effects};
        world_.readable = world_.writable = ours.world ? &*ours.world : nullptr;
        world_.step = &order;
        world_.events.clear();  // They may be of another tick altogether.
        throw_if_failed(
            rules_->def.step(rules_->def.user, ours.bytes().data(), ours.world ? &world_ : nullptr, &theirs));
    }

    [[nodiscard]] StepWork last_step_work() const override { return services_.work; }
    void list_simulated(std::vector<std::uint32_t>& ids) const override { services_.list_simulated(ids); }
    bool set_reuse_results(bool reuse) override {
        services_.options.reuse_results = reuse;
        return true;
    }
    std::string take_warning(const GameState& /*state*/) override { return services_.take_warning(); }

private:
    SharedRules rules_;
    detail::StepServices services_;
    backstep_world world_;
    std::array<std::uint8_t, kMaxPlayers> present_{};
    std::array<backstep_input, kMaxPlayers> inputs_{};
    PointerList<backstep_player_event> events_;
    PointerList<backstep_command> commands_;
};

class CallbackBot final : public Controller {
public:
    CallbackBot(SharedRules rules, std::uint64_t seed) : rules_(std::move(rules)), random_(seed) {}

    Input next_input(const GameState& state, PlayerSlot self) override {
        const backstep_game_def& def = rules_->def;
        if (def.bot == nullptr) return at_random_.next(random_, def.held_bytes);
        return input_from([&](backstep_input* input) {
            def.bot(def.user, DescribedState::of(state).show(world_), self, random_.bits(), input);
        });
    }

private:
    SharedRules rules_;
    Random random_;
    detail::RandomInput at_random_;
    backstep_world world_;
};

class WorldViewer final : public SceneViewer {
public:
    void update(const GameState& state, SceneView& view) override {
        viewer_.update(*DescribedState::of(state).world, view);
    }
    void append_name(const GameState& state, std::uint32_t id, std::string& out) const override {
        out += DescribedState::of(state).body_name(id);
    }

private:
    physics::WorldViewer viewer_;
};

std::unique_ptr<GameState> start(const SharedRules& rules, const MatchSetup& setup) {
    const StandardFloatMode float_mode;
    auto state = std::make_unique<DescribedState>(rules);
    state->tick_rate = setup.tick_rate;
    backstep_world world;
    if (state->world) {
        detail::give_tick_rate(*state->world, setup.tick_rate);
        world.readable = world.writable = &*state->world;
    }
    std::vector<const char*> values;
    for (const std::string& key : rules->settings) {
        const auto found = setup.settings.find(key);
        values.push_back(found != setup.settings.end() ? to_c(found->second) : nullptr);
    }
    const backstep_match_setup theirs{sizeof theirs, static_cast<std::uint32_t>(setup.tick_rate), setup.seed,
                                      to_c(setup.scene), values.data()};
    throw_if_failed(
        rules->def.start(rules->def.user, state->bytes().data(), state->world ? &world : nullptr, &theirs));
    return state;
}

void add_server_rules(const backstep_game_def& def, GameDefinition& game) {
    game.admit = [def](const Visitor& visitor) {
        const backstep_visitor theirs{sizeof theirs,     visitor.slot,          to_c(visitor.name),
                                      to_c(visitor.key), to_c(visitor.account), to_c(visitor.data)};
        return ask_text(def.admit, def.user, &theirs);
    };
    game.server.check_command = [def](const GameState& state, const GameCommand& command) {
        backstep_world world;
        const backstep_command theirs = command_for(command);
        return ask_text(def.check_command, def.user, DescribedState::of(state).show(world), &theirs);
    };
    game.server.result = [def](const GameState& state, bool time_up) {
        backstep_world world;
        std::string text =
            ask_text(def.result, def.user, DescribedState::of(state).show(world), backstep_bool{time_up});
        return text.empty() ? std::nullopt : std::optional(MatchResult{std::move(text)});
    };
}

GameDefinition define(const SharedRules& rules) {
    GameDefinition game{
        .program = rules->identity.name,
        .make_game =
            [=](const GameOptions& options) { return std::make_unique<CallbackGame>(rules, options); },
        .load_match = [=](const MatchSetup& setup) { return start(rules, setup); },
        .make_bot = [=](std::uint64_t seed) { return std::make_unique<CallbackBot>(rules, seed); },
        .scenes = rules->scenes,
        .tick_of = [](const GameState& state) { return DescribedState::of(state).tick; },
        .build = "through the C API",
        .settings = rules->settings};
    FromC()(rules->def.default_port, game.default_port);
    if (rules->def.has_world != 0) {
        game.body_tools = world_tools([](auto& state) -> auto& { return *DescribedState::of(state).world; });
        game.make_viewer = [] { return std::make_unique<WorldViewer>(); };
    }
    add_server_rules(rules->def, game);
    return game;
}

backstep_game_def default_game() {
    return {.seats = GameIdentity().seats, .default_port = GameDefinition().default_port};
}

int run_main(const backstep_game* game, int argc, char** argv,
             int (*main)(const GameDefinition&, int, char**)) {
    int status = 1;
    guarded([&] {
        require(argc >= 1 && argv != nullptr, "the arguments must begin with the program's name");
        status = main(given(game, "game").definition, argc, argv);
    });
    return status;
}

}  // namespace

Rules::Rules(const backstep_game_def& whole)
    : def(whole),
      layout(whole.fields, whole.field_count, whole.state_size),
      identity{from_c(whole.name),
               whole.has_world != 0 ? 1000 * whole.revision + physics::World::kRevision : whole.revision},
      scenes(texts_from(whole.scenes)),
      settings(texts_from(whole.settings)) {
    require(!identity.name.empty() && identity.name.size() <= kMaxGameNameBytes,
            "a game needs a name of 1 to 32 bytes");
    require(whole.held_bytes <= kMaxHeldBytes, "held_bytes may be up to 14");
    require(whole.seats >= 1 && whole.seats <= kMaxPlayers, "seats must be from 1 to 256");
    require(whole.start != nullptr && whole.step != nullptr, "a game needs `start` and `step`");
    FromC()(whole.held_bytes, identity.held_bytes);
    FromC()(whole.seats, identity.seats);
}

}  // namespace backstep::capi

using namespace backstep;
using namespace backstep::capi;

backstep_status backstep_step_add_effect(const backstep_step* step, const backstep_effect* effect) {
    return guarded([&] {
        const backstep_effect whole = read(effect, {}, "effect");
        const auto [x, y, z] = whole.position;
        given(static_cast<std::vector<Effect>*>(given(step, "step").internal), "the step's `internal`")
            .push_back({whole.kind, whole.subject, whole.other, {x, y, z}, whole.strength});
    });
}

backstep_status backstep_default_game_def(backstep_game_def* def) {
    return guarded([&] { write(default_game(), def, "def"); });
}

backstep_status backstep_game_create(const backstep_game_def* def, backstep_game** game) {
    return guarded([&] {
        given(game, "game") = nullptr;
        const auto rules = std::make_shared<const Rules>(read(def, default_game(), "def"));
        *game = std::make_unique<backstep_game>(backstep_game{rules, define(rules)}).release();
    });
}

void backstep_game_destroy(backstep_game* game) {
    delete game;
}

int backstep_server_main(const backstep_game* game, int argc, char** argv) {
    return run_main(game, argc, argv, server_main);
}

int backstep_commands_main(const backstep_game* game, int argc, char** argv) {
    return run_main(game, argc, argv, [](const GameDefinition& ours, int count, char** words) {
        return commands_main(ours, count, words);
    });
}
