#include "netcode/snapshot.hpp"

#include <zstd.h>

#include <algorithm>

#include "base/assert.hpp"
#include "base/error.hpp"

namespace backstep::netcode {

Bytes compress(ByteView raw) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    BACKSTEP_ASSERT(context != nullptr);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    Bytes compressed(ZSTD_compressBound(raw.size()));
    const std::size_t size =
        ZSTD_compress2(context.get(), compressed.data(), compressed.size(), raw.data(), raw.size());
    BACKSTEP_ASSERT(ZSTD_isError(size) == 0);
    compressed.resize(size);
    return compressed;
}

Bytes decompress(ByteView compressed, std::size_t raw_bytes) {
    if (ZSTD_getFrameContentSize(compressed.data(), compressed.size()) == raw_bytes) {
        Bytes raw(raw_bytes);
        if (ZSTD_decompress(raw.data(), raw.size(), compressed.data(), compressed.size()) == raw_bytes)
            return raw;
    }
    throw DecodeError("the compressed data is damaged");
}

void SnapshotSender::acknowledge(std::uint32_t chunks) {
    acknowledged_ = std::clamp(chunks, acknowledged_, sent_);
}

std::optional<SnapshotChunk> SnapshotSender::next_chunk() {
    const std::size_t offset = sent_ * kChunkBytes;
    if (offset >= bytes_.size() || sent_ - acknowledged_ >= kWindowChunks) return std::nullopt;
    ++sent_;
    const ByteView chunk = ByteView(bytes_).subspan(offset, std::min(kChunkBytes, bytes_.size() - offset));
    return SnapshotChunk{{chunk.begin(), chunk.end()}};
}

bool SnapshotReceiver::add(const SnapshotChunk& chunk) {
    if (chunk.bytes.size() > begin_.compressed_bytes - bytes_.size()) return false;
    bytes_.insert(bytes_.end(), chunk.bytes.begin(), chunk.bytes.end());
    ++chunks_;
    return true;
}

}  // namespace backstep::netcode
