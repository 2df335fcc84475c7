#include <fmt/core.h>

#include "app/modes.hpp"
#include "audio/sound.hpp"
#include "base/text.hpp"
#include "device/validation_log.hpp"
#include "input/key_map.hpp"
#include "runtime/platform/audio_library.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"

namespace backstep::client {
namespace {

constexpr std::size_t kDefaultMenuScenes = 4;

/// Throws std::logic_error for what the game's author got wrong.
ClientDefinition completed(const GameDefinition& game, ClientDefinition client) {
    runtime::require_complete(game);
    if (!game.make_viewer)
        throw std::logic_error("the GameDefinition needs make_viewer, or its Rules a World or a `view`");
    if (!client.map_input || !client.camera_target || !client.respond)
        throw std::logic_error("the ClientDefinition needs map_input, camera_target and respond");
    static_cast<void>(KeyMap(client));
    if (client.title.empty()) client.title = game.program;
    if (client.settings_folder.empty()) client.settings_folder = game.program;
    if (client.menu_scenes.empty()) {
        client.menu_scenes = game.scenes;
        client.menu_scenes.resize(std::min(game.scenes.size(), kDefaultMenuScenes));
    }
    return client;
}

int run(const GameDefinition& game, const ClientDefinition& client, std::span<char*> arguments) {
    const std::optional<Options> options = parse_options(game, client, arguments);
    if (!options) return 0;
    ValidationLog validation;
    (options->replay_path.empty() ? play : replay)(*options, options->validate ? &validation : nullptr);
    if (const int count = validation.messages; count > 0) {
        throw std::runtime_error("Vulkan's validation layers reported " + counted(count, "message"));
    }
    if (options->validate) runtime::log_info("Vulkan's validation layers reported nothing");
    return 0;
}

}  // namespace
}  // namespace backstep::client

int backstep::standard_client_main(const GameDefinition& game, const ClientDefinition& client, int argc,
                                   char** argv) {
    runtime::quieten_audio_libraries();
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    return runtime::run_program(game.program + "-client", [&] {
        return client::run(game, client::completed(game, client), arguments);
    });
}
