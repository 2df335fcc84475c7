#include <backstep/client.hpp>

#include <random>

#include "game.hpp"

using namespace backstep;
using namespace backstep::capi;

namespace {

struct ClientLinks {
    using Theirs = backstep_client_def;
    using Ours = ClientOptions;
    static void apply(const auto& link, auto& c, Ours& def) {
        link(c.spectate, def.spectate);
        link(c.address, def.address);
        link(c.name, def.name);
        link(c.password, def.password);
        link(c.ticket, def.ticket);
        link(c.server_key, def.server_key);
        link(c.key_file, def.key_file);
        link(c.cache_dir, def.cache_dir);
        link(c.report_dir, def.report_dir);
        link(c.record_dir, def.record_dir);
        link(c.summary_path, def.summary_path);
        link(c.hash_log_path, def.hash_log_path);
        link(c.data, def.data);
        link(c.input_delay_ticks, def.input_delay_ticks);
        link(c.threads, def.threads);
        link(c.latency_ms, def.latency_ms);
        link(c.jitter_ms, def.jitter_ms);
        link(c.loss_percent, def.loss_percent);
        link(c.duration, def.duration_s);
        link(c.always_ready, def.always_ready);
    }
};
using OptionsDefinition = Definition<ClientLinks>;

/// The callbacks of the client's own thread.
class Callbacks final : public Controller, public Presenter {
public:
    Callbacks(const GameDefinition& game, const backstep_client_def& def)
        : def_(def), bot_(game.make_bot(std::random_device()())) {}

    Input next_input(const GameState& state, PlayerSlot self) override {
        if (def_.input == nullptr) return bot_->next_input(state, self);
        return input_from([&](backstep_input* input) {
            def_.input(def_.user, DescribedState::of(state).show(worlds_[0]), self, input);
        });
    }

    void present(const Presentation& shown) override {
        if (def_.present == nullptr) return;
        const backstep_frame frame{.struct_size = sizeof frame,
                                   .self = shown.self,
                                   .tick = shown.tick,
                                   .previous = DescribedState::of(shown.previous).show(worlds_[1]),
                                   .current = DescribedState::of(shown.current).show(worlds_[0]),
                                   .confirmed = DescribedState::of(shown.confirmed).show(worlds_[2]),
                                   .due_time = shown.due_time,
                                   .tick_period = shown.tick_period,
                                   .match = shown.match,
                                   .paused = shown.paused};
        def_.present(def_.user, &frame);
    }

    void effect(const EffectEvent& event) override {
        const Effect& ours = event.effect;
        const auto [x, y, z] = ours.position_m;
        const backstep_effect theirs{sizeof theirs, ours.kind, ours.subject,
                                     ours.other,    {x, y, z}, ours.strength};
        if (def_.effect != nullptr)
            def_.effect(def_.user, event.id, static_cast<std::uint32_t>(event.status), &theirs);
    }

private:
    const backstep_client_def& def_;
    std::unique_ptr<Controller> bot_;
    std::array<backstep_world, 3> worlds_;
};

ClientOptions options_from(const backstep_client_def& whole) {
    ClientOptions options = OptionsDefinition::convert(whole);
    if (options.name.empty()) options.name = ClientOptions().name;
    return options;
}

std::optional<Slots> addressees(std::uint32_t to) {
    if (to == BACKSTEP_NO_SLOT) return std::nullopt;
    require(to < kMaxPlayers, "there is no slot " + std::to_string(to));
    Slots one;
    one.add(to);
    return one;
}

void require_sent(bool sent) {
    if (!sent) throw std::runtime_error("too many are under way, or a spectator may not send this");
}

}  // namespace

struct backstep_client {
    backstep_client(backstep_game its_game, const backstep_client_def& whole)
        : game(std::move(its_game)),
          def(whole),
          callbacks(game.definition, def),
          client(game.definition, options_from(def), callbacks, &callbacks) {}

