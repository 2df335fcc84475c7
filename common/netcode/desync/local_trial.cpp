#include "netcode/desync/local_trial.hpp"

#include <backstep/math.hpp>

#include <algorithm>

#include "netcode/desync/player_names.hpp"
#include "netcode/desync/report_assets.hpp"
#include "netcode/desync/step_failure.hpp"

namespace backstep::netcode {
namespace {

/// The runs of one trial step about this many bytes of state in all.
constexpr std::size_t kTrialBytes = std::size_t{128} << 20;
constexpr std::size_t kMinRuns = 16;

TickInputs scrambled(TickInputs inputs, std::size_t held_bytes, Random& random) {
    for_each_slot(inputs.present, [&](PlayerSlot slot) {
        Input& input = inputs.players[slot];
        for (std::size_t i = 0; i < held_bytes; ++i) input.held[i] = static_cast<std::uint8_t>(random.bits());
        input.pressed = static_cast<std::uint16_t>(random.bits());
    });
    return inputs;
}

Rerun side_of(const DesyncReport& report, Game& game, const GameState& result) {
    if (fingerprint(result) == hash_bytes(report.first_bad_state())) return Rerun::gives_client;
    if (report.server_hash)
        return result.hash() == report.server_hash ? Rerun::gives_server : Rerun::gives_neither;
    std::array states{game.new_state(), game.new_state()};
    states[0]->assign(result);
    std::vector<Effect> effects;
    for (const TickInputs& inputs : report.later_inputs) {
        try_step(game, *states[0], inputs, *states[1], effects);
        states[0].swap(states[1]);
    }
    return fingerprint(*states[0]) == hash_bytes(report.server_state) ? Rerun::gives_server
                                                                      : Rerun::gives_neither;
}

std::vector<FieldDifference> first_differences(const DesyncReport& report, const Game& game,
                                               const GameState& servers) {
    std::vector<FieldDifference> differences;
    const std::unique_ptr<GameState> clients = game.new_state();
    try {
        clients->load(report.first_client_state);
    } catch (const std::runtime_error&) {
        return {};  // the fault may have put a value out of range
    }
    clients->diff(servers, kMaxDifferences, differences);
    name_players(differences, report.roster);
    return differences;
}

}  // namespace

LocalTrial run_local_trial(const DesyncReport& report, Game& game, std::size_t max_runs) {
    LocalTrial trial;
    const GameIdentity ours = game.identity();
    if (ours.name != report.game.name || ours.revision != report.game.revision)
        return {.rerun = Rerun::other_simulation};
    if (report.agreed_state.empty()) return trial;
    const HeldAssets held(report);
    const std::unique_ptr<GameState> agreed = game.new_state();
    try {
        agreed->load(report.agreed_state);
    } catch (const std::runtime_error& error) {
        return {.load_error = held.complete
                                  ? error.what()
                                  : "its level is not in this machine's cache; name it with --scene"};
    }
    trial.agreed_state_changed = report.agreed_hash && *report.agreed_hash != agreed->hash();

    const std::unique_ptr<GameState> first = game.new_state();
    std::vector<Effect> effects;
    try_step(game, *agreed, report.inputs, *first, effects);
    trial.result = fingerprint(*first);
    trial.rerun = side_of(report, game, *first);
    if (trial.rerun == Rerun::gives_server && !report.first_client_state.empty())
        trial.first_differences = first_differences(report, game, *first);

    // A counter shows in an unbroken series of runs; a memory of the last step shows after a different one.
    const std::size_t runs = std::min(std::max(kTrialBytes / report.agreed_state.size(), kMinRuns), max_runs);
    Random random(1);
    std::unique_ptr<GameState> state = game.new_state();
    std::unique_ptr<GameState> elsewhere = game.new_state();
    elsewhere->assign(*agreed);
    for (trial.runs = 1; trial.runs < runs && trial.repeatable; ++trial.runs) {
        if (trial.runs > runs / 2) {
            try_step(game, *elsewhere, scrambled(report.inputs, ours.held_bytes, random), *state, effects);
            elsewhere.swap(state);
        }
        try_step(game, *agreed, report.inputs, *state, effects);
        trial.repeatable = state->hash() == first->hash();
    }
    return trial;
}

}  // namespace backstep::netcode
