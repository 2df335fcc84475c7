// A server whose simulation hangs for as long as the file that STALL_WHILE names exists.
#include <filesystem>

#include "arena/arena.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/program/log.hpp"

int main(int argc, char** argv) {
    using namespace backstep;
    GameDefinition game = arena::definition();
    game.server.before_tick = [file = std::string(std::getenv("STALL_WHILE"))](const GameState&,
                                                                               MatchControl&) {
        if (std::filesystem::exists(file)) runtime::log_info("stalling");
        while (std::filesystem::exists(file)) runtime::sleep_until(runtime::clock_now() + 10 * kMillisecond);
    };
    return server_main(game, argc, argv);
}
