#include "netcode/client/incoming_snapshot.hpp"

#include <backstep/error.hpp>

#include "netcode/desync/report_assets.hpp"

namespace backstep::netcode {
namespace {

std::unique_ptr<GameState> copy_of(const Game& game, const GameState* state) {
    if (state == nullptr) return nullptr;
    std::unique_ptr<GameState> copy = game.new_state();
    copy->assign(*state);
    return copy;
}

}  // namespace

void IncomingSnapshot::pin_evidence(Game& game, const Timeline& timeline, const InputLog& inputs) {
    if (!begin().first_bad_tick) return;
    const Tick bad_tick = *begin().first_bad_tick;
    if (const Timeline::Confirmation* bad = timeline.confirmation(bad_tick)) {
        bad_tick_confirmed_at_ = bad->time;
        evidence_.stepped_hash = bad->stepped_hash;
        evidence_.confirmed_hash = bad->hash;
    }
    if (!ours_) ours_ = copy_of(game, timeline.confirmed_state(begin().tick));
    if (!agreed_) pin_agreed(game, timeline, inputs, bad_tick);
    if (!agreed_) return;

    std::vector<TickInputs>& later = evidence_.later_inputs;
    while (later.size() < kMaxLaterInputs && bad_tick + std::ssize(later) < begin().tick) {
        const TickInputs* known = inputs.true_inputs(bad_tick + std::ssize(later) + 1);
        if (known == nullptr) break;
        later.push_back(*known);
    }
    if (trial_steps_ < kTrialSteps) take_trial_step(game);
}

void IncomingSnapshot::pin_agreed(const Game& game, const Timeline& timeline, const InputLog& inputs,
                                  Tick bad_tick) {
    const TickInputs* known = inputs.true_inputs(bad_tick);
    const Timeline::Confirmation* agreement = timeline.confirmation(bad_tick - 1);
    if (known == nullptr || agreement == nullptr) return;
    agreed_ = copy_of(game, timeline.confirmed_state(bad_tick - 1));
    if (!agreed_) return;
    evidence_.inputs = *known;
    evidence_.agreed_hash = agreement->hash;
    if (begin().tick != bad_tick) first_bad_ = copy_of(game, timeline.confirmed_state(bad_tick));
    if (const TickInputs* earlier = inputs.true_inputs(bad_tick - 1)) {
        earlier_ = copy_of(game, timeline.confirmed_state(bad_tick - 2));
        earlier_inputs_ = *earlier;
    }
}

void IncomingSnapshot::take_trial_step(Game& game) {
    const int step = trial_steps_++;
    if (!trial_) trial_ = game.new_state();
    std::vector<Effect> effects;
    if (step == 1) {
        try_step(game, *copy_of(game, trial_.get()), evidence_.inputs, *trial_, effects);
    } else if (step == 3) {
        if (earlier_) try_step(game, *earlier_, earlier_inputs_, *trial_, effects);
    } else {
        try_step(game, *agreed_, evidence_.inputs, *trial_, effects);
        evidence_.client_reruns.push_back(fingerprint(*trial_));
        std::vector<FieldDifference>& first = evidence_.desync.first_differences;
        if (first_bad_ && first.empty() && trial_->hash() == begin().bad_tick_hash)
            first_bad_->diff(*trial_, kMaxDifferences, first);
    }
}

std::unique_ptr<GameState> IncomingSnapshot::load(const Game& game) {
    raw_ = receiver_.raw();
    if (comparison_) raw_ = comparison_->base()->apply(raw_);
    std::unique_ptr<GameState> state = game.new_state();
    state->load(raw_);
    if (state->hash() != begin().hash) throw DecodeError("its hash is not the announced one");
    return state;
}

DesyncReport IncomingSnapshot::report(Micros now, Game& game, const GameState& servers) {
    while (agreed_ && trial_steps_ < kTrialSteps) take_trial_step(game);
    DesyncReport report = std::move(evidence_);
    report.game = game.identity();
    report.server_state = std::move(raw_);
    report.server_hash = begin().bad_tick_hash;
    report.server_agreed = begin().agreed_fingerprint;
    report.desync.tick = begin().first_bad_tick.value_or(0);
    report.desync.compared_tick = begin().tick;
    report.desync.repair_time = now - bad_tick_confirmed_at_.value_or(now);
    report.desync.snapshot_bytes = begin().compressed_bytes + (comparison_ ? comparison_->bytes() : 0);
    if (ours_) {
        ours_->diff(servers, kMaxDifferences, report.desync.differences);
        ours_->save(report.client_state);
    }
    if (agreed_) agreed_->save(report.agreed_state);
    if (first_bad_) first_bad_->save(report.first_client_state);
    report.assets = report_assets({agreed_.get(), first_bad_.get(), ours_.get(), &servers});
    return report;
}

}  // namespace backstep::netcode
