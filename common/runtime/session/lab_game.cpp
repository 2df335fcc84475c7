#include "runtime/session/lab_game.hpp"

#include <backstep/scene_view.hpp>

#include <limits>

#include "netcode/protocol/telemetry.hpp"

namespace backstep::runtime {
namespace {

Vec3 with_a_bit_flipped(Vec3 velocity) {
    float& largest = *std::ranges::max(std::array{&velocity.x, &velocity.y, &velocity.z}, {},
                                       [](const float* part) { return std::abs(*part); });
    largest = std::bit_cast<float>(std::bit_cast<std::uint32_t>(largest) ^ 1U);
    return velocity;
}

}  // namespace

LabGame::LabGame(const GameDefinition& game, const GameOptions& options)
    : rules_(game.make_game(options)),
      tick_of_(game.tick_of),
      perturb_(game.body_tools.perturb),
      change_velocity_(game.body_tools.change_velocity) {}

void LabGame::step(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects) {
    rules_->step(state, inputs, effects);
    after_step(state);
}

bool LabGame::predict(GameState& state, const TickInputs& inputs, std::vector<Effect>& effects,
                      std::span<const Region> regions) {
    const bool exact = rules_->predict(state, inputs, effects, regions);
    after_step(state);
    return exact;
}

void LabGame::after_step(GameState& state) {
    if (!tick_of_) return;
    const Tick tick = tick_of_(state);
    if (watching_ && tick <= newest_tick_) note_resimulated();
    for (const FaultyTick& faulty : faulty_ticks_) {
        if (faulty.tick == tick) strike(faulty, state);
    }
    if (tick <= newest_tick_) return;
    newest_tick_ = tick;
    Fault fault = armed_;
    if (fault == Fault::none || !perturb_) return;
    if (const std::optional<FaultyTick> faulty = strike_anew(tick, fault, state)) {
        faulty_ticks_[faults_++ % kFaultyTicks] = *faulty;
        armed_.compare_exchange_strong(fault, Fault::none);
    }
}

void LabGame::aim(std::span<const std::uint32_t> bodies) {
    if (!change_velocity_) return;
    victims_.back().assign(bodies.begin(), bodies.end());
    victims_.publish();
}

const std::vector<std::uint32_t>& LabGame::victims() {
    victims_.refresh();
    return victims_.front();
}

std::optional<FieldName> LabGame::flip_a_bit(GameState& state) {
    const StandardFloatMode float_mode;
    const std::unique_ptr<GameState> before = new_state();
    before->assign(state);
    // One that moves comes first, since waking a body changes more than the bit.
    for (const bool at_rest_too : {false, true}) {
        const auto flip = [=](Vec3 velocity) {
            return velocity != Vec3(0) || at_rest_too ? with_a_bit_flipped(velocity) : velocity;
        };
        for (const std::uint32_t body : victims()) {
            if (!change_velocity_(state, body, flip)) continue;
            std::vector<FieldDifference> differences;
            state.diff(*before, netcode::kMaxDifferences, differences);
            const auto found = std::ranges::find_if(differences, [](const FieldDifference& difference) {
                return difference.name.field.starts_with("velocity");
            });
            return found != differences.end() ? found->name
                                              : FieldName{"body " + std::to_string(body), "velocity"};
        }
    }
    return state.inject_desync();
}

Fault LabGame::fault_at(Tick tick) const {
    const auto* found = std::ranges::find(faulty_ticks_, tick, &FaultyTick::tick);
    return found != faulty_ticks_.end() ? found->fault : Fault::none;
}

void LabGame::start_timeline() {
    armed_ = Fault::none;
    faulty_ticks_.fill({});
    resimulated_at_.clear();
    newest_tick_ = 0;
}

std::optional<LabGame::FaultyTick> LabGame::strike_anew(Tick tick, Fault fault, GameState& state) {
    const std::vector<std::uint32_t>& bodies = victims();
    if (bodies.empty() && strike({tick, fault}, state)) return FaultyTick{tick, fault};
    for (const std::uint32_t body : bodies) {
        if (strike({tick, fault, body}, state)) return FaultyTick{tick, fault, body};
    }
    return std::nullopt;
}

bool LabGame::strike(const FaultyTick& faulty, GameState& state) {
    const StandardFloatMode float_mode;
    // The first is as much as fast-math gets wrong when it divides by multiplying.
    const float factor = faulty.fault == Fault::arithmetic
                             ? 1 + std::numeric_limits<float>::epsilon()
                             : 0.95F - 0.002F * static_cast<float>(++gusts_ % 100);
    if (!faulty.body) return perturb_(state, factor);
    return change_velocity_(state, *faulty.body, [=](Vec3 velocity) { return velocity * factor; });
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
