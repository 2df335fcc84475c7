#include "netcode/client/asset_download.hpp"

#include <backstep/archive.hpp>

#include "netcode/protocol/snapshot.hpp"

namespace backstep::netcode {
namespace {

Bytes unpack(const AssetEntry& entry, ByteView compressed) {
    Bytes raw = decompress(compressed, entry.raw_bytes);
    Reader::require(digest({raw}) == entry.digest, "an asset does not have the announced hash");
    return raw;
}

}  // namespace

bool AssetDownload::add(const AssetOffer& offer) {
    if (!offered_) {
        offered_.emplace();
        offered_bytes_ = 0;
    }
    for (const AssetEntry& entry : offer.entries) {
        offered_bytes_ += entry.raw_bytes;
        if (offered_->size() == kMaxAssets || offered_bytes_ > kMaxTotalAssetBytes) return false;
        offered_->push_back({entry});
    }
    return true;
}

bool AssetDownload::find_at_hand(Item& item) {
    if (const auto held = std::ranges::find(items_, item.entry, &Item::entry); held != items_.end()) {
        item.asset = held->asset;
        return true;
    }
    try {
        if (const std::optional<Bytes> cached = host_.cached_asset(item.entry))
            item.raw = unpack(item.entry, *cached);
    } catch (const DecodeError&) {
        return false;  // the download replaces the damaged file
    }
    return !item.raw.empty();
}

void AssetDownload::start(SnapshotReceiver& receiver) {
    if (!offered_) return;
    std::vector<Item> items = std::move(*offered_);
    offered_.reset();
    AssetRequest request{receiver.begin().epoch, std::vector<std::uint8_t>((items.size() + 7) / 8)};
    for (std::size_t place = 0; place < items.size(); ++place) {
        if (find_at_hand(items[place])) continue;
        request.bits[place / 8] |= static_cast<std::uint8_t>(1U << place % 8);
        receiver.expect(items[place].entry.compressed_bytes);
        awaited_.push_back(place);
    }
    items_ = std::move(items);
    std::ranges::reverse(awaited_);
    if (!awaited_.empty()) host_.send(Channel::control, encode(std::move(request)));
}

void AssetDownload::abandon() {
    offered_.reset();
    awaited_.clear();
    std::erase_if(items_, [](const Item& item) { return item.asset == nullptr; });
}

void AssetDownload::collect(SnapshotReceiver& receiver) {
    while (std::optional<Bytes> compressed = receiver.take_part()) {
        Item& item = items_[awaited_.back()];
        awaited_.pop_back();
        item.raw = unpack(item.entry, *compressed);
        downloaded_bytes_ += compressed->size();
        host_.cache_asset(item.entry, std::move(*compressed));
    }
}

void AssetDownload::finish() {
    for (Item& item : items_) {
        if (item.asset == nullptr) item.asset = Asset::from_bytes(std::move(item.raw));
        Reader::require(item.asset->id() == item.entry.id, "an asset does not have the announced id");
    }
}

}  // namespace backstep::netcode
