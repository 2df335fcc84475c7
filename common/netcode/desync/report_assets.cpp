#include "netcode/desync/report_assets.hpp"

#include <backstep/error.hpp>

namespace backstep::netcode {

std::vector<ReportAsset> report_assets(std::initializer_list<const GameState*> states) {
    std::vector<AssetRef> named;
    for (const GameState* state : states) {
        if (state != nullptr) state->list_assets(named);
    }
    std::vector<ReportAsset> listed;
    for (const AssetRef& asset : with_needs(named)) {
        const bool held = asset->kind() == AssetKind::data || asset->kind() == AssetKind::compound;
        listed.push_back({asset->id(), held ? Bytes(asset->bytes().begin(), asset->bytes().end()) : Bytes()});
    }
    return listed;
}

HeldAssets::HeldAssets(const DesyncReport& report, const std::function<Bytes(const AssetId&)>& find) {
    for (const auto& [id, bytes] : report.assets) {
        try {
            AssetRef asset = Asset::find(id);
            if (asset == nullptr) asset = Asset::from_bytes(bytes.empty() && find ? find(id) : bytes);
            complete = complete && asset->id() == id;
            assets.push_back(std::move(asset));
        } catch (const DecodeError&) {
            complete = false;
        }
    }
}

}  // namespace backstep::netcode
