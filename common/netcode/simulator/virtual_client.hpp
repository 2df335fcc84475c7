#pragma once

#include "netcode/client/client_core.hpp"
#include "netcode/simulator/virtual_match.hpp"

namespace backstep::netcode {

/// The real client logic in a VirtualMatch, with a link and a clock of its own. Derive from it to hear what
/// the client reports. It must not outlive the match.
class VirtualClient : public ClientHost {
public:
    using Cache = std::map<AssetId, Bytes>;

    struct Setup {
        LinkProfile link;
        ClientConfig config;
        std::unique_ptr<Game> game;
        std::unique_ptr<Controller> controller;
        std::optional<Origin> origin;  ///< Empty: a machine of its own.
        double clock_speed = 1;
        std::shared_ptr<Cache> cache{};  ///< Null: it downloads all assets.
    };

    VirtualClient(VirtualMatch& match, Setup setup);
    VirtualClient(const VirtualClient&) = delete;
    VirtualClient& operator=(const VirtualClient&) = delete;
    ~VirtualClient() override { end(DisconnectReason::lost); }

    [[nodiscard]] PeerId peer() const { return peer_; }
    [[nodiscard]] Micros local_time() const;
    [[nodiscard]] ClientCore& core() { return core_; }
    [[nodiscard]] const ClientCore& core() const { return core_; }
    [[nodiscard]] Controller& controller() { return *controller_; }
    [[nodiscard]] const VirtualLink::Traffic& up() const { return up_.traffic(); }
    [[nodiscard]] const VirtualLink::Traffic& down() const { return down_.traffic(); }
    [[nodiscard]] VirtualLink& up_link() { return up_; }
    [[nodiscard]] VirtualLink& down_link() { return down_; }
    [[nodiscard]] std::uint64_t bytes_up() const { return up().bytes + down().reverse_bytes; }
    [[nodiscard]] std::uint64_t bytes_down() const { return down().bytes + up().reverse_bytes; }
    /// The server's figures for this client, while it is admitted.
    [[nodiscard]] std::optional<PlayerStats> on_server() const { return match_.server().stats_of(peer_); }

    void set_link(const LinkProfile& profile);
    /// Nothing gets through, either way.
    void drop_for(Micros time);
    /// The process does not run. Reliable messages wait for it, and others are lost.
    void suspend_for(Micros time) { suspended_until_ = match_.now() + time; }
    /// The process ends. Without a goodbye the server notices only after kTimeout.
    void end(DisconnectReason reason);

    Micros step_cost = 0;  ///< Virtual time that each step takes.

protected:
    virtual void on_pass(const TickSample& /*sample*/) {}

private:
    void send(Channel channel, ByteView message) final { up_.send(channel, message); }
    std::optional<Bytes> cached_asset(const AssetEntry& entry) final;
    void cache_asset(const AssetEntry& entry, Bytes&& compressed) final;
    void take(Channel channel, ByteView message);
    void wake_at(Micros time);
    void wake();

    VirtualMatch& match_;
    Micros round_trip_;
    Micros clock_start_;
    double clock_speed_;
    std::shared_ptr<Cache> cache_;
    VirtualLink up_;
    VirtualLink down_;
    PeerId peer_;
    std::unique_ptr<Game> game_;
    std::unique_ptr<Controller> controller_;
    ClientCore core_;

    std::shared_ptr<bool> running_ = std::make_shared<bool>(true);
    Micros suspended_until_ = 0;
    std::vector<Bytes> waiting_;
};

}  // namespace backstep::netcode
