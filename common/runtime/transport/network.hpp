#pragma once

#include <memory>

#include "netcode/protocol/discovery.hpp"
#include "runtime/transport/invite.hpp"

namespace backstep::runtime {

/// A fixed buffer, so that messages cross threads without the heap.
struct Message {
    netcode::Channel channel = netcode::Channel::control;
    std::size_t size = 0;
    std::array<std::byte, netcode::kMaxMessageBytes> buffer;

    [[nodiscard]] netcode::ByteView bytes() const { return std::span(buffer).first(size); }
};

struct NetworkEvent {
    enum class Kind : std::uint8_t {
        connected,
        message,
        closed,      ///< The other side said goodbye.
        lost,        ///< It stopped answering, or one side could not keep up with the other's messages.
        unanswered,  ///< The server that we were connecting to never answered.
        refused,     ///< The handshake with `address` failed. The message is the reason, as text.
        moved,       ///< A client is now at `address`.
    };
    Kind kind = Kind::message;
    netcode::PeerId peer = 0;
    Micros time = 0;  ///< Of arrival, on `clock_now()`.
    Address address;
    netcode::PublicKey key{};  ///< For `connected`: the other side's.
    Message message;

    [[nodiscard]] std::string reason() const {
        return {reinterpret_cast<const char*>(message.buffer.data()), message.size};
    }
};

/// A socket and its encrypted connections, on a thread of their own, so that connections stay alive and
/// arrivals are timed however busy the simulation is. One other thread talks to it through two bounded
/// queues. When a queue is half full, snapshots' chunks are dropped, and when it is nearly full, all
/// unreliable messages. When it is full, reliable ones wait, and a connection with 256 of them waiting is
/// lost. No other is.
class Network {
public:
    static constexpr Micros kConnectPatience = 5 * kSecond;

    struct Listen {
        Address address;
        netcode::ServerListing listing;  ///< The answer to those who look for servers.
        std::string password{};
        netcode::Secret identity = netcode::random_secret();
    };
    struct Connect {
        Invite server;
        std::string password{};
        netcode::Secret identity = netcode::random_secret();
        Micros patience = kConnectPatience;
    };

    /// Throws if the address cannot be used.
    explicit Network(const Listen& listen);
    explicit Network(const Connect& connect);
    /// Says goodbye to every peer, waiting up to half a second for their answers.
    ~Network();

    [[nodiscard]] bool poll(NetworkEvent& event);
    /// Queues the message until `flush`. One for a peer that has gone is dropped.
    void send(netcode::PeerId peer, netcode::Channel channel, netcode::ByteView message);
    /// After its reliable messages have arrived.
    void disconnect(netcode::PeerId peer);
    void flush();
    /// For the listing.
    void set_players(int players);
    void set_scene(std::string scene);
    /// The destructor will say no goodbye, so that a server keeps our player in the world while we
    /// reconnect.
    void abandon();

    // From any thread.
    [[nodiscard]] Address address() const;
    /// With seals, and UDP's and IP's headers.
    [[nodiscard]] std::uint64_t bytes_sent() const;
    [[nodiscard]] std::uint64_t bytes_received() const;
    /// Datagrams and messages that were forged, altered, replayed, oversized or part of a flood.
    [[nodiscard]] std::uint64_t rejected_packets() const;
    /// Datagrams that this machine refused to send, as when it has no route or a firewall forbids it.
    [[nodiscard]] std::uint64_t failed_sends() const;

private:
    class Thread;
    std::unique_ptr<Thread> thread_;
};

}  // namespace backstep::runtime
