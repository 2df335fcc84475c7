#pragma once

#include "base/spsc_queue.hpp"
#include "runtime/output/asset_cache.hpp"
#include "runtime/output/hash_log.hpp"
#include "runtime/output/recording_file.hpp"
#include "runtime/output/report_folder.hpp"
#include "runtime/output/summaries.hpp"
#include "runtime/platform/worker.hpp"
#include "runtime/program/duration_histogram.hpp"
#include "runtime/session/client_session.hpp"

namespace backstep::runtime {

/// All that a client writes: log lines, the hash log, desync reports, cached assets and the summary. The
/// simulation thread tells it what happened, and a worker thread does the writing.
class ClientJournal {
public:
    /// Checks the files' paths. Throws UsageError.
    ClientJournal(const ClientOptions& options, const GameDefinition& game);

    void joined(const Joined& match, Micros join_time);
    void confirmed(Tick tick, std::uint64_t hash) {
        ++confirmed_ticks_;
        hash_log_.add(tick, hash);
    }
    void worked(Micros time) { tick_times_.add(time); }
    void injected(const netcode::Injection& injection);
    /// With `other_rounding` the lab made this client compute that tick as another build would.
    void repaired(netcode::DesyncReport report, bool other_rounding);
    void step_failed(netcode::StepFailure failure);
    void diverging();
    void chat(std::string from, std::string text);
    void downloaded(const netcode::AssetEntry& entry, netcode::Bytes compressed);
    [[nodiscard]] const AssetCache& cache() const { return cache_; }
    void note(std::string line);
    void warn(std::string line);
    /// Writes the rest of one that is finished.
    void complete(std::shared_ptr<RecordingFile> recording);
    /// As of the last join.
    [[nodiscard]] const RecordingInfo& match() const { return match_; }
    /// Takes the oldest news of a report that the worker has written.
    [[nodiscard]] bool poll(Reported& report) { return written_.pop(report); }

    /// Once the simulation thread has ended. Throws if a file is incomplete.
    void finish(const netcode::TickSample& last, const netcode::ClientStats& stats);

private:
    void record(const netcode::DesyncReport& report);

    const std::string program_;
    const std::string build_;
    const std::uint64_t run_;
    RecordingInfo match_;
    std::string server_build_;
    OutputFile summary_file_;
    HashLog hash_log_;
    Tick confirmed_ticks_ = 0;
    DurationHistogram tick_times_;
    ReportFolder reports_;
    AssetCache cache_;
    bool cache_failed_ = false;
    SpscQueue<Reported> written_{ReportFolder::kMaxReports};
    ClientSummary summary_;  ///< The worker's, until it has finished.
    std::uint64_t desyncs_ = 0;
    Worker worker_;
};

}  // namespace backstep::runtime
