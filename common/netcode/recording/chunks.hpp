// The frame of a recording: a file header, then chunks that each carry checksums. docs/recordings.md gives
// the format.
#pragma once

#include <backstep/asset.hpp>

#include <optional>

#include "netcode/protocol/protocol.hpp"

namespace backstep::netcode {

/// Goes up with each change to the format. Every earlier one must still be read.
inline constexpr std::uint32_t kRecordingVersion = 2;
inline constexpr std::size_t kFileHeaderBytes = 16;
inline constexpr std::uint32_t kChunkMarker = 0x4B4843B5;
/// Before and after compression.
inline constexpr std::size_t kMaxChunkBytes = std::size_t{128} << 20;
/// What compresses better than this is stored as it is, so a short file cannot claim much memory.
inline constexpr std::size_t kMaxCompressionRatio = 1024;
inline constexpr std::uint16_t kMaxBlockTicks = kMaxTickRate;

/// Files hold these as numbers, so a new kind goes at the end.
enum class ChunkKind : std::uint16_t { head, state, poses, ticks, events, end, failure, asset, count };

struct ChunkHeader {
    std::uint32_t marker = kChunkMarker;
    std::uint32_t number = 0;  ///< Counts the chunks from zero, so that a missing one is noticed.
    Tick tick = 0;
    ChunkKind kind = ChunkKind::head;
    std::uint16_t ticks = 0;  ///< For ChunkKind::ticks: how many, from `tick` on.
    std::uint32_t raw_bytes = 0;
    std::uint32_t stored_bytes = 0;  ///< Less than `raw_bytes` if the contents are compressed.
    std::uint32_t header_checksum = 0;
    std::uint64_t contents_checksum = 0;
};
inline constexpr std::size_t kChunkHeaderBytes = 40;
static_assert(sizeof(ChunkHeader) == kChunkHeaderBytes);

Bytes file_header(std::uint32_t version = kRecordingVersion);
/// The format version, or nothing if these are not the first bytes of a recording.
std::optional<std::uint32_t> read_file_header(ByteView bytes);

/// Appends a draft of a chunk: one without its number, compression and checksums, which take time.
void append_draft(Bytes& drafts, ChunkKind kind, Tick tick, std::uint16_t ticks, ByteView contents);

/// Its draft holds only the id, so the asset must live until that is sealed.
void draft_asset(Bytes& drafts, Tick tick, const Asset& asset);

/// Turns drafts into the bytes of a file.
class ChunkSealer {
public:
    /// The first result starts with the file header. It ends early at what is not a whole draft.
    Bytes seal(ByteView drafts);

private:
    std::uint32_t next_number_ = 0;
};

/// Nothing unless `bytes` starts with a header whose checksum and values are right.
std::optional<ChunkHeader> read_chunk_header(ByteView bytes);
/// Throws DecodeError.
Bytes unseal(const ChunkHeader& header, Bytes stored);

}  // namespace backstep::netcode
