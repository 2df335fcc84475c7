// The `backstep` command: what every game gets, and three commands for Arena's scenes.
#include "arena/arena.hpp"
#include "scene_commands.hpp"

int main(int argc, char** argv) {
    using namespace backstep;
    return commands_main(
        arena::definition(), argc, argv,
        {{"bench", "Time the step and the rollback of a scene", cli::bench_command},
         {"check", "Validate a scene, and warn of bodies inside each other", cli::check_command},
         {"run", "Step a scene as fast as possible, with a trace or a hash log", cli::run_command}});
}
