#include "runtime/session/lab_game.hpp"

#include <backstep/scene_view.hpp>

#include <limits>

namespace backstep::runtime {

LabGame::LabGame(const GameDefinition& game, const GameOptions& options)
    : rules_(game.make_game(options)), tick_of_(game.tick_of), perturb_(game.body_tools.perturb) {}

void LabGame::step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) {
    rules_->step(state, inputs, effects);
    if (!tick_of_) return;
    const Tick tick = tick_of_(state);
    if (watching_ && tick <= newest_tick_) note_resimulated();
    for (const FaultyTick& faulty : faulty_ticks_) {
        if (faulty.tick == tick) strike(faulty.fault, state);
    }
    if (tick <= newest_tick_) return;
    newest_tick_ = tick;
    if (Fault fault = armed_; fault != Fault::none && perturb_ && strike(fault, state)) {
        faulty_ticks_[faults_++ % kFaultyTicks] = {tick, fault};
        armed_.compare_exchange_strong(fault, Fault::none);
    }
}

bool LabGame::has_struck(Tick tick, Fault fault) const {
    return std::ranges::any_of(faulty_ticks_, [&](const FaultyTick& faulty) {
        return faulty.tick == tick && faulty.fault == fault;
    });
}

void LabGame::start_timeline() {
    armed_ = Fault::none;
    faulty_ticks_.fill({});
    resimulated_at_.clear();
    newest_tick_ = 0;
}

bool LabGame::strike(Fault fault, GameState& state) {
    const StandardFloatMode float_mode;
    // The first is as much as fast-math gets wrong when it divides by multiplying.
    return perturb_(state, fault == Fault::arithmetic ? 1 + std::numeric_limits<float>::epsilon()
                                                      : 0.95F - 0.002F * static_cast<float>(++gusts_ % 100));
}

void LabGame::note_resimulated() {
    simulated_.clear();
    rules_->list_simulated(simulated_);
    for (const std::uint32_t id : simulated_) {
        if (id >= SceneView::kMaxBodies) continue;
        if (id >= resimulated_at_.size()) resimulated_at_.resize(id + 1, std::numeric_limits<Tick>::min());
        resimulated_at_[id] = newest_tick_;
    }
}

void LabGame::list_resimulated(Tick ticks, std::vector<bool>& bodies) const {
    bodies.resize(resimulated_at_.size());
    for (std::size_t id = 0; id < bodies.size(); ++id)
        bodies[id] = resimulated_at_[id] >= newest_tick_ - ticks;
}

}  // namespace backstep::runtime
