#pragma once

#include "netcode/client/host.hpp"
#include "netcode/protocol/transfer.hpp"

namespace backstep::netcode {

/// Gets the assets that a server offers: from those that it holds, from the host's cache, or from the server.
class AssetDownload {
public:
    explicit AssetDownload(ClientHost& host) : host_(host) {}

    /// False if the list grows past a limit.
    [[nodiscard]] bool add(const AssetOffer& offer);
    /// When the snapshot begins. It asks for what is lacking, and tells `receiver` to expect that.
    void start(SnapshotReceiver& receiver);
    /// Gives up what has not been finished, as the server has gone on to another match.
    void abandon();
    /// Checks and caches what has arrived. Throws DecodeError.
    void collect(SnapshotReceiver& receiver);
    /// Once all is collected. From then on the process holds the assets. Throws DecodeError.
    void finish();

    [[nodiscard]] std::uint64_t downloaded_bytes() const { return downloaded_bytes_; }

private:
    struct Item {
        AssetEntry entry;
        AssetRef asset{};
        Bytes raw{};  ///< Until `finish`, since what it needs may come later.
    };

    bool find_at_hand(Item& item);

    ClientHost& host_;
    std::optional<std::vector<Item>> offered_;
    std::size_t offered_bytes_ = 0;
    std::vector<Item> items_;
    std::vector<std::size_t> awaited_;  ///< Places in `items_`, the next one last.
    std::uint64_t downloaded_bytes_ = 0;
};

}  // namespace backstep::netcode
