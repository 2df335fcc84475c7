#pragma once

#include "netcode/client/client_core.hpp"
#include "netcode/protocol/link_model.hpp"
#include "netcode/secure/seal.hpp"
#include "netcode/server/server_core.hpp"

namespace backstep::netbench {

using namespace netcode;

/// The real server and clients, tick by tick over 100 ms with 2% loss, with a stopwatch on the server alone.
class Rig final : ServerHost {
public:
    struct Packet {
        PeerId peer = 0;
        Channel channel = Channel::control;
        Bytes bytes;
    };
    using Packets = std::vector<Packet>;

    /// `game` must outlive it.
    Rig(const GameDefinition& game, const std::string& scene, int bots);

    /// Without a `config` the connection has no client, and says what `run_server` is given.
    void connect(const std::optional<ClientConfig>& config);
    /// The latest client leaves.
    void disconnect_last();
    [[nodiscard]] ClientCore& last_client() { return clients_.back().core.value(); }
    /// Throws unless the server has compared hashes of each client.
    void require_all_in_sync() const;

    /// Gives what reaches the server before its next tick.
    Packets run_clients();
    struct Cost {
        double us = 0;  ///< For opening, reading, the tick, and sealing what it sends.
        bool began_snapshot = false;
        bool sent_chunks = false;
    };
    /// Snapshots are packed afterwards, off the stopwatch, as a worker would.
    Cost run_server(const Packets& arrivals);

private:
    static constexpr std::size_t kOneWayTicks = 3;

    struct Client final : ClientHost {
        Client(Rig& its_rig, PeerId its_peer) : rig(its_rig), peer(its_peer) {}
        void send(Channel channel, ByteView message) override { rig.post(rig.up_, peer, channel, message); }

        Rig& rig;
        PeerId peer;
        Sealer up{Cipher(Secret{1}), 2};
        Opener opener{Cipher(Secret{1}), true};
        Sealer down{Cipher(Secret{2}), 0};
        std::unique_ptr<Game> game;
        std::unique_ptr<Controller> player;
        std::optional<ClientCore> core;
    };
    using Line = std::array<Packets, kOneWayTicks>;

    [[nodiscard]] Micros now() const { return server_.history().tick() * kSecond / 60; }
    [[nodiscard]] std::size_t stage() const {
        return static_cast<std::size_t>(server_.history().tick()) % kOneWayTicks;
    }
    /// Null once it has left.
    Client* find(PeerId peer) { return by_peer_[peer]; }
    void post(Line& line, PeerId peer, Channel channel, ByteView message);

    void send(PeerId peer, Channel channel, ByteView message) override;
    void disconnect(PeerId /*peer*/) override { throw std::runtime_error("the server refused a client"); }
    void flush() override {}
    void compress_snapshot(RawSnapshot raw) override { snapshots_.push_back(std::move(raw)); }
    void notify(const ServerEvent& /*event*/) override {}

    const GameDefinition& game_;
    std::unique_ptr<Game> rules_;
    ServerCore server_;
    SnapshotPacker packer_;
    std::vector<RawSnapshot> snapshots_;
    std::vector<PackedSnapshot> packed_;
    std::deque<Client> clients_;
    std::vector<Client*> by_peer_{nullptr};
    LinkModel link_{kWan, 1};
    Line up_;
    Line down_;
    bool sent_chunks_ = false;
};

}  // namespace backstep::netbench
