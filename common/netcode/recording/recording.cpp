#include "netcode/recording/recording.hpp"

#include <algorithm>

namespace backstep::netcode {
namespace {

using std::to_string;

constexpr std::size_t kSearchBytes = 4096;

Tick first_tick_of(const Recording::Chunk& chunk) {
    return chunk.header.tick;
}

/// Whether too few bytes for a header could be the start of one.
bool starts_like_chunk(ByteView bytes) {
    const ByteView marker = std::as_bytes(std::span(&kChunkMarker, 1));
    const std::size_t common = std::min(bytes.size(), marker.size());
    return std::ranges::equal(bytes.first(common), marker.first(common));
}

}  // namespace

ByteSource memory_source(ByteView bytes) {
    return {bytes.size(), [bytes](std::uint64_t offset, std::span<std::byte> out) {
                std::ranges::copy(bytes.subspan(offset, out.size()), out.begin());
            }};
}

std::string Recording::Chunk::description() const {
    const std::string tick = to_string(header.tick);
    std::string what = "the end mark";
    if (header.kind == ChunkKind::head) what = "the head";
    if (header.kind == ChunkKind::state) what = "the state of tick " + tick;
    if (header.kind == ChunkKind::poses) what = "the poses of tick " + tick;
    if (header.kind == ChunkKind::ticks) what = "ticks " + tick + " to " + to_string(last_tick());
    if (header.kind == ChunkKind::events) what = "the events up to tick " + tick;
    if (header.kind == ChunkKind::failure) what = "the failed step after tick " + tick;
    if (header.kind == ChunkKind::asset) what = "an asset";
    return what + ", at byte " + to_string(offset);
}

Recording::Recording(ByteSource source) : source_(std::move(source)) {
    check_file_header();
    index_chunks();
    const std::vector<Chunk>& heads = chunks(ChunkKind::head);
    if (heads.empty()) {
        if (damages_.empty()) throw DecodeError("it is cut off before its first tick");
        throw DamageError(damages_.front());
    }
    read(heads.front(), [&](ByteView bytes) { head_ = read_head(bytes); });
    format_version_ = head_.format1_cast ? 1 : 2;  // the file header may be damaged
    first_tick_ = heads.front().header.tick;
    last_tick_ = std::max(last_tick_, first_tick_);
    read_side_chunks();
}

Bytes Recording::bytes_at(std::uint64_t offset, std::size_t most) const {
    if (offset >= source_.size) return {};
    Bytes bytes(std::min<std::uint64_t>(most, source_.size - offset));
    source_.read(offset, bytes);
    return bytes;
}

void Recording::check_file_header() {
    if (const std::optional<std::uint32_t> version = read_file_header(bytes_at(0, kFileHeaderBytes))) {
        if (*version > kRecordingVersion)
            throw DecodeError("it has format " + to_string(*version) + ", which needs a newer release");
        format_version_ = *version;
    } else if (read_chunk_header(bytes_at(kFileHeaderBytes, kChunkHeaderBytes))) {
        note_damage("the file's header, at byte 0: it is not that of a recording");
    } else {
        throw DecodeError("it is not a recording");
    }
}

void Recording::index_chunks() {
    std::uint32_t expected_number = 0;
    bool after_damage = false;
    for (std::uint64_t offset = kFileHeaderBytes; offset < source_.size;) {
        if (complete_) {
            note_damage("bytes " + to_string(offset) + " to " + to_string(source_.size - 1) +
                        ": they follow the end mark");
            return;
        }
        const Bytes bytes = bytes_at(offset, kChunkHeaderBytes);
        const std::optional<ChunkHeader> header = read_chunk_header(bytes);
        if (!header) {
            if (bytes.size() < kChunkHeaderBytes && starts_like_chunk(bytes)) return;
            const std::uint64_t next = find_chunk(offset + 1);
            note_damage("bytes " + to_string(offset) + " to " + to_string(next - 1) + ", after tick " +
                        to_string(last_tick_) + ": no chunk header there has the right checksum");
            offset = next;
            after_damage = true;
            continue;
        }
        const Chunk chunk{offset, *header};
        offset += kChunkHeaderBytes + header->stored_bytes;
        if (offset > source_.size) return;
        if (header->number != expected_number && !after_damage)
            note_damage(chunk.description() + ": the chunk before is missing");
        expected_number = header->number + 1;
        after_damage = false;
        add(chunk);
    }
}

std::uint64_t Recording::find_chunk(std::uint64_t from) const {
    for (; from < source_.size; from += kSearchBytes) {
        const Bytes window = bytes_at(from, kSearchBytes + kChunkHeaderBytes - 1);
        for (std::size_t i = 0; i < std::min(window.size(), kSearchBytes); ++i) {
            if (read_chunk_header(ByteView(window).subspan(i))) return from + i;
        }
    }
    return source_.size;
}

void Recording::add(const Chunk& chunk) {
    const ChunkKind kind = chunk.header.kind;
    std::vector<Chunk>& list = chunks_[static_cast<std::size_t>(kind)];
    // Events may come twice for one tick: with its block, and with the end.
    const Tick overlap = kind == ChunkKind::events ? 1 : 0;
    if (!list.empty() && kind != ChunkKind::asset &&
        (kind == ChunkKind::head || chunk.header.tick + overlap <= list.back().last_tick())) {
        note_damage(chunk.description() + ": it is out of order");
        return;
    }
    list.push_back(chunk);
    if (kind != ChunkKind::events && kind != ChunkKind::asset)
        last_tick_ = std::max(last_tick_, chunk.last_tick());
    complete_ = kind == ChunkKind::end;
}

void Recording::read_side_chunks() {
    const auto read_all = [&](ChunkKind kind, const std::function<void(ByteView)>& decode) {
        for (const Chunk& chunk : chunks(kind)) {
            try {
                read(chunk, decode);
            } catch (const DamageError& error) {
                note_damage(error.what());
            }
        }
    };
    read_all(ChunkKind::events,
             [&](ByteView bytes) { netcode::read_events(bytes, format_version_, kMaxEvents, events_); });
    read_all(ChunkKind::failure, [&](ByteView bytes) { failure_ = read_failure(bytes); });
    read_all(ChunkKind::asset, [&](ByteView bytes) {
        assets_.push_back(Asset::from_bytes({bytes.begin(), bytes.end()}));
    });
    std::ranges::stable_sort(events_, {}, &RecordedEvent::tick);
}

void Recording::note_damage(std::string words) {
    if (damages_.size() < kMaxDamages) damages_.push_back(std::move(words));
}

void Recording::read_sample(ByteView& bytes, TrackSample& sample) const {
    if (head_.format1_cast) return read_format1_sample(bytes, *head_.format1_cast, sample);
    netcode::read_sample(bytes, sample);
}

Roster Recording::roster_at(Tick tick) const {
    Roster roster;
    for (const RecordedEvent& event : events_) {
        if (event.tick > tick) break;
        if (event.slot == kNoSlot) continue;
        if (event.kind == RecordedEvent::Kind::entered) roster[event.slot] = event.name;
        if (event.kind == RecordedEvent::Kind::left && event.tick < tick) roster[event.slot].clear();
    }
    return roster;
}

std::string Recording::objection_to(const GameIdentity& game) const {
    if (game.name != info().game.name)
        return "it is of the game '" + info().game.name + "', and this build runs '" + game.name + "'";
    if (game.revision == info().game.revision) return {};
    return "it is of simulation revision " + to_string(info().game.revision) + ", and this build has " +
           to_string(game.revision);
}

const std::vector<Recording::Chunk>& Recording::chunks(ChunkKind kind) const {
    return chunks_.at(static_cast<std::size_t>(kind));
}

const Recording::Chunk* Recording::chunk_from(ChunkKind kind, Tick tick) const {
    const auto after = std::ranges::upper_bound(chunks(kind), tick, {}, first_tick_of);
    return after == chunks(kind).begin() ? nullptr : &*(after - 1);
}

const Recording::Chunk* Recording::chunk_after(ChunkKind kind, Tick tick) const {
    const auto after = std::ranges::upper_bound(chunks(kind), tick, {}, first_tick_of);
    return after == chunks(kind).end() ? nullptr : &*after;
}

const Recording::Chunk& Recording::block_of(Tick tick) const {
    const Chunk* block = chunk_from(ChunkKind::ticks, tick);
    if (block == nullptr || block->last_tick() < tick)
        throw DamageError("tick " + to_string(tick) + ": its block is missing");
    return *block;
}

const Recording::Chunk& Recording::keyframe_for(ChunkKind kind, Tick tick) const {
    const Chunk* keyframe = chunk_from(kind, tick);
    if (keyframe == nullptr) throw DamageError("tick " + to_string(tick) + ": its keyframe is missing");
    return *keyframe;
}

void Recording::read(const Chunk& chunk, const std::function<void(ByteView)>& decode) const {
    try {
        decode(unseal(chunk.header, bytes_at(chunk.offset + kChunkHeaderBytes, chunk.header.stored_bytes)));
    } catch (const std::runtime_error& error) {
        throw DamageError(chunk.description() + ": " + error.what());
    }
}

}  // namespace backstep::netcode
