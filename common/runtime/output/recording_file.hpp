// Recordings on disk.
#pragma once

#include <atomic>

#include "netcode/recording/recorder.hpp"
#include "netcode/recording/recording.hpp"
#include "netcode/server/host.hpp"
#include "runtime/output/output_file.hpp"
#include "runtime/platform/worker.hpp"

namespace backstep::runtime {

/// Records a match for a thread that must not wait for the disk: it adds ticks, and a thread of this object's
/// compresses and writes them. If writing fails, it logs a warning and records no more.
class RecordingFile {
public:
    /// A disk that falls this far behind ends the recording too.
    static constexpr std::size_t kMaxBacklogBytes = netcode::kMaxChunkBytes;

    /// `path` is a new file, or a folder in which to make one. `state` is that of `tick`. Throws UsageError
    /// if the file exists or cannot be made, and what Recorder throws.
    RecordingFile(std::string path, const RecordingInfo& info, std::unique_ptr<SceneViewer> viewer,
                  const GameState& state, Tick tick = 0);
    /// Removes the file if the match never began, so that the next attempt does not find it in the way.
    ~RecordingFile();

    [[nodiscard]] const std::string& path() const { return file_.path(); }

    void add_tick(const TickInputs& inputs, const GameState& state, std::uint64_t hash);
    /// Keeps who entered, left, desynced and was repaired, and the result.
    void add_event(const netcode::ServerEvent& event);
    void add_event(RecordedEvent event) { recorder_->add_event(std::move(event)); }
    /// In place of a next tick, with the arguments of Recorder::finish. It does not wait for the disk. From
    /// here on this object shares nothing with any state.
    void finish(const GameState& state, const netcode::StepFailure* failure = nullptr);
    /// After `finish`, on any thread: writes the rest. Throws if the recording is cut off.
    void close();

private:
    void hand_over();
    void write_handed_over();
    void write(netcode::Bytes& drafts);
    void give_up(const std::string& reason);

    /// Until `finish`. Before the file, so that a refused view leaves none behind.
    std::unique_ptr<netcode::Recorder> recorder_;
    netcode::Bytes last_drafts_;
    OutputFile file_;
    bool begun_ = false;

    /// The writing thread's while `handed_over_` holds, and the adding thread's otherwise.
    netcode::Bytes parcel_;
    std::atomic<bool> handed_over_ = false;
    std::atomic<bool> overflowed_ = false;
    std::atomic<bool> failed_ = false;

    // The writing thread's.
    netcode::ChunkSealer sealer_;
    std::string failure_;
    Worker worker_;
};

/// What the player of an event did, such as "entered".
std::string deed_of(const RecordedEvent& event);

/// Reads from the file only as it is asked to. Throws DecodeError.
netcode::ByteSource file_source(const std::string& path);
/// Throws UsageError, which names the file.
netcode::Recording open_recording(const std::string& path);

}  // namespace backstep::runtime
