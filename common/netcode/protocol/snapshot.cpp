#include "netcode/protocol/snapshot.hpp"

#include <backstep/error.hpp>

#include <zstd.h>

#include <memory>

#include "base/assert.hpp"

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

std::size_t max_compressed_bytes(std::size_t raw_bytes) {
    return ZSTD_compressBound(raw_bytes);
}

Bytes decompress_up_to(ByteView compressed, std::size_t most_bytes) {
    const auto claimed = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
    return decompress(compressed, std::min<std::size_t>(claimed, most_bytes));
}

Bytes decompress(ByteView compressed, std::size_t raw_bytes) {
    if (ZSTD_getFrameContentSize(compressed.data(), compressed.size()) == raw_bytes) {
        Bytes raw(raw_bytes);
        if (ZSTD_decompress(raw.data(), raw.size(), compressed.data(), compressed.size()) == raw_bytes)
            return raw;
    }
    throw DecodeError("the compressed data is damaged");
}

}  // namespace backstep::netcode
