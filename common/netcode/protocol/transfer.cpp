#include "netcode/protocol/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "netcode/protocol/snapshot.hpp"

namespace backstep::netcode {
namespace {

constexpr std::size_t kChunkHeaderBytes = sizeof(Epoch) + sizeof(std::uint32_t);
static_assert(kChunkHeaderBytes + kChunkBytes <= kMaxMessageBytes);

std::uint32_t chunks_in(std::size_t bytes) {
    return static_cast<std::uint32_t>((bytes + kChunkBytes - 1) / kChunkBytes);
}

template <class Part>
Part& part_with(std::vector<Part>& parts, std::uint32_t chunk) {
    return *(std::ranges::upper_bound(parts, chunk, {}, &Part::first_chunk) - 1);
}

}  // namespace

Bytes encode(const SnapshotChunk& chunk) {
    Bytes message(kChunkHeaderBytes + chunk.bytes.size());
    message[0] = std::byte{chunk.epoch};
    std::memcpy(&message[sizeof(Epoch)], &chunk.index, sizeof chunk.index);
    std::ranges::copy(chunk.bytes, message.begin() + kChunkHeaderBytes);
    return message;
}

std::optional<SnapshotChunk> decode_chunk(ByteView message) {
    if (message.size() <= kChunkHeaderBytes || message.size() > kChunkHeaderBytes + kChunkBytes)
        return std::nullopt;
    SnapshotChunk chunk{std::to_integer<Epoch>(message[0]), 0, message.subspan(kChunkHeaderBytes)};
    std::memcpy(&chunk.index, &message[sizeof(Epoch)], sizeof chunk.index);
    return chunk;
}

SnapshotSender::SnapshotSender(Epoch epoch, std::shared_ptr<const Bytes> compressed) : epoch_(epoch) {
    append(std::move(compressed));
}

void SnapshotSender::append(std::shared_ptr<const Bytes> part) {
    const auto first = static_cast<std::uint32_t>(chunks_.size());
    chunks_.resize(first + chunks_in(part->size()));
    parts_.push_back({first, std::move(part)});
}

std::span<SnapshotSender::Progress> SnapshotSender::open_chunks() {
    return std::span(chunks_).subspan(first_missing_,
                                      std::min<std::size_t>(kChunkSpan, chunks_.size() - first_missing_));
}

void SnapshotSender::acknowledge(const ChunkReceipt& receipt) {
    heard_ = true;
    std::uint32_t index = first_missing_;
    for (Progress& chunk : open_chunks()) {
        const bool arrived = index < receipt.first_missing || (index - receipt.first_missing < kChunkSpan &&
                                                               receipt.have[index - receipt.first_missing]);
        ++index;
        if (!arrived || chunk.state == Progress::State::arrived) continue;
        if (chunk.state == Progress::State::under_way) --under_way_;
        chunk.state = Progress::State::arrived;
        window_ = std::min(window_ + 0.25F, kMaxWindow);
    }
    while (first_missing_ < chunks_.size() && chunks_[first_missing_].state == Progress::State::arrived)
        ++first_missing_;
}

void SnapshotSender::give_up_on(Micros sent_by) {
    if (!heard_) return;
    for (Progress& chunk : open_chunks()) {
        if (chunk.state != Progress::State::under_way || chunk.sent_at > sent_by) continue;
        chunk.state = Progress::State::waiting;
        --under_way_;
        window_ = std::max(window_ - 1, kMinWindow);
    }
}

std::optional<SnapshotChunk> SnapshotSender::next_chunk(Micros now) {
    const std::span<Progress> open = open_chunks();
    const auto next = std::ranges::find(open, Progress::State::waiting, &Progress::state);
    if (next == open.end() || under_way_ >= window_) return std::nullopt;
    *next = {Progress::State::under_way, now};
    ++under_way_;
    const auto index = first_missing_ + static_cast<std::uint32_t>(next - open.begin());
    const Part& part = part_with(parts_, index);
    const ByteView rest = ByteView(*part.bytes).subspan((index - part.first_chunk) * kChunkBytes);
    return SnapshotChunk{epoch_, index, rest.first(std::min(kChunkBytes, rest.size()))};
}

void SnapshotReceiver::expect(std::size_t bytes) {
    parts_.push_back({chunk_count_, bytes});
    chunk_count_ += chunks_in(bytes);
}

std::optional<Bytes> SnapshotReceiver::take_part() {
    if (next_part_ == parts_.size()) return {};
    Part& part = parts_[next_part_];
    if (receipt_.first_missing < part.first_chunk + chunks_in(part.size)) return {};
    ++next_part_;
    return std::move(part.bytes);
}

bool SnapshotReceiver::add(const SnapshotChunk& chunk) {
    Part& part = part_with(parts_, chunk.index);
    const std::size_t offset = (chunk.index - part.first_chunk) * kChunkBytes;
    if (offset >= part.size || chunk.index >= receipt_.first_missing + kChunkSpan ||
        chunk.bytes.size() != std::min(kChunkBytes, part.size - offset)) {
        return false;
    }
    if (chunk.index < receipt_.first_missing) return true;
    part.bytes.resize(std::max(part.bytes.size(), offset + chunk.bytes.size()));
    std::ranges::copy(chunk.bytes, part.bytes.data() + offset);
    receipt_.have.set(chunk.index - receipt_.first_missing);
    for (; receipt_.have[0]; receipt_.have >>= 1) ++receipt_.first_missing;
    return true;
}

float SnapshotReceiver::share() const {
    return static_cast<float>(receipt_.first_missing + receipt_.have.count()) /
           static_cast<float>(chunk_count_);
}

Bytes SnapshotReceiver::raw() const {
    return decompress(parts_.front().bytes, begin_.raw_bytes);
}

}  // namespace backstep::netcode
