#pragma once

#include <backstep/error.hpp>

#include <functional>

#include "netcode/protocol/telemetry.hpp"
#include "netcode/recording/chunks.hpp"
#include "netcode/recording/failure_codec.hpp"
#include "netcode/recording/head_codec.hpp"

namespace backstep::netcode {

/// A part of a recording is not as it was written. The message names the part.
class DamageError : public DecodeError {
public:
    using DecodeError::DecodeError;
};

/// Bytes that can be read in any order.
struct ByteSource {
    std::uint64_t size = 0;
    /// Fills `out` from a range that is within `size`, or throws.
    std::function<void(std::uint64_t offset, std::span<std::byte> out)> read;
};
/// `bytes` must outlive the result.
ByteSource memory_source(ByteView bytes);

/// A recording, open for reading. Its bytes are untrusted. It keeps an index, and reads chunks on demand;
/// PoseCursor and Resimulation turn them into ticks.
class Recording {
public:
    /// Further ones are left out.
    static constexpr std::size_t kMaxEvents = 100'000;
    static constexpr std::size_t kMaxDamages = 100;

    struct Chunk {
        std::uint64_t offset = 0;
        ChunkHeader header;

        [[nodiscard]] Tick last_tick() const { return header.tick + std::max<Tick>(header.ticks, 1) - 1; }
        /// For example "ticks 61 to 120, at byte 30412".
        [[nodiscard]] std::string description() const;
    };

    /// Reads the head, the events, the assets and the header of each chunk. Throws DamageError if the head is
    /// damaged, and DecodeError if this is no recording, has a later format, or is cut off before its first
    /// tick.
    explicit Recording(ByteSource source);

    [[nodiscard]] std::uint32_t format_version() const { return format_version_; }
    [[nodiscard]] std::uint64_t size_bytes() const { return source_.size; }
    [[nodiscard]] const RecordingInfo& info() const { return head_.info; }
    [[nodiscard]] bool has_pose_track() const { return head_.has_pose_track; }
    /// As netcode::read_sample, in this file's format.
    void read_sample(ByteView& bytes, TrackSample& sample) const;
    [[nodiscard]] Tick first_tick() const { return first_tick_; }
    [[nodiscard]] Tick last_tick() const { return last_tick_; }
    /// False if it is cut off: the server was killed, its disk was full, or it is still writing.
    [[nodiscard]] bool complete() const { return complete_; }
    /// By rising tick.
    [[nodiscard]] const std::vector<RecordedEvent>& events() const { return events_; }
    [[nodiscard]] Roster roster_at(Tick tick) const;
    /// Empty unless the step after the last tick failed.
    [[nodiscard]] const std::optional<RecordedFailure>& failure() const { return failure_; }
    /// What opening it found, as sentences. Damage inside a chunk shows only when that chunk is read.
    [[nodiscard]] const std::vector<std::string>& damages() const { return damages_; }

    /// Why `game` cannot simulate this recording; or empty.
    [[nodiscard]] std::string objection_to(const GameIdentity& game) const;

    /// By rising tick.
    [[nodiscard]] const std::vector<Chunk>& chunks(ChunkKind kind) const;
    /// The ChunkKind::ticks that holds `tick`. Throws DamageError if there is none.
    [[nodiscard]] const Chunk& block_of(Tick tick) const;
    /// The last ChunkKind::state or ChunkKind::poses up to `tick`. Throws DamageError if there is none.
    [[nodiscard]] const Chunk& keyframe_for(ChunkKind kind, Tick tick) const;
    /// The first one that starts later than `tick`; or null.
    [[nodiscard]] const Chunk* chunk_after(ChunkKind kind, Tick tick) const;
    /// Hands the chunk's contents to `decode`. Throws DamageError if they are damaged, or if `decode` throws.
    void read(const Chunk& chunk, const std::function<void(ByteView)>& decode) const;

private:
    [[nodiscard]] const Chunk* chunk_from(ChunkKind kind, Tick tick) const;
    [[nodiscard]] Bytes bytes_at(std::uint64_t offset, std::size_t most) const;
    void check_file_header();
    void index_chunks();
    [[nodiscard]] std::uint64_t find_chunk(std::uint64_t from) const;
    void add(const Chunk& chunk);
    void read_side_chunks();
    void note_damage(std::string words);

    ByteSource source_;
    std::uint32_t format_version_ = kRecordingVersion;
    Head head_;
    Tick first_tick_ = 0;
    Tick last_tick_ = 0;
    bool complete_ = false;
    std::array<std::vector<Chunk>, static_cast<std::size_t>(ChunkKind::count)> chunks_;
    std::vector<RecordedEvent> events_;
    std::vector<AssetRef> assets_;
    std::optional<RecordedFailure> failure_;
    std::vector<std::string> damages_;
};

}  // namespace backstep::netcode
