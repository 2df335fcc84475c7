#include "netcode/server/snapshot_packer.hpp"

#include <stdexcept>

#include "netcode/desync/desync_report.hpp"
#include "netcode/protocol/snapshot.hpp"

namespace backstep::netcode {

RawSnapshot::RawSnapshot(SnapshotId its_id, const GameState& its_state, const GameState* its_agreed)
    : id(its_id), state(&its_state), agreed(its_agreed) {
    if (!state->saves_on_any_thread()) save();
}

void RawSnapshot::save() {
    if (state == nullptr) return;
    state->save(bytes);
    state->list_assets(assets);
    if (agreed != nullptr) agreed_fingerprint = fingerprint(*agreed);
    state = agreed = nullptr;
}

PackedSnapshot SnapshotPacker::pack(RawSnapshot raw) {
    try {
        raw.save();
        return pack_saved(raw);
    } catch (const std::exception&) {
        return {raw.id, std::current_exception()};
    }
}

PackedSnapshot SnapshotPacker::pack_saved(const RawSnapshot& raw) {
    if (raw.bytes.size() > kMaxSnapshotBytes)
        throw std::runtime_error("the state has grown too large for a snapshot");
    const std::vector<AssetRef> assets = with_needs(raw.assets);
    std::size_t total = 0;
    for (const AssetRef& asset : assets) total += asset->bytes().size();
    if (assets.size() > kMaxAssets || total > kMaxTotalAssetBytes)
        throw std::runtime_error("a state may name at most 4,096 assets, with 512 MiB together");

    PackedSnapshot packed{.id = raw.id,
                          .raw_bytes = static_cast<std::uint32_t>(raw.bytes.size()),
                          .compressed = std::make_shared<const Bytes>(compress(raw.bytes)),
                          .agreed_fingerprint = raw.agreed_fingerprint};
    std::map<AssetId, PackedAsset> before = std::exchange(assets_, {});
    for (const AssetRef& asset : assets) {
        PackedAsset& known = before[asset->id()];
        if (known.compressed == nullptr) {
            known.compressed = std::make_shared<const Bytes>(compress(asset->bytes()));
            known.entry = {asset->id(), digest({asset->bytes()}),
                           static_cast<std::uint32_t>(asset->bytes().size()),
                           static_cast<std::uint32_t>(known.compressed->size())};
        }
        packed.assets.push_back(assets_[asset->id()] = known);
    }
    return packed;
}

}  // namespace backstep::netcode
