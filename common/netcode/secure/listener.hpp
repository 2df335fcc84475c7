#pragma once

#include <deque>
#include <map>
#include <utility>

#include "netcode/protocol/rate_limit.hpp"
#include "netcode/secure/handshake.hpp"
#include "netcode/secure/path_watch.hpp"

namespace backstep::netcode {

/// A server's end. Until a sender has returned its cookie, the listener keeps nothing of it, computes no key,
/// and sends it fewer bytes than it got.
class Listener final : public SecureEnd {
public:
    /// Every player and spectator may be behind one router, and some of them be reconnecting.
    static constexpr std::size_t kMaxOfOneOrigin = kMaxPlayers + kMaxSpectators + 64;
    /// So that one machine cannot lock the others out.
    static constexpr std::size_t kMaxConnections = 3 * kMaxOfOneOrigin;
    /// A handshake takes about half a millisecond, so a flood of them leaves most of the time to the match.
    static constexpr Micros kHandshakeInterval = 2 * kMillisecond;
    /// After an outage, everyone connects at once.
    static constexpr std::size_t kMaxQueued = kMaxPlayers + kMaxSpectators;
    /// For each origin. The burst lets one machine fill every seat with bots.
    static constexpr Rate kHandshakeRate{300, 100 * kMillisecond};
    static constexpr Rate kWrongPasswordRate{5, 10 * kSecond};
    /// A cookie lasts for one or two of these.
    static constexpr Micros kCookiePeriod = 10 * kSecond;
    /// From the handshake to a client's first message.
    static constexpr Micros kPatience = 5 * kSecond;

    struct Config {
        KeyPair identity;
        Secret seed{};
        std::string password{};  ///< Empty: anyone may join.
    };

    Listener(Config config, SecureHost& host);

    [[nodiscard]] bool receive(Micros now, const Path& path, ByteView datagram) override;
    Micros advance(Micros now) override;
    void send(ConnectionId id, Channel channel, ByteView message) override;
    void close(ConnectionId id) override { connections_.erase(id); }

    /// All that it holds of anyone: connections, and handshakes that wait.
    [[nodiscard]] std::size_t held() const { return connections_.size() + queue_.size(); }
    /// Inits that `receive` took, and that then proved to be forged. Since the last call.
    std::uint64_t take_failed_handshakes() { return std::exchange(failed_handshakes_, 0); }

private:
    using InitDigest = Block<16>;

    struct Waiting {
        Path path;
        InitDigest digest;
        Bytes datagram;
    };
    struct Connection {
        enum class State : std::uint8_t { awaiting_proof, refused, opened, confirmed };

        Connection(Micros now, const Path& path, const NoiseHandshake::Keys& keys)
            : since(now),
              origin(path.remote.host.origin()),
              watch(path),
              sealer(keys.send),
              opener(keys.receive, true) {}

        State state = State::awaiting_proof;
        Micros since;
        Origin origin;
        PathWatch watch;
        Sealer sealer;
        Opener opener;
        PublicKey key{};
        InitDigest init{};
        Cpace::Tag client_tag{};
        Cpace::Tag server_tag{};
        Bytes accept;  ///< To repeat, as is the next.
        Bytes verdict;
    };

    [[nodiscard]] Cookie cookie_for(Micros period, const Endpoint& remote) const;
    bool take_init(Micros now, const Path& path, const Cookie& cookie, ByteView datagram);
    [[nodiscard]] bool has_room(Origin origin);
    [[nodiscard]] ConnectionId unused_id();
    bool shake_hands(Micros now, const Waiting& waiting);
    bool take_sealed(Micros now, const Path& path, ConnectionId id, Connection& connection,
                     ByteView datagram);
    bool take_proof(Micros now, ConnectionId id, Connection& connection, ByteView proof);
    void send_sealed(Connection& connection, const Path& path, SealKind kind, ByteView payload);
    void expire(ConnectionId id);

    Config config_;
    SecureHost& host_;
    SecretStream secrets_;
    Secret cookie_key_;
    OriginLimits handshakes_{kHandshakeRate};
    OriginLimits wrong_passwords_{kWrongPasswordRate};
    std::deque<Waiting> queue_;
    Micros next_handshake_ = 0;
    Micros next_expiry_ = 0;
    std::uint64_t failed_handshakes_ = 0;
    std::map<ConnectionId, Connection> connections_;
};

}  // namespace backstep::netcode
