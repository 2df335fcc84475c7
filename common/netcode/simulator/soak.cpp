#include "netcode/simulator/soak.hpp"

#include "netcode/simulator/incidents.hpp"

namespace backstep::netcode {
namespace {

constexpr Micros kLongestAftermath = 90 * kSecond;
constexpr std::size_t kMaxPacketsUnderWayPerClient = 1000;

ServerConfig config_of(const SoakSetup& setup) {
    ServerConfig config{.name = "soak",
                        .tick_rate = setup.tick_rate,
                        .max_players = setup.seats,
                        .rules = setup.rules,
                        .result_ticks = setup.tick_rate / 2};
    // The game's checks do not know the soak's own commands and messages.
    config.rules.check_command = [own = setup.rules.check_command](const GameState& state,
                                                                   const GameCommand& command) {
        if (std::optional<std::string> verdict = Correspondence::check(command.payload))
            return std::move(*verdict);
        return own ? own(state, command) : std::string();
    };
    config.rules.check_message = {};
    config.keeps_all_states = true;  // a failure's recording shows what led to it
    return config;
}

class Soak final : public VirtualMatch {
public:
    explicit Soak(const SoakSetup& setup)
        : VirtualMatch(setup.seed, config_of(setup),
                       setup.make_server_game ? setup.make_server_game() : setup.make_game(),
                       *setup.initial_state),
          setup_(setup) {
        on_tick();
    }

    SoakResult run() {
        try {
            play();
            settle();
        } catch (const DesyncFailure& failure) {
            result_.failure = failure.what();
            result_.report = failure.report;
        } catch (const StepError& error) {
            result_.failure = error.what();
            result_.step_failure = error.failure;
        } catch (const std::exception& failure) {
            result_.failure = failure.what();
        }
        if (!result_.failure.empty()) note_trouble();
        crowd_.disperse();
        result_.ticks += tick();
        return result_;
    }

private:
    void play() {
        while (now() < setup_.duration && (!setup_.progress || setup_.progress(now()))) {
            if (setup_.incidents && !troubled_) incidents_.stir();
            run_second();
        }
    }

    void settle() {
        const Micros deadline = now() + kLongestAftermath;
        server().set_paused(false);
        while (std::ranges::any_of(crowd_.people(), &Person::busy)) {
            audit(now() < deadline, tick(), "a client never recovered");
            run_second();
        }
        for (Person& person : crowd_.people()) person.client->mute(true);
        for (const Micros end = now() + AuditedClient::kSettling; now() < end;) run_second();
        while (troubled_) run_second();  // until the report comes, or the client's patience ends
        const auto is_done = [](const Person& person) {
            return person.client->has_caught_up() && person.correspondence.settled();
        };
        for (const Micros end = now() + kLongestAftermath; !std::ranges::all_of(crowd_.people(), is_done);
             run_second())
            audit(now() < end, tick(), "a client has fallen behind, or a command has no outcome");
        for (Person& person : crowd_.people()) person.client->check_settled();
    }

    void run_second() {
        run_for(kSecond);
        for (const Person& person : crowd_.people()) {
            if (person.client) person.client->check_bounds();
        }
        const std::size_t people = crowd_.people().size();
        audit(server().rejected_packets() == 0, tick(), "the server rejected a client's packet");
        audit(server().peers() <= 2 * people, tick(), "connections pile up on the server");
        audit(scheduler().size() <= kMaxPacketsUnderWayPerClient * people, tick(), "packets pile up");
    }

    void note_trouble() {
        if (!std::exchange(troubled_, true) && setup_.on_trouble) setup_.on_trouble(server().history());
    }

    void on_invalid_state(StepFailure&& failure) override { throw StepError(std::move(failure)); }

    void on_tick() override {
        for (const Person& person : crowd_.people()) {
            if (person.client && person.client->has_strayed()) note_trouble();
        }
        const History& history = server().history();
        truth_.add(history);
        const TickInputs& inputs = history.frame(tick()).inputs;
        result_.commands += inputs.commands.size();
        result_.player_events += inputs.events.size();
        for (const GameCommand& command : inputs.commands) {
            const std::optional<std::uint32_t> sender = Correspondence::sender_of(command.payload);
            if (!sender) continue;
            audit(*sender < crowd_.people().size(), tick(), "a command was garbled");
            crowd_.people()[*sender].correspondence.note_stamped(tick(), command);
        }
        for_each_slot(inputs.present, [&](PlayerSlot slot) {
            if (inputs.players[slot].pressed == 0) return;
            AuditedClient* client = crowd_.client_of(peer_in_slot_[slot]);
            audit(client != nullptr, tick(), "a player who has gone pressed a button");
            client->note_true_input(inputs.players[slot]);
        });
        if (server().status().phase == MatchPhase::loading && incidents_.allow_next_match() && !troubled_)
            start_next_match();
    }

    void start_next_match() {
        const Tick played = tick();
        const std::unique_ptr<GameState> loaded =
            setup_.load_match ? setup_.load_match(server().status().number + 1) : nullptr;
        if (!server().start_match(loaded ? *loaded : *setup_.initial_state, "", std::nullopt)) return;
        result_.ticks += played;
        ++result_.matches;
        truth_.add(server().history());
    }

    void on_event(const ServerEvent& event) override {
        if (event.kind == ServerEvent::Kind::joined || event.kind == ServerEvent::Kind::rejoined) {
            peer_in_slot_[event.player.slot] = event.peer;
        }
        if (AuditedClient* client = crowd_.client_of(event.peer)) client->note_event(event);
    }

    const SoakSetup& setup_;
    Truth truth_{setup_.tick_rate};
    std::array<PeerId, kMaxPlayers> peer_in_slot_{};
    bool troubled_ = false;
    SoakResult result_;
    Crowd crowd_{*this, setup_, truth_, result_};
    Incidents incidents_{*this, crowd_, result_};
};

}  // namespace

SoakResult soak(const SoakSetup& setup) {
    return Soak(setup).run();
}

}  // namespace backstep::netcode
