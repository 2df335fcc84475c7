// The contents of the chunks that hold text: the head and the events. Readers throw DecodeError.
#pragma once

#include <backstep/replay.hpp>

#include "netcode/recording/track_codec.hpp"

namespace backstep::netcode {

struct Head {
    RecordingInfo info;
    bool has_pose_track = false;
    std::optional<TrackSample> format1_cast{};  ///< All that can appear in a recording of format 1.
};

void write_head(Bytes& out, const RecordingInfo& info, bool has_pose_track);
/// It tells the formats apart by itself, since the file's header may be damaged.
Head read_head(ByteView bytes);

void write_events(Bytes& out, std::span<const RecordedEvent> events);
/// Appends until `out` holds `limit` events.
void read_events(ByteView bytes, std::uint32_t format, std::size_t limit, std::vector<RecordedEvent>& out);

}  // namespace backstep::netcode
