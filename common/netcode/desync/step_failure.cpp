#include "netcode/desync/step_failure.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "netcode/desync/tick_news.hpp"

namespace backstep::netcode {
namespace {

constexpr std::size_t kMaxProblemBytes = 300;

std::string hex(std::uint64_t value, std::size_t digits) {
    return hash_text(value).substr(16 - digits);
}

}  // namespace

StepFailure::StepFailure(Tick at, std::string its_problem, const GameState& before,
                         const TickInputs& its_inputs)
    : tick(at), problem(std::move(its_problem)), inputs(its_inputs), hash_before(before.hash()) {
    before.save(state_before);
    before.list_assets(assets);
}

std::string StepFailure::text(std::size_t held_bytes) const {
    std::string line =
        (predicted ? "predicted tick " : "tick ") + std::to_string(tick) + ": " + problem + "; inputs:";
    for_each_slot(inputs.present, [&](PlayerSlot slot) {
        line += " [player " + std::to_string(slot) + " holds ";
        for (std::size_t i = 0; i < held_bytes; ++i) line += hex(inputs.players[slot].held[i], 2);
        line += ", presses " + hex(inputs.players[slot].pressed, 4) + ']';
    });
    if (inputs.present.empty()) line += " none";
    for (const std::string& news : describe_news(inputs, {}, {})) line += "; " + news;
    return line;
}

std::string try_step(Game& game, const GameState& before, const TickInputs& inputs, GameState& state,
                     std::vector<Effect>& effects, Culling* culling) {
    std::string what;
    state.assign(before);
    effects.clear();
    try {
        if (inputs.paused) return {};
        if (culling == nullptr || culling->regions.empty()) {
            game.step(state, inputs, effects);
        } else {
            // What throws half way may have left something out too.
            culling->left_out = true;
            culling->left_out = !game.predict(state, inputs, effects, culling->regions);
        }
        return {};
    } catch (const std::exception& error) {
        what = clean_text(error.what(), kMaxProblemBytes);
    } catch (...) {
        what = "something that is no std::exception";
    }
    state.assign(before);
    effects.clear();
    return "the step threw: " + what;
}

std::string find_invalid_state(const GameState& state, const GameState* before) {
    const std::string found = state.find_invalid(before);
    return found.empty()
               ? found
               : "after the step, " + clean_text(found, kMaxProblemBytes) + ", which no snapshot can carry";
}

}  // namespace backstep::netcode
