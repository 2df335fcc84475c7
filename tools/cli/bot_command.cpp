#include "bot_command.hpp"

#include <limits>
#include <random>

#include "arena/arena.hpp"
#include "runtime/client_session.hpp"
#include "runtime/clock.hpp"
#include "runtime/command_line.hpp"
#include "runtime/stop_signal.hpp"

namespace backstep::cli {

int bot_command(std::span<char*> arguments) {
    runtime::ClientOptions options;
    options.name = "bot";
    std::uint64_t seed = 0;
    runtime::CommandLine command_line("backstep bot",
                                      "Plays on a server as a complete predicting client without a window.",
                                      {"backstep bot 192.168.1.20",
                                       "backstep bot 127.0.0.1:27850 --latency 100 --loss 2 --inject-desync "
                                       "120 --duration 10 --summary bot.json"});
    command_line.text("address", "HOST[:PORT]", options.address, "The server");
    command_line.require("address");
    runtime::add_client_options(command_line, options);
    command_line.number("--seed", "N", seed, 0, std::numeric_limits<std::uint64_t>::max(),
                        "Seeds the bot's whims (default: different each time)");
    if (!command_line.parse(arguments)) return 0;

    const std::unique_ptr<Game> game = arena::make_game();
    const std::unique_ptr<Controller> bot = arena::make_bot(seed != 0 ? seed : std::random_device{}());
    runtime::ClientSession session(options, *game, *bot, nullptr);
    while (session.running() && !runtime::stop_requested()) {
        runtime::sleep_until(runtime::clock_now() + 50 * kMillisecond);
    }
    session.finish();
    return 0;
}

}  // namespace backstep::cli
