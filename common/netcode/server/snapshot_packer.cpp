#include "netcode/server/snapshot_packer.hpp"

#include <stdexcept>

#include "netcode/protocol/snapshot.hpp"

namespace backstep::netcode {

RawSnapshot::RawSnapshot(const GameState& state) {
    state.save(bytes);
    if (bytes.size() > kMaxSnapshotBytes)
        throw std::runtime_error("the state has grown too large for a snapshot");
    state.list_assets(assets);
    assets = with_needs(assets);
    std::size_t total = 0;
    for (const AssetRef& asset : assets) total += asset->bytes().size();
    if (assets.size() > kMaxAssets || total > kMaxTotalAssetBytes)
        throw std::runtime_error("a state may name at most 4,096 assets, with 512 MiB together");
}

PackedSnapshot SnapshotPacker::pack(const RawSnapshot& raw) {
    PackedSnapshot packed{compress(raw.bytes), {}};
    std::map<AssetId, PackedAsset> before = std::exchange(assets_, {});
    for (const AssetRef& asset : raw.assets) {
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
