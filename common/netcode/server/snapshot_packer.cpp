#include "netcode/server/snapshot_packer.hpp"

#include <stdexcept>

#include "netcode/desync/desync_report.hpp"
#include "netcode/protocol/pages.hpp"
#include "netcode/protocol/snapshot.hpp"

namespace backstep::netcode {

RawSnapshot::RawSnapshot(SnapshotId its_id, const GameState& its_state, const GameState* its_agreed,
                         bool compare)
    : id(its_id), state(&its_state), agreed(its_agreed), may_outline(compare) {
    if (!state->saves_on_any_thread()) save();
}

void RawSnapshot::save() {
    if (state == nullptr) return;
    SavedState made;
    state->save(made.bytes);
    state->list_assets(made.assets);
    if (agreed != nullptr) made.agreed_fingerprint = fingerprint(*agreed);
    saved = std::make_shared<const SavedState>(std::move(made));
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
    const SavedState& saved = *raw.saved;
    if (saved.bytes.size() > kMaxSnapshotBytes)
        throw std::runtime_error("the state has grown too large for a snapshot");
    if (raw.may_outline && saved.bytes.size() >= kLeastComparedBytes) {
        return {.id = raw.id,
                .raw_bytes = static_cast<std::uint32_t>(saved.bytes.size()),
                .outlined = raw.saved,
                .sections = hash_sections(saved.bytes)};
    }
    const Bytes patch = raw.held ? make_patch(saved.bytes, *raw.held) : Bytes();
    const Bytes& bytes = raw.held ? patch : saved.bytes;
    const std::vector<AssetRef> assets = with_needs(saved.assets);
    std::size_t total = 0;
    for (const AssetRef& asset : assets) total += asset->bytes().size();
    if (assets.size() > kMaxAssets || total > kMaxTotalAssetBytes)
        throw std::runtime_error("a state may name at most 4,096 assets, with 512 MiB together");

    PackedSnapshot packed{.id = raw.id,
                          .raw_bytes = static_cast<std::uint32_t>(bytes.size()),
                          .compressed = std::make_shared<const Bytes>(compress(bytes)),
                          .agreed_fingerprint = saved.agreed_fingerprint};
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
