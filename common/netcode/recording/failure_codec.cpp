#include "netcode/recording/failure_codec.hpp"

#include "netcode/protocol/input_codec.hpp"
#include "netcode/protocol/text.hpp"
#include "netcode/recording/chunks.hpp"
#include "netcode/recording/head_codec.hpp"
#include "netcode/recording/tick_codec.hpp"

namespace backstep::netcode {

void draft_failure(Bytes& drafts, const StepFailure& failure) {
    Bytes contents;
    InputCodec(kMaxHeldBytes).put(contents, {}, failure.inputs);
    Writer{contents}(failure.problem);
    append_draft(drafts, ChunkKind::failure, failure.tick - 1, 0, contents);
}

RecordedFailure read_failure(ByteView bytes) {
    RecordedFailure failure;
    InputCodec(kMaxHeldBytes).take(bytes, failure.inputs);
    Reader reader(bytes);
    failure.problem = read_text(reader, kMaxRecordedTextBytes);
    reader.expect_end();
    return failure;
}

Bytes failure_recording(const RecordingInfo& info, const StepFailure& failure) {
    const Tick tick = failure.tick - 1;
    Bytes drafts;
    Bytes contents;
    write_head(contents, info, false);
    append_draft(drafts, ChunkKind::head, tick, 0, contents);
    for (const AssetRef& asset : with_needs(failure.assets)) draft_asset(drafts, tick, *asset);
    contents.clear();
    write_hash(contents, failure.hash_before);
    contents.insert(contents.end(), failure.state_before.begin(), failure.state_before.end());
    append_draft(drafts, ChunkKind::state, tick, 0, contents);
    draft_failure(drafts, failure);
    append_draft(drafts, ChunkKind::end, tick, 0, {});
    return ChunkSealer().seal(drafts);
}

}  // namespace backstep::netcode
