#include <backstep/error.hpp>
#include <backstep/ticket.hpp>

#include <fmt/core.h>

#include <ctime>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "netcode/secure/signature.hpp"
#include "runtime/output/key_file.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/key_values.hpp"

namespace backstep::commands {
namespace {

Payload payload_from(std::string_view text) {
    const std::size_t colon = text.find(':');
    const auto bytes =
        colon != std::string_view::npos ? netcode::parse_base64url(text.substr(colon + 1)) : std::nullopt;
    if (!bytes)
        throw UsageError("--data takes a type, a colon and the bytes in base64url, such as loadout:AQID");
    return {std::string(text.substr(0, colon)), *bytes};
}

}  // namespace

int ticket_command(const GameDefinition& game, std::span<char*> arguments) {
    Ticket ticket;
    std::string key_file;
    std::string data;
    bool public_key = false;
    std::int64_t valid_s = 300;
    GameCommandLine command_line(
        game, "ticket", "Prints a ticket that admits one player to one server.",
        {"ticket --public-key", "ticket --server-key KEY --account 4711 --name Ada"});
    command_line.flag("--public-key", public_key,
                      "Print the key for the server's --ticket-key, and no ticket");
    command_line.text("--key-file", "FILE", key_file,
                      "The matchmaker's secret key, made if missing (default: " +
                          runtime::user_folder_text(runtime::UserFolder::state) + '/' + game.state_folder +
                          "/keys/matchmaker.key)");
    command_line.text("--server-key", "KEY", ticket.server_key, "The key of the server that it is for");
    command_line.text("--account", "TEXT", ticket.account, "Who the player is, at the matchmaker");
    command_line.text("--name", "TEXT", ticket.name, "The player's name (default: the player chooses)");
    command_line.number("--valid", "S", valid_s, 1, 1'000'000'000, "It expires in S seconds");
    command_line.number("--players", "N", ticket.players, 0, int{kMaxLocalPlayers},
                        "So many may share the client; 0 for a spectator");
    command_line.text("--client-key", "KEY", ticket.client_key, "Only the client with this key may use it");
    command_line.text("--data", "TYPE:BASE64URL", data, "The player's data, for the game");
    if (!game.choices.empty()) {
        command_line.each("--choose", "KEY=VALUE", runtime::choices_help(game.choices),
                          [&](const auto& pairs) { ticket.data = runtime::picks_from(game.choices, pairs); });
    }
    if (!command_line.parse(arguments)) return 0;
    if (!public_key && (ticket.server_key.empty() || ticket.account.empty()))
        throw UsageError("a ticket needs --server-key and --account (see " + game.program +
                         " ticket --help)");
    if (!data.empty() && !ticket.data.type.empty()) throw UsageError("give --data or --choose, not both");
    if (!data.empty()) ticket.data = payload_from(data);
    ticket.server_key = std::string(trimmed(ticket.server_key));
    ticket.expires_s = std::time(nullptr) + valid_s;

    const std::string secret =
        netcode::key_text(runtime::load_identity(key_file, runtime::KeyOwner::matchmaker, game.state_folder));
    try {
        fmt::print("{}\n", public_key ? public_ticket_key(secret) : make_ticket(ticket, secret));
    } catch (const std::invalid_argument& error) {
        throw UsageError(error.what());
    }
    return 0;
}

}  // namespace backstep::commands
