// A compressed snapshot, and after it the assets that the client asks for, on their way in chunks that are
// repeated one by one until acknowledged. On a reliable channel each lost chunk would hold up all behind it:
// at 100 ms and 2% loss, a large join took three times as long.
#pragma once

#include <bitset>
#include <memory>

#include "netcode/protocol/messages.hpp"

namespace backstep::netcode {

inline constexpr std::size_t kChunkBytes = 1168;
/// No chunk is sent this far past the first that is missing.
inline constexpr std::uint32_t kChunkSpan = 256;

struct SnapshotChunk {
    Epoch epoch = 0;
    std::uint32_t index = 0;
    ByteView bytes;
};

Bytes encode(const SnapshotChunk& chunk);
/// The result points into `message`.
std::optional<SnapshotChunk> decode_chunk(ByteView message);

struct ChunkReceipt {
    std::uint32_t first_missing = 0;
    std::bitset<kChunkSpan> have;  ///< From that one on.
};

class SnapshotSender {
public:
    /// How many chunks may be under way. Four that arrive widen the window by one, and each that is lost
    /// narrows it by one. So random loss hardly slows a transfer, and a link that overflows does.
    static constexpr float kFirstWindow = 64;
    static constexpr float kMinWindow = 8;
    static constexpr float kMaxWindow = 128;

    SnapshotSender(Epoch epoch, std::shared_ptr<const Bytes> compressed);

    /// It starts with a chunk of its own.
    void append(std::shared_ptr<const Bytes> part);
    /// Of the chunks before the first that is missing.
    [[nodiscard]] std::size_t delivered_bytes() const { return first_missing_ * kChunkBytes; }

    void acknowledge(const ChunkReceipt& receipt);
    /// Takes a chunk for lost if it was sent this early. Until the first receipt it takes none for lost.
    void give_up_on(Micros sent_by);
    /// Empty when nothing is left to send, or the window is full. It points into this object.
    std::optional<SnapshotChunk> next_chunk(Micros now);

private:
    struct Progress {
        enum class State : std::uint8_t { waiting, under_way, arrived };
        State state = State::waiting;
        Micros sent_at = 0;
    };

    struct Part {
        std::uint32_t first_chunk;
        std::shared_ptr<const Bytes> bytes;
    };

    /// The chunks that may be sent by now.
    [[nodiscard]] std::span<Progress> open_chunks();

    Epoch epoch_;
    std::vector<Part> parts_;
    std::vector<Progress> chunks_;
    std::uint32_t first_missing_ = 0;
    float window_ = kFirstWindow;
    float under_way_ = 0;
    bool heard_ = false;
};

class SnapshotReceiver {
public:
    explicit SnapshotReceiver(const SnapshotBegin& begin) : begin_(begin) { expect(begin.compressed_bytes); }

    /// As SnapshotSender::append.
    void expect(std::size_t bytes);
    /// The next of those parts, once it has arrived.
    std::optional<Bytes> take_part();

    [[nodiscard]] const SnapshotBegin& begin() const { return begin_; }
    [[nodiscard]] const ChunkReceipt& receipt() const { return receipt_; }
    [[nodiscard]] bool complete() const { return receipt_.first_missing == chunk_count_; }
    [[nodiscard]] std::size_t total_bytes() const { return chunk_count_ * kChunkBytes; }
    /// How much has arrived, from 0 to 1.
    [[nodiscard]] float share() const;
    /// False if it does not fit what was announced. A repeat is fine.
    [[nodiscard]] bool add(const SnapshotChunk& chunk);
    /// Throws DecodeError.
    [[nodiscard]] Bytes raw() const;

private:
    struct Part {
        std::uint32_t first_chunk;
        std::size_t size;
        Bytes bytes{};
    };

    SnapshotBegin begin_;
    std::vector<Part> parts_;  ///< The snapshot's is the first.
    std::size_t next_part_ = 1;
    std::uint32_t chunk_count_ = 0;
    ChunkReceipt receipt_;
};

}  // namespace backstep::netcode
