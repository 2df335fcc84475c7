#include "runtime/session/own_recording.hpp"

#include "netcode/protocol/text.hpp"
#include "runtime/platform/clock.hpp"

namespace backstep::runtime {

using Kind = RecordedEvent::Kind;

void OwnRecording::set_folder(std::string folder) {
    if (folder != folder_) end();
    folder_ = std::move(folder);
}

void OwnRecording::begin(Tick tick, const GameState& state) {
    if (in_gap_ && clock_now() < next_gap_) return;
    if (std::exchange(in_gap_, false)) next_gap_ = clock_now() + kLeastTimeBetweenGaps;
    try {
        make_private_folders(folder_);
        RecordingInfo info = journal_.match();
        info.start_time_s = std::time(nullptr);
        file_ = std::make_shared<RecordingFile>(
            folder_ + '/', info, game_.make_viewer ? game_.make_viewer() : nullptr, state, tick);
    } catch (const std::exception& error) {
        folder_.clear();
        return journal_.warn(std::string("the match is not recorded: ") + error.what());
    }
    journal_.note("recording to " + file_->path());
    first_tick_ = tick_ = tick;
    state_ = game_.make_game({})->new_state();
}

void OwnRecording::add_tick(Tick tick, const TickInputs* inputs, const GameState& state,
                            const netcode::Roster& names) {
    if (!wanted()) return;
    if (file_ && (inputs == nullptr || tick != tick_ + 1)) {
        end();
        in_gap_ = true;
    }
    if (!file_) return begin(tick, state);
    add_arrivals(tick, *inputs, names);
    file_->add_tick(*inputs, state, state.hash());
    state_->assign(state);
    tick_ = tick;
}

void OwnRecording::add_arrivals(Tick tick, const TickInputs& inputs, const netcode::Roster& names) {
    if (inputs.paused) return;
    std::erase_if(players_, [&](const auto& player) {
        if (!inputs.has(player.first)) file_->add_event({tick - 1, Kind::left, player.first, player.second});
        return !inputs.has(player.first);
    });
    for_each_slot(inputs.present, [&](PlayerSlot slot) {
        if (players_.contains(slot)) return;
        const auto event = std::ranges::find(inputs.events, slot, &PlayerEvent::slot);
        const std::string& name = players_[slot] = event != inputs.events.end() ? event->name : names[slot];
        file_->add_event({tick, Kind::entered, slot, name});
    });
}

void OwnRecording::add_desync(const netcode::Desync& desync, PlayerSlot slot, const std::string& name) {
    if (!file_ || desync.tick < first_tick_) return;
    file_->add_event({desync.tick, Kind::desynced, slot, netcode::clean_name(name)});
    if (const FieldName what = netcode::clean_field_name(desync.first_field()); !what.field.empty())
        file_->add_event({desync.tick, Kind::differed, slot, netcode::clean_name(name), what});
}

void OwnRecording::add_result(Tick tick, const std::string& result) {
    if (file_) file_->add_event({tick, Kind::ended, kNoSlot, result});
}

void OwnRecording::end() {
    in_gap_ = false;
    if (!file_) return;
    // One without a tick is removed.
    if (tick_ > first_tick_) {
        file_->finish(*state_);
        journal_.complete(std::move(file_));
    }
    file_.reset();
    state_.reset();
    players_.clear();
}

}  // namespace backstep::runtime