    void deliver_news() {
        const auto deliver = [&](const auto& news, const backstep_payload& payload) {
            const backstep_message message{sizeof message, news.from, to_c(news.name), payload,
                                           news.from_server};
            if (def.message != nullptr) def.message(def.user, &message);
        };
        for (const GameMessage& message : client.take_messages()) deliver(message, to_c(message.payload));
        for (const ChatLine& line : client.take_chat())
            deliver(line, {"chat", to_c(line.text), line.text.size()});
        for (const CommandOutcome& outcome : client.take_command_outcomes()) {
            if (def.command_outcome != nullptr)
                def.command_outcome(def.user, outcome.number, outcome.tick.value_or(0),
                                    outcome.tick ? nullptr : to_c(outcome.refusal));
        }
    }

    const backstep_game game;
    const backstep_client_def def;  ///< Only its callbacks and `user` last.
    Callbacks callbacks;
    Client client;
    std::array<const char*, kMaxPlayers> names{};
};

int64_t backstep_now() {
    return Client::now();
}

backstep_status backstep_default_client_def(backstep_client_def* def) {
    return OptionsDefinition::give_defaults(def);
}

backstep_status backstep_client_create(const backstep_game* game, const backstep_client_def* def,
                                       backstep_client** client) {
    return guarded([&] {
        given(client, "client") = nullptr;
        *client = std::make_unique<backstep_client>(given(game, "game"), OptionsDefinition::complete(def))
                      .release();
    });
}

backstep_status backstep_client_poll(backstep_client* client, backstep_client_status* status) {
    return guarded([&] {
        given(client, "client").deliver_news();
        const ClientStatus& ours = client->client.status();
        std::ranges::transform(ours.names, client->names.begin(),
                               [](const std::string& name) { return to_c(name); });
        write<backstep_client_status>({.running = client->client.running(),
                                       .playing = ours.playing,
                                       .loaded_share = ours.loaded_share,
                                       .tick = ours.tick,
                                       .tick_rate = static_cast<std::uint32_t>(ours.tick_rate),
                                       .self = ours.self,
                                       .rtt_ms = ours.rtt_ms,
                                       .desyncs = static_cast<std::uint32_t>(ours.desyncs),
                                       .phase = static_cast<std::uint32_t>(ours.match.phase),
                                       .seats = client->game.rules->identity.seats,
                                       .names = client->names.data(),
                                       .server_name = to_c(ours.server_name),
                                       .server_key = to_c(ours.server_key),
                                       .own_key = to_c(ours.own_key),
                                       .scene = to_c(ours.match.scene),
                                       .result = to_c(ours.match.result)},
                                      status, "status");
    });
}

backstep_status backstep_client_send_command(backstep_client* client, backstep_payload command,
                                             uint32_t* number) {
    return guarded([&] {
        const std::optional<std::uint32_t> sent =
            given(client, "client").client.send_command(from_c(command));
        require_sent(sent.has_value());
        tell(number, *sent);
    });
}

backstep_status backstep_client_send_message(backstep_client* client, backstep_payload message, uint32_t to) {
    return guarded(
        [&] { require_sent(given(client, "client").client.send_message(from_c(message), addressees(to))); });
}

backstep_status backstep_client_say(backstep_client* client, const char* text, uint32_t to) {
    return guarded([&] { require_sent(given(client, "client").client.say(from_c(text), addressees(to))); });
}

backstep_status backstep_client_set_ready(backstep_client* client, backstep_bool ready) {
    return guarded([&] { given(client, "client").client.set_ready(ready != 0); });
}

backstep_status backstep_client_inject_desync(backstep_client* client) {
    return guarded([&] { given(client, "client").client.inject_desync(); });
}

backstep_status backstep_client_finish(backstep_client* client) {
    return guarded([&] { given(client, "client").client.finish(); });
}

void backstep_client_destroy(backstep_client* client) {
    delete client;
}
