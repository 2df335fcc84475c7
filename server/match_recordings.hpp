#pragma once

#include "options.hpp"
#include "runtime/output/recording_file.hpp"

namespace backstep::server {

/// `--record`: a file for each match. Without that option, nothing here does anything.
class MatchRecordings {
public:
    using File = std::unique_ptr<runtime::RecordingFile>;

    /// Begins the first match's, and throws if it cannot. In a fleet it waits for `begin`. `game` and
    /// `options` must outlive it.
    MatchRecordings(const GameDefinition& game, const Options& options, const std::string& scene,
                    const GameState& initial);

    [[nodiscard]] bool wanted() const { return begun_ && !options_.record_path.empty(); }
    void begin() { begun_ = true; }

    // On any thread.

    /// For a match that starts now.
    [[nodiscard]] RecordingInfo info(const std::string& scene) const;
    /// Makes a later match's file, on the thread that has `initial`. Null, with a warning, if it cannot.
    [[nodiscard]] File open(std::uint32_t match, const std::string& scene, const GameState& initial);

    // On the simulation's thread.

    /// That of the present match; or null.
    [[nodiscard]] runtime::RecordingFile* current() const { return current_.get(); }
    /// Ends the present one at the state `last`, without waiting for the disk, and goes on with `next`.
    void go_on(const GameState& last, File next, const netcode::StepFailure* failure = nullptr);
    /// Ends the present one, and waits until all are written. Throws if any is cut off or missing.
    void close(const GameState& last, const netcode::StepFailure* failure);

private:
    [[nodiscard]] File create(std::uint32_t match, const std::string& scene, const GameState& initial);
    [[nodiscard]] std::string path_for(std::uint32_t match) const;
    void note_failure(const std::string& reason);

    const GameDefinition& game_;
    const Options& options_;
    const RecordingInfo info_;
    File current_;
    std::atomic<bool> begun_;
    bool has_first_ = false;
    bool in_folder_ = false;

    std::mutex mutex_;
    std::string first_failure_;
    std::optional<runtime::Worker> closer_;
};

}  // namespace backstep::server
