#include <limits>
#include <random>

#include "base/text.hpp"
#include "commands/commands.hpp"
#include "netcode/protocol/rate_limit.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"
#include "runtime/session/client_options.hpp"

namespace backstep::commands {
namespace {

/// What a bot does beside playing.
struct Errands {
    /// As many as a server takes at once, and then its pace.
    static constexpr netcode::Rate kChatRate{4, 1100 * kMillisecond};

    std::span<const std::string> lines;
    std::string vote;
    netcode::RateLimit chat_limit{kChatRate};

    void run(Client& client) {
        const ClientStatus& status = client.status();
        if (!status.playing) return;
        while (!lines.empty() && chat_limit.take(Client::now()) && client.say(lines.front()))
            lines = lines.subspan(1);
        if (vote.empty()) return;
        const auto scene = std::ranges::find(status.scenes, vote);
        if (scene != status.scenes.end())
            return client.vote(static_cast<std::size_t>(scene - status.scenes.begin()));
        runtime::log_warning("--vote: the server's list has no scene '" +
                             clean_text(std::exchange(vote, {})) + "'");
    }
};

}  // namespace

int bot_command(const GameDefinition& game, std::span<char*> arguments) {
    ClientOptions options{.threads = 1};  // bots come in crowds
    options.name = "bot";
    std::uint64_t seed = 0;
    int players = 1;
    std::vector<std::string> lines;
    std::string vote;
    GameCommandLine command_line(game, "bot",
                                 "Plays on a server as a complete predicting client without a window.",
                                 {"bot 192.168.1.20",
                                  "bot 127.0.0.1:27850 --latency 100 --loss 2 --inject-desync "
                                  "120 --duration 10 --summary bot.json"});
    command_line.text("address", "HOST[:PORT]", options.address, "The server, or its invite");
    command_line.require("address");
    runtime::add_client_options(command_line, game, options);
    command_line.number("--seed", "N", seed, 0, std::numeric_limits<std::uint64_t>::max(),
                        "Seeds the bot's whims (default: different each time)");
    command_line.number("--players", "N", players, 1, int{kMaxLocalPlayers}, "So many share this client");
    command_line.texts("--say", "TEXT", lines, "A line of chat, sent after joining; may be repeated");
    command_line.text("--vote", "SCENE", vote, "Vote for this one of the server's scenes, in each match");
    if (!command_line.parse(arguments)) return 0;

    if (seed == 0) seed = std::random_device{}();
    const std::unique_ptr<Controller> bot = game.make_bot(seed);
    const auto others = runtime::make_bots(game, players - 1, seed);
    for (const std::unique_ptr<Controller>& other : others)
        options.companions.push_back({options.name, options.data, other.get()});
    Client client(game, options, *bot, nullptr);
    Errands errands{lines, vote};
    for (; client.running(); runtime::sleep_until(Client::now() + 50 * kMillisecond)) errands.run(client);
    client.finish();
    return 0;
}

}  // namespace backstep::commands
