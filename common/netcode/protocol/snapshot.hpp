// The compression of a serialized state.
#pragma once

#include "netcode/protocol/protocol.hpp"

namespace backstep::netcode {

/// Before and after compression. It bounds what a false server can make a client allocate.
inline constexpr std::size_t kMaxSnapshotBytes = std::size_t{128} << 20;

/// zstd, with a checksum.
Bytes compress(ByteView raw);
std::size_t max_compressed_bytes(std::size_t raw_bytes);
/// Throws DecodeError unless the result is exactly `raw_bytes` long.
Bytes decompress(ByteView compressed, std::size_t raw_bytes);
/// The same for a result of at most `most_bytes`.
Bytes decompress_up_to(ByteView compressed, std::size_t most_bytes);

}  // namespace backstep::netcode
