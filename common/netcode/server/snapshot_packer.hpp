#pragma once

#include <exception>
#include <map>

#include "netcode/protocol/messages.hpp"

namespace backstep::netcode {

using SnapshotId = std::uint64_t;

struct SavedState {
    Bytes bytes;
    std::vector<AssetRef> assets;
    std::optional<std::uint64_t> agreed_fingerprint;
};

/// A state that is to be sent.
struct RawSnapshot {
    /// Saves the states now, unless any thread may. They must then last until it is packed. With `compare`, a
    /// large one is only outlined.
    RawSnapshot(SnapshotId its_id, const GameState& its_state, const GameState* its_agreed,
                bool compare = false);
    /// One that was outlined, as a patch to what the client has.
    RawSnapshot(SnapshotId its_id, std::shared_ptr<const SavedState> its_saved, PageList its_held)
        : id(its_id), saved(std::move(its_saved)), held(std::move(its_held)) {}

    /// Does nothing if that has been done.
    void save();

    SnapshotId id;
    const GameState* state = nullptr;
    const GameState* agreed = nullptr;  ///< For a repair: the state before the first bad tick. May be null.
    bool may_outline = false;
    std::shared_ptr<const SavedState> saved;
    std::optional<PageList> held;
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
    /// For an outline, these two stand in place of the last three.
    std::shared_ptr<const SavedState> outlined{};
    std::vector<std::uint64_t> sections{};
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
