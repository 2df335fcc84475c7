#include <backstep/archive.hpp>
#include <backstep/asset.hpp>

#include <map>
#include <set>

#include "base/hash.hpp"

namespace backstep {
namespace {

/// Of a chain of needs. It bounds the recursion that lists and frees them.
constexpr std::size_t kMaxDepth = 16;

struct Registry {
    std::mutex mutex;
    std::map<AssetId, std::weak_ptr<const Asset>> assets;
};

/// Never destroyed, since a static object may hold an asset.
Registry& registry() {
    static auto* const instance = new Registry;
    return *instance;
}

void append_with_needs(const AssetRef& asset, std::set<AssetId>& seen, std::vector<AssetRef>& out) {
    if (!seen.insert(asset->id()).second) return;
    for (const AssetRef& need : asset->needs()) append_with_needs(need, seen, out);
    out.push_back(asset);
}

}  // namespace

std::string AssetId::text() const {
    return hash_text(std::uint64_t{words[0]} << 32 | words[1]) +
           hash_text(std::uint64_t{words[2]} << 32 | words[3]);
}

Asset::Asset(const AssetId& id, std::vector<std::byte> bytes) : id_(id), bytes_(std::move(bytes)) {
    Reader reader(bytes_);
    std::uint32_t kind = 0;
    reader(kind);
    Reader::require(kind < static_cast<std::uint32_t>(AssetKind::count), "an asset's kind is unknown");
    kind_ = static_cast<AssetKind>(kind);
    for (std::size_t left = reader.read_count(sizeof(AssetId)); left > 0; --left) {
        AssetId need;
        reader(need);
        depth_ = std::max(depth_, needs_.emplace_back(require(need))->depth_ + 1);
    }
    Reader::require(depth_ <= kMaxDepth, "assets need each other in too long a chain");
    contents_ = std::span(bytes_).last(reader.remaining());
}

Asset::~Asset() {
    const std::lock_guard lock(registry().mutex);
    const auto entry = registry().assets.find(id_);
    if (entry != registry().assets.end() && entry->second.expired()) registry().assets.erase(entry);
}

AssetRef Asset::make(AssetKind kind, std::span<const std::byte> contents, std::span<const AssetRef> needs) {
    std::vector<std::byte> bytes;
    Writer writer(bytes);
    writer(static_cast<std::uint32_t>(kind), static_cast<std::uint32_t>(needs.size()));
    for (const AssetRef& need : needs) writer(need->id());
    if (bytes.size() + contents.size() > kMaxAssetBytes)
        throw std::length_error("an asset may have at most " + std::to_string(kMaxAssetBytes >> 20) + " MiB");
    bytes.insert(bytes.end(), contents.begin(), contents.end());
    return from_bytes(std::move(bytes));
}

AssetRef Asset::from_bytes(std::vector<std::byte> bytes) {
    Reader::require(bytes.size() <= kMaxAssetBytes, "an asset is too large");
    const AssetId id{wide_hash(bytes)};
    const AssetRef made(new Asset(id, std::move(bytes)));
    AssetRef held;
    {
        const std::lock_guard lock(registry().mutex);
        std::weak_ptr<const Asset>& entry = registry().assets[id];
        held = entry.lock();
        if (held == nullptr) entry = held = made;
    }
    Reader::require(same_bytes(held->bytes(), made->bytes()), "two assets have one hash");
    return held;
}

AssetRef Asset::find(const AssetId& id) {
    const std::lock_guard lock(registry().mutex);
    const auto entry = registry().assets.find(id);
    return entry != registry().assets.end() ? entry->second.lock() : nullptr;
}

AssetRef Asset::require(const AssetId& id) {
    AssetRef asset = find(id);
    if (asset == nullptr) throw DecodeError("the asset " + id.text() + " is missing");
    return asset;
}

std::vector<AssetRef> Asset::all() {
    std::vector<AssetRef> assets;
    const std::lock_guard lock(registry().mutex);
    for (const auto& [id, entry] : registry().assets) {
        if (AssetRef asset = entry.lock()) assets.push_back(std::move(asset));
    }
    return assets;
}

const void* Asset::decode(std::shared_ptr<const void> (*make_decoded)(const Asset&)) const {
    if (const void* ready = ready_.load(std::memory_order_acquire)) return ready;
    const std::lock_guard lock(decoding_);
    if (decoded_ == nullptr) decoded_ = make_decoded(*this);
    ready_.store(decoded_.get(), std::memory_order_release);
    return decoded_.get();
}

std::vector<AssetRef> with_needs(std::span<const AssetRef> assets) {
    std::set<AssetId> seen;
    std::vector<AssetRef> all;
    for (const AssetRef& asset : assets) append_with_needs(asset, seen, all);
    return all;
}

}  // namespace backstep
