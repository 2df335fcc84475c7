#include "commands/isolation/experiments.hpp"

#include "commands/isolation/step_process.hpp"
#include "netcode/desync/step_failure.hpp"
#include "runtime/program/program.hpp"

namespace backstep::commands {
namespace {

constexpr int kPlainProcesses = 3;
/// A race or an order of addresses need not show in each run.
constexpr int kRunsInEach = 8;
constexpr int kMaxSeatsTried = 4;
constexpr Tick kServerTicks = 120;

class Experimenter {
public:
    Experimenter(const GameDefinition& game, const netcode::DesyncReport& report)
        : game_(game), report_(report) {}

    /// `prepare` gets the process, its rules and the agreed state.
    void run(const std::string& setting,
             const std::function<void(StepProcess&, Game&, const GameState&)>& prepare,
             bool other_maths = false) {
        try {
            const std::shared_ptr<StepProcess> process = StepProcess::start(game_, ++seed_);
            const std::unique_ptr<Game> rules = process->make_game({}, other_maths);
            const std::unique_ptr<GameState> agreed = rules->new_state();
            const std::unique_ptr<GameState> state = rules->new_state();
            agreed->load(report_.agreed_state);
            if (prepare) prepare(*process, *rules, *agreed);
            std::vector<Effect> effects;
            for (int run = 0; run < kRunsInEach; ++run) {
                netcode::try_step(*rules, *agreed, report_.inputs, *state, effects);
                experiments.push_back({setting, netcode::fingerprint(*state), process->maths_function()});
            }
        } catch (const std::runtime_error&) {
            return;  // the state does not load, or the game cannot be prepared so: no evidence either way
        }
    }

    std::vector<netcode::Experiment> experiments;

private:
    const GameDefinition& game_;
    const netcode::DesyncReport& report_;
    std::uint64_t seed_ = 0;
};

void play_a_match(const GameDefinition& game, StepProcess& process, Game& rules, Tick ticks) {
    const std::unique_ptr<GameState> state =
        process.load_match({.scene = game.scenes.empty() ? "" : game.scenes.front(), .seed = 7});
    std::vector<std::unique_ptr<Controller>> bots(
        static_cast<std::size_t>(std::min<int>(rules.identity().seats, 2)));
    for (std::size_t slot = 0; slot < bots.size(); ++slot) bots[slot] = process.make_bot(slot);
    runtime::OfflinePlayers players({}, std::move(bots));
    std::vector<Effect> effects;
    for (Tick tick = 0; tick < ticks; ++tick) rules.step(*state, players.next_inputs(*state), effects);
}

}  // namespace

std::vector<netcode::Experiment> run_experiments(const GameDefinition& game,
                                                 const netcode::DesyncReport& report) {
    const GameIdentity ours = game.make_game({})->identity();
    if (ours.name != report.game.name || ours.revision != report.game.revision || report.agreed_state.empty())
        return {};
    Experimenter lab(game, report);
    for (int process = 0; process < kPlainProcesses; ++process)
        lab.run("with another heap, stack and clock", {});
    lab.run(
        "that has first run `start`, as only a server does,",
        [&](StepProcess& process, Game& rules, const GameState&) { play_a_match(game, process, rules, 0); });
    int seats = 0;
    for_each_slot(report.inputs.present, [&](PlayerSlot slot) {
        if (++seats > kMaxSeatsTried || slot >= ours.seats) return;
        lab.run("whose bot has first played slot " + std::to_string(slot),
                [&](StepProcess& process, Game&, const GameState& agreed) {
                    process.make_bot(1)->next_input(agreed, slot);
                });
    });
    lab.run("that has first played a match from its start, as only a server does,",
            [&](StepProcess& process, Game& rules, const GameState&) {
                play_a_match(game, process, rules, kServerTicks);
            });
    lab.run("with another C library", {}, true);
    return std::move(lab.experiments);
}

}  // namespace backstep::commands
