#pragma once

#include <filesystem>

#include "netcode/protocol/messages.hpp"

namespace backstep::runtime {

/// The assets that clients have downloaded, one compressed file each. Several processes may share the folder,
/// and anyone may delete from it at any time.
class AssetCache {
public:
    /// Past either limit, the files that were used longest ago go. Files with other names are left alone.
    static constexpr std::uintmax_t kMaxBytes = std::uintmax_t{1} << 30;
    static constexpr std::size_t kMaxFiles = 4 * kMaxAssets;

    /// An empty folder means `assets` in the game's folder under the XDG cache folder.
    AssetCache(const std::string& folder, const std::string& game, std::uintmax_t max_bytes = kMaxBytes);

    /// Unchecked. It counts as a use.
    [[nodiscard]] std::optional<netcode::Bytes> find(const netcode::AssetEntry& entry) const;
    /// The asset's own bytes, unchecked; or none.
    [[nodiscard]] netcode::Bytes unpacked(const AssetId& id) const;
    /// Throws std::system_error. It may run beside the two above.
    void store(const netcode::AssetEntry& entry, netcode::ByteView compressed);

private:
    [[nodiscard]] std::filesystem::path path_of(const netcode::AssetEntry& entry) const;
    void make_room(std::uintmax_t bytes);

    std::filesystem::path folder_;  ///< Empty for a user without a home.
    std::uintmax_t max_bytes_;
    /// What may be stored before the folder is looked at again.
    std::uintmax_t spare_bytes_ = 0;
    std::size_t spare_files_ = 0;
};

}  // namespace backstep::runtime
