// Continues a match in a process that has seen none of it: reads the files `asset0`, `asset1` and so on,
// `snapshot` and `inputs`, and prints the hash of each tick.
#include <backstep/asset.hpp>

#include <cstdio>
#include <fstream>

#include "arena/arena.hpp"
#include "base/hash.hpp"
#include "support/temp_dir.hpp"

int main() {
    using namespace backstep;
    const auto read = [](const std::string& name) {
        const std::string text = testing::read_file(name);
        const auto bytes = std::as_bytes(std::span(text));
        return std::vector(bytes.begin(), bytes.end());
    };
    std::vector<AssetRef> assets;
    while (std::filesystem::exists("asset" + std::to_string(assets.size())))
        assets.push_back(Asset::from_bytes(read("asset" + std::to_string(assets.size()))));
    const std::unique_ptr<Game> game = arena::make_game();
    const std::unique_ptr<GameState> state = game->new_state();
    state->load(read("snapshot"));

    std::ifstream inputs_file("inputs", std::ios::binary);
    std::vector<Effect> effects;
    for (TickInputs inputs; inputs_file.read(reinterpret_cast<char*>(&inputs), sizeof inputs);) {
        game->step(*state, inputs, effects);
        std::puts(hash_text(state->hash()).c_str());
    }
}
