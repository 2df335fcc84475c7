#include "runtime/transport/network.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "base/assert.hpp"
#include "base/spill_queue.hpp"
#include "netcode/secure/dialer.hpp"
#include "netcode/secure/listener.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/udp_socket.hpp"
#include "runtime/transport/connection.hpp"
#include "runtime/transport/first_release.hpp"

namespace backstep::runtime {
namespace {

using netcode::Bytes;
using netcode::ByteView;
using netcode::Channel;
using netcode::ConnectionId;
using netcode::PeerId;
using Kind = NetworkEvent::Kind;

/// A quarter of it holds four packets for each player and spectator.
constexpr std::size_t kServerQueue = 16 * (kMaxPlayers + netcode::kMaxSpectators);
constexpr std::size_t kClientQueue = 1024;
/// How many reliable messages of one connection may wait for room in a full queue. A join takes about 25.
constexpr std::size_t kMaxSpilledOfOnePeer = 256;

constexpr Micros kServiceInterval = 5 * kMillisecond;
/// In one turn, so that neither a flood nor a snapshot for everyone starves anything else.
constexpr int kMaxDatagramsAtOnce = 256;
constexpr int kMaxCommandsAtOnce = 256;
constexpr Micros kLastAnswerWait = 500 * kMillisecond;
constexpr Micros kGoodbyeWait = 500 * kMillisecond;
/// A client repeats its goodbye until it hears the answer. For this long, that is not counted as a fault.
constexpr Micros kGoodbyeEcho = 2 * kSecond;

std::uint64_t wire_bytes(const netcode::Endpoint& remote, std::size_t payload) {
    return payload + (remote.host.is_v4() ? 28 : 48);
}

struct Command {
    enum class Action : std::uint8_t { send, disconnect, cut_off };
    PeerId peer = 0;
    Action action = Action::send;
    Message message;
};

Message message_of(Channel channel, netcode::ByteView bytes) {
    BACKSTEP_ASSERT(bytes.size() <= netcode::kMaxMessageBytes);
    Message message{.channel = channel, .size = bytes.size()};
    std::ranges::copy(bytes, message.buffer.begin());
    return message;
}

}  // namespace

class Network::Thread final : netcode::SecureHost, Connection::Owner {
public:
    explicit Thread(const Listen& listen) : Thread(listen.address, kServerQueue) {
        listing_ = listen.listing;
        players_ = listing_.players;
        end_ = &listener_.emplace(netcode::Listener::Config{netcode::KeyPair(listen.identity),
                                                            netcode::random_secret(), listen.password},
                                  static_cast<SecureHost&>(*this));
        thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    }

    explicit Thread(const Connect& connect) : Thread(local_side(connect.server.addresses), kClientQueue) {
        const std::vector<Address>& addresses = connect.server.addresses;
        end_ = &dialer_.emplace(netcode::Dialer::Config{{addresses.begin(), addresses.end()},
                                                        netcode::KeyPair(connect.identity),
                                                        netcode::random_secret(),
                                                        connect.password,
                                                        connect.server.key},
                                static_cast<SecureHost&>(*this));
        give_up_at_ = clock_now() + connect.patience + kLastAnswerWait;
        thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    }

private:
    friend class Network;

    Thread(Address local, std::size_t queue)
        : socket_(local),
          address_(socket_.address()),
          reserve_(queue / 4),
          events_(queue),
          commands_(queue) {}

    // On the owner's thread.

    void queue(const Command& command) {
        if (command.message.channel == Channel::chunks) {
            // A new match sends everyone a snapshot at once, which must leave room for the ticks.
            commands_.offer(command, 2 * reserve_);
        } else if (command.message.channel != Channel::control) {
            commands_.offer(command, reserve_);
        } else if (commands_.spilled(command.peer) <= kMaxSpilledOfOnePeer &&
                   commands_.push(command, command.peer) == kMaxSpilledOfOnePeer) {
            commands_.push(Command{.peer = command.peer, .action = Command::Action::cut_off}, command.peer);
        }
    }

    // On the network thread.

    void run(const std::stop_token& stop) {
        while (!stop.stop_requested()) service();
        if (abandoned_) return;
        while (carry_out_commands()) {
        }
        for (const auto& [peer, connection] : peers_) connection->say_goodbye();
        for (const Micros until = clock_now() + kGoodbyeWait; !peers_.empty() && clock_now() < until;)
            service();
    }

