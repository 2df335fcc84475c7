#include "core_config.hpp"

#include <ctime>

#include "runtime/admin/tickets.hpp"
#include "runtime/program/build_identity.hpp"

namespace backstep::server {

netcode::ServerConfig config_of(const GameDefinition& game, const Options& options, const SceneList& scenes,
                                const std::string& server_key) {
    netcode::ServerConfig config{.name = options.name,
                                 .tick_rate = options.tick_rate,
                                 .max_players = options.max_players,
                                 .build = runtime::build_identity(game),
                                 .admit = game.admit,
                                 .rules = game.server,
                                 .scene = scenes.names().front(),
                                 .scenes = scenes.names(),
                                 .match_ticks = ticks_in(options.matches.match_s, options),
                                 .result_ticks = ticks_in(options.matches.result_s, options),
                                 .wait_for_players = options.matches.wait_for_players,
                                 .ready_ticks = ticks_in(options.matches.ready_s, options)};
    if (!options.ticket_keys.empty()) {
        config.check_ticket = [gate = runtime::TicketGate(options.ticket_keys, server_key)](
                                  const std::string& ticket, const std::string& client_key) mutable {
            return gate.check(ticket, client_key, std::time(nullptr));
        };
    }
    return config;
}

}  // namespace backstep::server
