#pragma once

#include <exception>
#include <map>

#include "netcode/protocol/messages.hpp"

namespace backstep::netcode {

using SnapshotId = std::uint64_t;

/// A state that is to be sent.
struct RawSnapshot {
    /// Saves the states now, unless any thread may. They must then last until it is packed.
    RawSnapshot(SnapshotId its_id, const GameState& its_state, const GameState* its_agreed);
    /// Does nothing if that has been done.
    void save();

    SnapshotId id;
    const GameState* state;
    const GameState* agreed;  ///< For a repair: the state before the first bad tick. May be null.
    Bytes bytes;
    std::vector<AssetRef> assets;
    std::optional<std::uint64_t> agreed_fingerprint;
};

struct PackedAsset {
    AssetEntry entry;
    std::shared_ptr<const Bytes> compressed;

    bool operator==(const PackedAsset& other) const { return entry == other.entry; }
};

struct PackedSnapshot {
    SnapshotId id = 0;
    std::exception_ptr failure{};  ///< If the state or its assets are past a limit, or saving threw.
    std::uint32_t raw_bytes = 0;
    std::shared_ptr<const Bytes> compressed{};
    std::vector<PackedAsset> assets{};  ///< Each after its needs.
    std::optional<std::uint64_t> agreed_fingerprint{};
};

/// Saves and compresses snapshots, on any one thread. An asset is compressed once, and all downloads share
/// the result.
class SnapshotPacker {
public:
    PackedSnapshot pack(RawSnapshot raw);

private:
    PackedSnapshot pack_saved(const RawSnapshot& raw);

    std::map<AssetId, PackedAsset> assets_;  ///< Those of the latest snapshot.
};

}  // namespace backstep::netcode
