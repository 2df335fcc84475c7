// Continues a match in a process that has seen none of it: reads the files `snapshot` and `inputs`, and
// prints the hash of each tick.
#include <cstdio>
#include <fstream>
#include <iterator>

#include "arena/arena.hpp"
#include "base/hash.hpp"

int main() {
    using namespace backstep;
    std::ifstream snapshot_file("snapshot", std::ios::binary);
    const std::string snapshot(std::istreambuf_iterator<char>(snapshot_file), {});
    const std::unique_ptr<Game> game = arena::make_game();
    const std::unique_ptr<GameState> state = game->new_state();
    state->load(std::as_bytes(std::span(snapshot)));

    std::ifstream inputs_file("inputs", std::ios::binary);
    std::vector<Effect> effects;
    for (TickInputs inputs; inputs_file.read(reinterpret_cast<char*>(&inputs), sizeof inputs);) {
        game->step(*state, inputs, effects);
        std::puts(hash_text(state->hash()).c_str());
    }
}
