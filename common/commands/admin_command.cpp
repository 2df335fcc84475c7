#include <backstep/error.hpp>

#include <fmt/format.h>

#include <filesystem>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "runtime/admin/admin_codec.hpp"
#include "runtime/admin/admin_json.hpp"
#include "runtime/admin/socket_folder.hpp"

namespace backstep::commands {
namespace {

using runtime::AdminReply;
using runtime::AdminRequest;
using Action = AdminRequest::Action;

constexpr const char* kDescription =
    R"(Lists and manages the players of a server that you run on this machine.

Actions:
  players                 Who is there
  kick NAME               End a player's connection
  ban NAME|KEY|ADDRESS    Keep it out from now on; a NAME bans both its key and its address
  unban NAME|KEY|ADDRESS
  bans                    Who is banned
  mute NAME, unmute NAME  Refuse a player's chat, or take it again
  say TEXT                Send a line of chat to everyone
  pause, resume           Stop the simulation, or go on; resume also ends the wait for players
  scene NAME|FILE         End the match, and play this scene next
)";

/// What must follow the action; or null.
const char* argument_of(Action action) {
    switch (action) {
        case Action::kick:
        case Action::mute:
        case Action::unmute: return "a player's name";
        case Action::ban:
        case Action::unban: return "a player's name, a key or an address";
        case Action::say: return "a text";
        case Action::scene: return "a scene's name or a file";
        default: return nullptr;
    }
}

AdminRequest request_of(const GameDefinition& game, const std::string& action, const std::string& argument,
                        const std::string& reason) {
    const auto* found = std::ranges::find(runtime::kAdminActions, action);
    if (found == runtime::kAdminActions.end()) {
        throw UsageError(fmt::format("there is no action '{}'; there are {}", action,
                                     fmt::join(runtime::kAdminActions, ", ")));
    }
    AdminRequest request{static_cast<Action>(found - runtime::kAdminActions.begin()), argument, reason};
    const char* wanted = argument_of(request.action);
    if (wanted != nullptr && request.argument.empty())
        throw UsageError(fmt::format("{} needs {}", action, wanted));
    if (wanted == nullptr && !argument.empty())
        throw UsageError(fmt::format("{} takes no argument, but got '{}'", action, request.argument));
    if (!reason.empty() && request.action != Action::kick && request.action != Action::ban)
        throw UsageError("--reason is for kick and ban");
    // The server runs in another folder.
    if (std::error_code absent; request.action == Action::scene &&
                                std::ranges::count(game.scenes, request.argument) == 0 &&
                                std::filesystem::is_regular_file(request.argument, absent))
        request.argument = std::filesystem::absolute(request.argument).string();
    return request;
}

// Names come last, since nobody knows how wide a terminal draws them.

void print_players(const std::vector<runtime::AdminPlayer>& players) {
    static constexpr std::string_view kRow = "{:>9}  {:>7}  {:<5}  {:<{}}  {:<8}  {}\n";
    std::size_t width = 15;
    for (const runtime::AdminPlayer& player : players) width = std::max(width, player.address.size());
    fmt::print(kRow, "SLOT", "PING", "CHAT", "ADDRESS", width, "KEY", "NAME");
    for (const runtime::AdminPlayer& player : players) {
        fmt::print(kRow, player.slot == kNoSlot ? "spectator" : std::to_string(player.slot),
                   player.bot ? "" : fmt::format("{} ms", player.rtt_ms), player.muted ? "muted" : "",
                   player.bot ? "server's bot" : player.address, width, player.key.substr(0, 8), player.name);
    }
}

void print_bans(const std::vector<runtime::Ban>& bans) {
    for (const runtime::Ban& ban : bans) {
        const std::string line = fmt::format("{:<64}  {}{}{}", ban.target, ban.name,
                                             ban.name.empty() || ban.reason.empty() ? "" : ": ", ban.reason);
        fmt::print("{}\n", trimmed(line));
    }
}

}  // namespace

int admin_command(const GameDefinition& game, std::span<char*> arguments) {
    std::string action;
    std::string argument;
    std::string reason;
    std::string socket;
    int port = 0;
    bool json = false;
    GameCommandLine command_line(game, "admin", kDescription,
                                 {"admin players", "admin ban ada --reason 'blocks the goal'",
                                  "admin say 'One more match' --port 4000"});
    command_line.text("action", "ACTION", action, "One of those above");
    command_line.require("action");
    command_line.text("argument", "TEXT", argument, "What the action takes, in quotes if it has spaces");
    command_line.text("--reason", "TEXT", reason, "What a kicked or banned player is told");
    command_line.number("--port", "N", port, 1, 65535, "The server's UDP port, if several are running");
    command_line.text("--socket", "FILE", socket, "The server's --admin-socket, if it was given one");
    command_line.flag("--json", json, "Print the reply as JSON");
    if (!command_line.parse(arguments)) return 0;
    if (port != 0 && !socket.empty()) throw UsageError("give --port or --socket, not both");
    const AdminRequest request = request_of(game, action, argument, reason);

    AdminReply reply;
    try {
        if (socket.empty())
            socket =
                runtime::find_admin_socket(game.state_folder, port != 0 ? std::optional(port) : std::nullopt);
        reply = runtime::ask_server(socket, request);
    } catch (const std::runtime_error& error) {
        reply.text = error.what();
    }
    if (json) fmt::print("{}", runtime::to_json(reply));
    if (!reply.done) throw std::runtime_error(reply.text);
    if (json) return 0;
    if (!reply.players.empty()) print_players(reply.players);
    print_bans(reply.bans);
    fmt::print("{}\n", reply.text);
    return 0;
}

}  // namespace backstep::commands
