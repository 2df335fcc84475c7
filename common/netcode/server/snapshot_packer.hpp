#pragma once

#include <map>

#include "netcode/protocol/messages.hpp"

namespace backstep::netcode {

struct RawSnapshot {
    /// Throws std::runtime_error if the state or its assets are past a limit.
    explicit RawSnapshot(const GameState& state);

    Bytes bytes;
    std::vector<AssetRef> assets;  ///< Each after its needs.
};

struct PackedAsset {
    AssetEntry entry;
    std::shared_ptr<const Bytes> compressed;

    bool operator==(const PackedAsset& other) const { return entry == other.entry; }
};

struct PackedSnapshot {
    Bytes compressed;
    std::vector<PackedAsset> assets;
};

/// Compresses snapshots, on any one thread. An asset is compressed once, and all downloads share the result.
class SnapshotPacker {
public:
    PackedSnapshot pack(const RawSnapshot& raw);

private:
    std::map<AssetId, PackedAsset> assets_;  ///< Those of the latest snapshot.
};

}  // namespace backstep::netcode
