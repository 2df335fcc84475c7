#pragma once

#include "runtime/output/recording_file.hpp"
#include "runtime/session/client_journal.hpp"

namespace backstep::runtime {

/// A client's recording of its matches. It takes only ticks that the server has verified, so a desync of its
/// own does not spoil it. It belongs to the simulation thread, and never throws: a failure is logged.
class OwnRecording {
public:
    /// A client whose repairs do not last would otherwise begin a file each second.
    static constexpr Micros kLeastTimeBetweenGaps = 10 * kSecond;

    /// Both must outlive it.
    OwnRecording(const GameDefinition& game, ClientJournal& journal) : game_(game), journal_(journal) {}

    /// Where files go from the next tick on. Empty: it stops.
    void set_folder(std::string folder);
    [[nodiscard]] bool wanted() const { return !folder_.empty(); }

    /// As ClientHost::on_verified. Where ticks are missing, a new file begins.
    void add_tick(Tick tick, const TickInputs* inputs, const GameState& state, const netcode::Roster& names);
    void add_desync(const netcode::Desync& desync, PlayerSlot slot, const std::string& name);
    void add_result(Tick tick, const std::string& result);
    /// Completes the file. The next tick begins another.
    void end();

private:
    void begin(Tick tick, const GameState& state);
    void add_arrivals(Tick tick, const TickInputs& inputs, const netcode::Roster& names);

    const GameDefinition& game_;
    ClientJournal& journal_;
    std::string folder_;
    std::shared_ptr<RecordingFile> file_;
    Micros next_gap_ = 0;
    bool in_gap_ = false;

    Tick first_tick_ = 0;
    Tick tick_ = 0;
    std::unique_ptr<GameState> state_;  ///< Of `tick_`.
    std::map<PlayerSlot, std::string> players_;
};

}  // namespace backstep::runtime
