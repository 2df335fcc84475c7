// A serialized state on its way to a client: compressed, cut into chunks, paced, and put together again.
#pragma once

#include "netcode/messages.hpp"

namespace backstep::netcode {

/// Before and after compression. It bounds what a false server can make a client allocate.
inline constexpr std::size_t kMaxSnapshotBytes = std::size_t{128} << 20;

/// zstd, with a checksum.
Bytes compress(ByteView raw);
/// Throws DecodeError unless the result is exactly `raw_bytes` long.
Bytes decompress(ByteView compressed, std::size_t raw_bytes);

class SnapshotSender {
public:
    static constexpr std::size_t kChunkBytes = 1152;
    /// Unacknowledged chunks stay well inside ENet's 64 KB reliable window, which other messages share.
    static constexpr std::uint32_t kWindowChunks = 48;

    explicit SnapshotSender(Bytes compressed) : bytes_(std::move(compressed)) {}

    void acknowledge(std::uint32_t chunks);
    /// Empty when all are sent, or the window is full.
    std::optional<SnapshotChunk> next_chunk();

private:
    Bytes bytes_;
    std::uint32_t sent_ = 0;
    std::uint32_t acknowledged_ = 0;
};

class SnapshotReceiver {
public:
    explicit SnapshotReceiver(const SnapshotBegin& begin) : begin_(begin) {}

    [[nodiscard]] const SnapshotBegin& begin() const { return begin_; }
    [[nodiscard]] std::uint32_t chunks() const { return chunks_; }
    [[nodiscard]] bool complete() const { return bytes_.size() == begin_.compressed_bytes; }
    /// How much has arrived, from 0 to 1.
    [[nodiscard]] float share() const {
        return complete() ? 1
                          : static_cast<float>(bytes_.size()) / static_cast<float>(begin_.compressed_bytes);
    }
    /// False if it is more than was announced.
    [[nodiscard]] bool add(const SnapshotChunk& chunk);
    /// Throws DecodeError.
    [[nodiscard]] Bytes raw() const { return decompress(bytes_, begin_.raw_bytes); }

private:
    SnapshotBegin begin_;
    Bytes bytes_;
    std::uint32_t chunks_ = 0;
};

}  // namespace backstep::netcode
