#pragma once

#include <optional>
#include <string>
#include <vector>

#include "netcode/protocol/endpoint.hpp"

struct sockaddr;

namespace backstep::runtime {

inline constexpr std::uint16_t kDefaultPort = 27850;

/// As the socket calls take one.
struct SocketAddress {
    std::array<std::uint64_t, 16> storage{};
    std::uint16_t size = sizeof storage;

    [[nodiscard]] sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
};

/// An IPv4 or IPv6 address and a port. The default one, ::, stands for every interface in both.
struct Address : netcode::Endpoint {
    static Address loopback(std::uint16_t port = 0) {
        return {{netcode::IpAddress::v4({127, 0, 0, 1}), port}};
    }
    static Address loopback_v6(std::uint16_t port = 0);
    /// 0.0.0.0
    static Address any_v4(std::uint16_t port = 0) { return {{netcode::IpAddress::v4({}), port}}; }
    static Address from(const sockaddr* socket);

    /// AF_INET or AF_INET6.
    [[nodiscard]] int family() const;
    /// An IPv6 socket takes IPv4 addresses too, in its own form.
    [[nodiscard]] SocketAddress to_socket(int socket_family) const;
    [[nodiscard]] bool is_loopback() const;
    /// For example "192.168.1.20:27850" or "[fe80::1%eth0]:27850".
    [[nodiscard]] std::string str() const;
};

/// In numbers, without a port or a scope.
std::string address_text(const netcode::IpAddress& address);
/// The reverse. It looks no name up.
std::optional<netcode::IpAddress> parse_address(const std::string& text);

/// Where to bind in order to reach them all: loopback only, if that is enough.
Address local_side(const std::vector<Address>& remotes);

/// Each address of a host, IPv4 first. An IPv6 one may stand in brackets. Throws if there is none.
std::vector<Address> resolve(std::string host, std::uint16_t port);

struct Interface {
    Address address;
    netcode::IpAddress mask;
    bool broadcasts = false;
    bool multicasts = false;
};
/// Each address of each interface that is up, but for loopback. Throws.
std::vector<Interface> list_interfaces();

}  // namespace backstep::runtime
