#include "runtime/output/asset_cache.hpp"

#include <backstep/error.hpp>

#include <fmt/format.h>

#include "netcode/protocol/snapshot.hpp"
#include "runtime/output/recording_file.hpp"
#include "runtime/platform/files.hpp"
#include "runtime/platform/state_folder.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

/// The id and the digest; and what a file has in their place while it is written.
constexpr const char* kNames = R"([0-9a-f]+-[0-9a-f]+(-\d+)?\.asset(-part)?)";

std::optional<netcode::Bytes> read_file(const fs::path& path) {
    try {
        const netcode::ByteSource source = file_source(path.string());
        if (source.size > netcode::max_compressed_bytes(kMaxAssetBytes)) return {};
        netcode::Bytes bytes(source.size);
        source.read(0, bytes);
        return bytes;
    } catch (const DecodeError&) {
        return {};
    }
}

}  // namespace

AssetCache::AssetCache(const std::string& folder, const std::string& game, std::uintmax_t max_bytes)
    : folder_(folder), max_bytes_(max_bytes) {
    const fs::path base = user_folder(UserFolder::cache);
    if (folder.empty() && !base.empty()) folder_ = base / game / "assets";
}

fs::path AssetCache::path_of(const netcode::AssetEntry& entry) const {
    return folder_ / fmt::format("{}-{:02x}.asset", entry.id.text(), fmt::join(entry.digest, ""));
}

std::optional<netcode::Bytes> AssetCache::find(const netcode::AssetEntry& entry) const {
    if (folder_.empty()) return {};
    std::error_code missing;
    fs::last_write_time(path_of(entry), fs::file_time_type::clock::now(), missing);
    return read_file(path_of(entry));
}

netcode::Bytes AssetCache::unpacked(const AssetId& id) const {
    const std::string start = id.text();
    std::error_code missing;
    for (const fs::path& path : fs::directory_iterator(folder_, missing)) {
        if (path.extension() == ".asset" && path.filename().string().starts_with(start))
            return netcode::decompress_up_to(read_file(path).value_or(netcode::Bytes()), kMaxAssetBytes);
    }
    return {};
}

void AssetCache::store(const netcode::AssetEntry& entry, netcode::ByteView compressed) {
    if (folder_.empty() || compressed.size() > max_bytes_) return;
    make_private_folders(folder_);
    if (spare_files_ == 0 || spare_bytes_ < compressed.size()) make_room(compressed.size());
    --spare_files_;
    spare_bytes_ -= compressed.size();
    const NewFile file = create_unused(path_of(entry).replace_extension().string(), ".asset-part");
    std::error_code error = write_all(file.descriptor.number(),
                                      {reinterpret_cast<const char*>(compressed.data()), compressed.size()});
    if (!error) fs::rename(file.path, path_of(entry), error);
    if (!error) return;
    fs::remove(file.path);
    throw std::system_error(error, "cannot write to " + folder_.string());
}

void AssetCache::make_room(std::uintmax_t bytes) {
    spare_bytes_ = max_bytes_;
    spare_files_ = kMaxFiles;
    bool full = false;
    for (const DatedFile& file : newest_files(folder_, kNames)) {
        // Room for half of the files is made at once, so that many small ones do not each cost a look at the
        // folder.
        full = full || spare_bytes_ - bytes < file.bytes || spare_files_ == kMaxFiles / 2;
        if (std::error_code gone; full) {
            fs::remove(file.path, gone);
        } else {
            spare_bytes_ -= file.bytes;
            --spare_files_;
        }
    }
}

}  // namespace backstep::runtime