    void service() {
        const bool more_to_send = carry_out_commands();
        const bool busy = !connections_.empty();
        const bool more = read_datagrams();
        const Micros now = clock_now();
        for (auto next = connections_.begin(); next != connections_.end();) {
            Connection& connection = (next++)->second;
            if (const std::optional<Kind> ending = connection.service(now)) close(connection, *ending);
        }
        Micros due = end_->advance(now);
        if (listener_) rejected_ += listener_->take_failed_handshakes();
        if (give_up_at_ && now >= *give_up_at_) fail({.kind = Kind::unanswered});

        if (more || more_to_send) return;
        if (busy || !connections_.empty()) due = std::min(due, now + kServiceInterval);
        wait_readable(std::array{wake_event_.number(), socket_.number()}, due - clock_now());
        wake_event_.clear();
    }

    /// True if more may be waiting.
    bool carry_out_commands() {
        const Micros now = clock_now();
        Command command;
        for (int count = 0; count < kMaxCommandsAtOnce; ++count) {
            if (!commands_.pop(command)) return false;
            const auto found = peers_.find(command.peer);
            if (found == peers_.end()) continue;
            Connection& connection = *found->second;
            switch (command.action) {
                case Command::Action::send:
                    connection.send(now, command.message.channel, command.message.bytes());
                    break;
                case Command::Action::disconnect: connection.say_goodbye(); break;
                case Command::Action::cut_off: connection.cut_off(); break;
            }
        }
        return true;
    }

    /// True if more may be waiting.
    bool read_datagrams() {
        std::array<std::byte, netcode::kMaxDatagramBytes + 1> buffer;
        for (int count = 0; count < kMaxDatagramsAtOnce; ++count) {
            const std::optional<UdpSocket::Received> received = socket_.receive(buffer);
            if (!received) return false;
            bytes_received_ += wire_bytes(received->from, received->size);
            const ByteView datagram = std::span(buffer).first(received->size);
            // A client lets the kernel choose its own address, which may change.
            const netcode::Path path{received->from, listener_ ? received->local : netcode::IpAddress{}};
            if (!end_->receive(clock_now(), path, datagram) && !answer_stranger(path, datagram) &&
                !has_just_left(datagram))
                ++rejected_;
        }
        return true;
    }

    [[nodiscard]] bool has_just_left(ByteView datagram) const {
        const auto found = goodbyes_.find(netcode::connection_of(datagram));
        return found != goodbyes_.end() && clock_now() - found->second < kGoodbyeEcho;
    }

    bool answer_stranger(const netcode::Path& path, ByteView datagram) {
        if (!listener_) return false;
        const std::scoped_lock lock(listing_mutex_);
        listing_.players = players_;
        std::optional<Bytes> answer =
            responder_.answer(clock_now(), path.remote.host.origin(), datagram, listing_);
        if (!answer) answer = answer_first_release(datagram);
        if (answer) transmit(path, *answer);
        return answer.has_value();
    }

    Connection& add_connection(ConnectionId id) {
        const Connection::Setup setup{*end_, pipe_, *this, listener_.has_value()};
        return connections_.try_emplace(id, setup, id, clock_now()).first->second;
    }

    void close(const Connection& connection, Kind how) {
        const ConnectionId id = connection.id;
        if (peers_.erase(connection.peer) != 0) report({.kind = how, .peer = connection.peer});
        if (listener_ && how == Kind::closed) {
            const Micros now = clock_now();
            std::erase_if(goodbyes_, [&](const auto& entry) { return now - entry.second >= kGoodbyeEcho; });
            goodbyes_[id] = now;
        }
        connections_.erase(id);
        end_->close(id);
    }

    /// For a client that will not get in.
    void fail(const NetworkEvent& event) {
        give_up_at_.reset();
        end_->close(netcode::Dialer::kOnly);
        report(event);
    }

    // What the secure end asks and tells.

