// The assets of a desync report. It holds the small ones, and only names a level's triangles and textures.
#pragma once

#include <functional>

#include "netcode/desync/desync_report.hpp"

namespace backstep::netcode {

/// Of the states that are not null.
std::vector<ReportAsset> report_assets(std::initializer_list<const GameState*> states);

/// While it lives, the process holds what the report's states need, as far as that can be had.
struct HeldAssets {
    /// `find`, if set, gives the bytes of one that neither the report nor the process has; or none.
    explicit HeldAssets(const DesyncReport& report, const std::function<Bytes(const AssetId&)>& find = {});

    std::vector<AssetRef> assets;
    bool complete = true;
};

}  // namespace backstep::netcode
