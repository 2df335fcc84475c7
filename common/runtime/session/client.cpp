#include <backstep/client.hpp>

#include <utility>

#include "base/text.hpp"
#include "netcode/protocol/payloads.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/command_line.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"
#include "runtime/session/client_options.hpp"
#include "runtime/session/client_parts.hpp"

namespace backstep {
namespace {

constexpr std::size_t kMaxKept = 1024;

template <class T>
void keep(std::deque<T>& kept, T value) {
    if (kept.size() == kMaxKept) kept.pop_front();
    kept.push_back(std::move(value));
}

template <class T>
std::vector<T> take_all(std::deque<T>& kept) {
    std::vector<T> all(std::make_move_iterator(kept.begin()), std::make_move_iterator(kept.end()));
    kept.clear();
    return all;
}

void note_mail(const runtime::SessionEvent& event, Client::Parts& parts) {
    if (const auto* outcome = std::get_if<CommandOutcome>(&event)) keep(parts.outcomes, *outcome);
    const auto* message = std::get_if<GameMessage>(&event);
    if (message == nullptr) return;
    if (message->payload.type != netcode::kChatType) {
        keep(parts.messages, *message);
    } else if (message->from_server || !parts.muted.contains(message->name)) {
        keep(parts.chat, {message->from_server, message->from, message->name, message->to_all,
                          std::string(netcode::text_of(message->payload))});
    }
}

void note(const runtime::SessionEvent& event, ClientStatus& status) {
    if (const auto* joined = std::get_if<runtime::Joined>(&event)) {
        status.playing = true;
        status.loaded_share = 1;
        status.server_name = joined->server_name;
        status.tick_rate = joined->tick_rate;
        status.self = joined->self;
        status.locals = joined->locals;
        status.tick = joined->tick;
        status.server_key = netcode::key_text(joined->server_key);
        status.own_key = netcode::key_text(joined->own_key);
    } else if (const auto* sample = std::get_if<netcode::TickSample>(&event)) {
        status.rtt_ms = sample->rtt_ms;
        status.tick = sample->tick;
    } else if (const auto* standing = std::get_if<netcode::Standing>(&event)) {
        status.links[standing->slot] = {standing->rtt_ms,
                                        static_cast<float>(standing->late_per_mille) / 1000};
    } else if (const auto* match = std::get_if<MatchStatus>(&event)) {
        status.match = *match;
    } else if (const auto* health = std::get_if<runtime::Health>(&event)) {
        status.server_silent = health->silent;
        status.overloaded = health->overloaded;
    } else if (const auto* scenes = std::get_if<runtime::SceneList>(&event)) {
        status.scenes = scenes->names;
    } else if (std::holds_alternative<runtime::LoadingMatch>(event)) {
        status.playing = false;
        status.loaded_share = 0;
    } else if (const auto* roster = std::get_if<std::shared_ptr<const netcode::Roster>>(&event)) {
        for (std::size_t slot = 0; slot < kMaxPlayers; ++slot) {
            if (status.names[slot] != (**roster)[slot]) status.links[slot].reset();
        }
        status.names = **roster;
    } else if (std::holds_alternative<runtime::Reconnecting>(event)) {
        status.playing = false;
    }
}

}  // namespace

Client::Client(const GameDefinition& game, const ClientOptions& options, Controller& controller,
               Presenter* presenter) {
    runtime::require_complete(game);
    runtime::require_in_range(options);
    parts_ = std::make_unique<Parts>(game, options, controller, presenter);
}

Client::~Client() {
    try {
        finish();
    } catch (const std::exception& error) {
        runtime::log_warning(error.what());
    }
}

Micros Client::now() {
    return runtime::clock_now();
}

bool Client::running() const {
    return parts_->session.running() && !runtime::stop_requested();
}

const ClientStatus& Client::status() {
    ClientStatus& status = parts_->status;
    status.loaded_share = std::max(status.loaded_share, parts_->session.join_progress().share);
    status.desyncs = parts_->session.desyncs();
    for (runtime::SessionEvent event; parts_->session.poll(event);) {
        note(event, status);
        note_mail(event, *parts_);
        if (parts_->listener) parts_->listener(event);
    }
    return status;
}

std::optional<std::uint32_t> Client::send_command(Payload command, std::size_t local) {
    return parts_->session.requests().send_command(std::move(command), local);
}

bool Client::send_message(Payload message, std::optional<Slots> to) {
    return parts_->session.requests().send_message(std::move(message), to);
}

bool Client::say(std::string_view text, std::optional<Slots> to) {
    return send_message(netcode::chat_payload(clean_text(text, kMaxChatBytes)), to);
}

std::vector<CommandOutcome> Client::take_command_outcomes() {
    status();
    return take_all(parts_->outcomes);
}

std::vector<GameMessage> Client::take_messages() {
    status();
    return take_all(parts_->messages);
}

std::vector<ChatLine> Client::take_chat() {
    status();
    return take_all(parts_->chat);
}

void Client::set_muted(const std::string& name, bool muted) {
    if (muted) {
        parts_->muted.insert(name);
    } else {
        parts_->muted.erase(name);
    }
}

bool Client::muted(const std::string& name) const {
    return parts_->muted.contains(name);
}

void Client::set_ready(bool ready) {
    parts_->session.requests().set_ready(ready);
}

void Client::vote(std::optional<std::size_t> scene) {
    parts_->session.requests().vote(scene);
}

void Client::inject_desync() {
    parts_->session.inject_desync();
}

void Client::finish() {
    if (!std::exchange(parts_->finished, true)) parts_->session.finish();
}

int client_main(const GameDefinition& game, int argc, char** argv,
                const std::function<void(const ClientOptions&)>& play) {
    const std::string name = game.program + "-client";
    return runtime::run_program(name, [&] {
        ClientOptions options{.adjustable_link = true};
        runtime::CommandLine command_line(name, "Plays on a server.",
                                          {name + " 192.168.1.20", name + " 127.0.0.1 --latency 100"},
                                          game.version);
        command_line.text("address", "HOST[:PORT]", options.address, "The server, or its invite");
        command_line.require("address");
        runtime::add_client_options(command_line, game, options);
        if (command_line.parse({argv, static_cast<std::size_t>(argc)})) play(options);
        return 0;
    });
}

}  // namespace backstep