    void transmit(const netcode::Path& path, ByteView datagram) override {
        if (socket_.send(path.remote, datagram, path.local)) {
            bytes_sent_ += wire_bytes(path.remote, datagram.size());
        } else {
            ++failed_sends_;
        }
    }
    Bytes greeting() override {
        connections_.clear();
        return add_connection(netcode::Dialer::kOnly).greet(clock_now());
    }
    Bytes opened(ConnectionId id, const netcode::Endpoint& remote, const netcode::PublicKey& key,
                 ByteView first) override {
        Connection& connection = add_connection(id);
        connection.address = {remote};
        connection.key = key;
        return connection.open(clock_now(), first);
    }
    void deliver(ConnectionId id, Channel channel, ByteView message) override {
        connections_.at(id).receive(clock_now(), channel, message);
    }
    void refused(const netcode::Endpoint& remote, const std::string& reason) override {
        const NetworkEvent event{.kind = Kind::refused,
                                 .address = {remote},
                                 .message = message_of(Channel::control, netcode::bytes_of(reason))};
        if (dialer_) return fail(event);
        events_.offer(event, reserve_);
    }
    void moved(ConnectionId id, const netcode::Endpoint& remote) override {
        Connection& connection = connections_.at(id);
        connection.address = {remote};
        if (connection.peer != 0)
            events_.offer(NetworkEvent{.kind = Kind::moved, .peer = connection.peer, .address = {remote}},
                          reserve_);
    }
    void expired(ConnectionId id) override { close(connections_.at(id), Kind::lost); }

    // What the connections tell.

    PeerId on_connected(Connection& connection) override {
        // While the owner is not keeping up, new connections would make the spill grow without bound.
        if (events_.spilling()) return 0;
        give_up_at_.reset();
        peers_.emplace(++last_peer_, &connection);
        report({.kind = Kind::connected,
                .peer = last_peer_,
                .address = connection.address,
                .key = connection.key});
        return last_peer_;
    }
    bool on_message(PeerId peer, Channel channel, ByteView message) override {
        const NetworkEvent event{.peer = peer, .time = clock_now(), .message = message_of(channel, message)};
        return channel == Channel::control ? events_.push(event, peer) < kMaxSpilledOfOnePeer
                                           : events_.offer(event, reserve_);
    }
    void on_rejected() override { ++rejected_; }

    /// For the events that the owner must not miss.
    void report(NetworkEvent event) {
        event.time = clock_now();
        events_.push(event, event.peer);
    }

    const UdpSocket socket_;
    const Address address_;
    const std::size_t reserve_;  ///< The part of each queue that only reliable messages may use.

    SpillQueue<NetworkEvent> events_;
    SpillQueue<Command> commands_;
    WakeEvent wake_event_;
    std::atomic<bool> abandoned_ = false;
    std::atomic<std::uint16_t> players_ = 0;
    std::atomic<std::uint64_t> bytes_sent_ = 0;
    std::atomic<std::uint64_t> bytes_received_ = 0;
    std::atomic<std::uint64_t> rejected_ = 0;
    std::atomic<std::uint64_t> failed_sends_ = 0;

    std::mutex listing_mutex_;
    netcode::ServerListing listing_;

    netcode::QueryResponder responder_;
    std::optional<netcode::Listener> listener_;  ///< A server has this, and a client the next.
    std::optional<netcode::Dialer> dialer_;
    netcode::SecureEnd* end_ = nullptr;
    const EnetPipe pipe_;
    std::map<ConnectionId, Connection> connections_;
    std::map<PeerId, Connection*> peers_;
    std::map<ConnectionId, Micros> goodbyes_;  ///< The rate of handshakes bounds it.
    PeerId last_peer_ = 0;
    std::optional<Micros> give_up_at_;

    std::jthread thread_;
};

Network::Network(const Listen& listen) : thread_(std::make_unique<Thread>(listen)) {}

Network::Network(const Connect& connect) : thread_(std::make_unique<Thread>(connect)) {}

Network::~Network() {
    thread_->thread_.request_stop();
    flush();
}

bool Network::poll(NetworkEvent& event) {
    return thread_->events_.pop(event);
}

void Network::send(PeerId peer, Channel channel, netcode::ByteView message) {
    thread_->queue({.peer = peer, .message = message_of(channel, message)});
}

void Network::disconnect(PeerId peer) {
    thread_->queue({.peer = peer, .action = Command::Action::disconnect});
}

void Network::flush() {
    thread_->wake_event_.signal();
}

void Network::set_players(int players) {
    thread_->players_ = static_cast<std::uint16_t>(players);
}

void Network::set_scene(std::string scene) {
    const std::scoped_lock lock(thread_->listing_mutex_);
    thread_->listing_.scene = std::move(scene);
}

void Network::abandon() {
    thread_->abandoned_ = true;
}

Address Network::address() const {
    return thread_->address_;
}

std::uint64_t Network::bytes_sent() const {
    return thread_->bytes_sent_;
}

std::uint64_t Network::bytes_received() const {
    return thread_->bytes_received_;
}

std::uint64_t Network::rejected_packets() const {
    return thread_->rejected_;
}

std::uint64_t Network::failed_sends() const {
    return thread_->failed_sends_;
}

}  // namespace backstep::runtime
