#include "runtime/program/program.hpp"

#include <backstep/error.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "netcode/protocol/input_codec.hpp"
#include "netcode/protocol/payloads.hpp"
#include "runtime/output/file_claims.hpp"
#include "runtime/platform/process.hpp"
#include "runtime/platform/standard_error.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/checked_controller.hpp"

namespace backstep::runtime {

int run_program(const std::string& name, const std::function<int()>& body) {
    prepare_standard_streams();
    catch_stop_signals();
    int status = 1;
    try {
        const int result = body();
        if (!flush_standard_output()) throw std::runtime_error("cannot write to standard output");
        status = result;
    } catch (const std::exception& error) {
        static_cast<void>(flush_standard_output());
        write_standard_error(name + ": " + clean_text(error.what()) + '\n');
        alert_if_unseen(name, clean_text(error.what()));
        if (dynamic_cast<const UsageError*>(&error) != nullptr) status = 2;
    }
    drain_standard_error();
    return status;
}

void require_complete(const GameDefinition& game) {
    const auto require = [](bool holds, const char* otherwise) {
        if (!holds) throw std::logic_error(std::string("the GameDefinition needs ") + otherwise);
    };
    require(!game.program.empty(), "a program name");
    require(game.make_game && game.load_match && game.make_bot, "make_game, load_match and make_bot");
    require(!game.state_folder.empty() && game.state_folder.find_first_of("/\\") == std::string::npos &&
                !game.state_folder.starts_with('.'),
            "a plain name for its state folder");
    require(game.default_port != 0, "a default port");
    require(!game.password_variable.empty() && game.password_variable.find('=') == std::string::npos,
            "a name for its password variable");
    const GameIdentity identity = game.make_game({})->identity();
    require(!identity.name.empty() && identity.name.size() <= kMaxGameNameBytes &&
                clean_text(identity.name, kMaxGameNameBytes) == identity.name,
            "a game whose name is 1 to 32 bytes of plain text");
    require(identity.held_bytes <= kMaxHeldBytes, "a game with at most 14 held bytes");
    require(identity.seats >= 1 && identity.seats <= kMaxPlayers, "a game with 1 to 256 seats");
    for (const JoinChoice& choice : game.choices) {
        require(!choice.name.empty() && !choice.options.empty() && choice.options.size() <= 256,
                "a name and 1 to 256 options for each choice");
    }
}

int seats_of(const GameDefinition& game) {
    return game.make_game({})->identity().seats;
}

std::function<std::unique_ptr<Controller>(std::uint64_t seed)> bot_maker(const GameDefinition& game) {
    return [&game, held_bytes = game.make_game({})->identity().held_bytes](std::uint64_t seed) {
        return std::make_unique<CheckedController>(game.make_bot(seed), held_bytes);
    };
}

std::vector<std::unique_ptr<Controller>> make_bots(const GameDefinition& game, int count,
                                                   std::uint64_t seed) {
    const auto make_bot = bot_maker(game);
    std::vector<std::unique_ptr<Controller>> bots(static_cast<std::size_t>(count));
    for (std::size_t slot = 0; slot < bots.size(); ++slot) bots[slot] = make_bot(hash_chain(seed, slot));
    return bots;
}

TickInputs OfflinePlayers::next_inputs(const GameState& state) {
    TickInputs inputs;
    const bool first = !std::exchange(have_joined_, true);
    std::vector<Payload> commands;
    for (std::size_t place = 0; place < bots_.size(); ++place) {
        const auto slot = static_cast<PlayerSlot>(place);
        if (first) inputs.events.push_back({.slot = slot, .name = "bot " + std::to_string(slot + 1)});
        inputs.set(slot, bots_[slot]->next_input(state, slot));
        commands.clear();
        bots_[slot]->add_commands(state, slot, commands);
        for (Payload& payload : commands) {
            netcode::require_fits(payload, kMaxCommandBytes, "a command");
            GameCommand command{slot, 0, std::move(payload)};
            if (inputs.commands.size() < netcode::InputCodec::kMaxCommandsInTick &&
                (!check_ || check_(state, command).empty()))
                inputs.commands.push_back(std::move(command));
        }
    }
    return inputs;
}

void protect_scene(const GameDefinition& game, const std::string& option, const std::string& scene) {
    if (std::ranges::find(game.scenes, scene) == game.scenes.end()) protect_input(option, scene);
}

std::string scene_help(const GameDefinition& game) {
    std::string help = "One of ";
    for (const std::string& name : game.scenes) help += name + ", ";
    return help + "or a file";
}

}  // namespace backstep::runtime
