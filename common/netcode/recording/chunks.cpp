#include "netcode/recording/chunks.hpp"

#include <backstep/error.hpp>
#include <backstep/fields.hpp>

#include <cstring>

#include "netcode/protocol/snapshot.hpp"

namespace backstep::netcode {
namespace {

struct FileHeader {
    std::uint64_t magic = 0x59414C5045525342;  // "BSREPLAY"
    std::uint32_t version = 0;
    std::uint32_t inverted_version = 0;  ///< Tells a damaged version from a later one.
};
static_assert(sizeof(FileHeader) == kFileHeaderBytes);

void append(Bytes& out, ByteView bytes) {
    out.insert(out.end(), bytes.begin(), bytes.end());
}

template <class T>
ByteView bytes_of(const T& value) {
    return std::as_bytes(std::span(&value, 1));
}

template <class T>
std::optional<T> read_as(ByteView bytes) {
    if (bytes.size() < sizeof(T)) return std::nullopt;
    T value;
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
}

std::uint32_t checksum_of(ChunkHeader header) {
    header.header_checksum = 0;
    return static_cast<std::uint32_t>(hash_bytes(bytes_of(header)));
}

bool is_fair_size(std::size_t raw_bytes, std::size_t stored_bytes) {
    return stored_bytes <= raw_bytes && raw_bytes <= stored_bytes * kMaxCompressionRatio;
}

}  // namespace

Bytes file_header(std::uint32_t version) {
    const FileHeader header{.version = version, .inverted_version = ~version};
    return {bytes_of(header).begin(), bytes_of(header).end()};
}

std::optional<std::uint32_t> read_file_header(ByteView bytes) {
    const std::optional<FileHeader> header = read_as<FileHeader>(bytes);
    if (!header || header->magic != FileHeader{}.magic || header->version == 0 ||
        header->inverted_version != ~header->version)
        return std::nullopt;
    return header->version;
}

void append_draft(Bytes& drafts, ChunkKind kind, Tick tick, std::uint16_t ticks, ByteView contents) {
    const ChunkHeader header{
        .tick = tick, .kind = kind, .ticks = ticks, .raw_bytes = static_cast<std::uint32_t>(contents.size())};
    append(drafts, bytes_of(header));
    append(drafts, contents);
}

void draft_asset(Bytes& drafts, Tick tick, const Asset& asset) {
    append_draft(drafts, ChunkKind::asset, tick, 0, bytes_of(asset.id()));
}

Bytes ChunkSealer::seal(ByteView drafts) {
    Bytes sealed = next_number_ == 0 ? file_header() : Bytes{};
    while (std::optional<ChunkHeader> header = read_as<ChunkHeader>(drafts)) {
        drafts = drafts.subspan(kChunkHeaderBytes);
        if (header->raw_bytes > drafts.size()) break;
        ByteView contents = drafts.first(header->raw_bytes);
        drafts = drafts.subspan(header->raw_bytes);
        const AssetRef asset = header->kind == ChunkKind::asset
                                   ? Asset::find(read_as<AssetId>(contents).value_or(AssetId()))
                                   : nullptr;
        if (asset != nullptr) contents = asset->bytes();
        header->raw_bytes = static_cast<std::uint32_t>(contents.size());

        const Bytes compressed = compress(contents);
        if (compressed.size() < contents.size() && is_fair_size(contents.size(), compressed.size()))
            contents = compressed;
        header->number = next_number_++;
        header->stored_bytes = static_cast<std::uint32_t>(contents.size());
        header->contents_checksum = hash_bytes(contents);
        header->header_checksum = checksum_of(*header);
        append(sealed, bytes_of(*header));
        append(sealed, contents);
    }
    return sealed;
}

std::optional<ChunkHeader> read_chunk_header(ByteView bytes) {
    const std::optional<ChunkHeader> header = read_as<ChunkHeader>(bytes);
    const bool valid =
        header && header->marker == kChunkMarker && header->header_checksum == checksum_of(*header) &&
        header->kind < ChunkKind::count && is_tick(header->tick) && header->ticks <= kMaxBlockTicks &&
        (header->ticks > 0) == (header->kind == ChunkKind::ticks) && header->raw_bytes <= kMaxChunkBytes &&
        is_fair_size(header->raw_bytes, header->stored_bytes);
    return valid ? header : std::nullopt;
}

Bytes unseal(const ChunkHeader& header, Bytes stored) {
    if (hash_bytes(stored) != header.contents_checksum) throw DecodeError("the checksum is wrong");
    if (header.stored_bytes == header.raw_bytes) return stored;
    return decompress(stored, header.raw_bytes);
}

}  // namespace backstep::netcode
