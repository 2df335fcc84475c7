#include "netcode/client/incoming_snapshot.hpp"

#include "base/error.hpp"

namespace backstep::netcode {
namespace {

std::unique_ptr<GameState> copy_of(const Game& game, const GameState* state) {
    if (state == nullptr) return nullptr;
    std::unique_ptr<GameState> copy = game.new_state();
    copy->assign(*state);
    return copy;
}

}  // namespace

void IncomingSnapshot::pin_evidence(const Game& game, const Timeline& timeline, const InputLog& inputs) {
    if (!begin().first_bad_tick || ours_) return;
    const Tick bad_tick = *begin().first_bad_tick;
    if (const Timeline::Confirmation* bad = timeline.confirmation(bad_tick))
        bad_tick_confirmed_at_ = bad->time;
    ours_ = copy_of(game, timeline.confirmed_state(begin().tick));
    if (const TickInputs* known = inputs.true_inputs(bad_tick);
        known != nullptr && begin().tick == bad_tick) {
        agreed_ = copy_of(game, timeline.confirmed_state(bad_tick - 1));
        inputs_ = *known;
    }
}

std::unique_ptr<GameState> IncomingSnapshot::load(const Game& game) {
    raw_ = receiver_.raw();
    std::unique_ptr<GameState> state = game.new_state();
    state->load(raw_);
    if (state->hash() != begin().hash) throw DecodeError("its hash is not the announced one");
    return state;
}

DesyncReport IncomingSnapshot::report(Micros now, const Game& game, const GameState& servers) {
    DesyncReport report{.game = game.identity(), .inputs = inputs_, .server_state = std::move(raw_)};
    report.desync = {.tick = begin().first_bad_tick.value_or(0),
                     .compared_tick = begin().tick,
                     .repair_time = now - bad_tick_confirmed_at_.value_or(now),
                     .snapshot_bytes = begin().compressed_bytes};
    if (ours_) {
        ours_->diff(servers, kMaxDifferences, report.desync.differences);
        ours_->save(report.client_state);
    }
    if (agreed_) agreed_->save(report.agreed_state);
    return report;
}

}  // namespace backstep::netcode
