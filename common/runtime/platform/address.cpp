#include "runtime/platform/address.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "runtime/platform/socket_api.hpp"

namespace backstep::runtime {
namespace {

constexpr std::size_t kV4At = 12;

template <class Native>
SocketAddress stored(const Native& socket) {
    SocketAddress address{.size = sizeof socket};
    std::memcpy(&address.storage, &socket, sizeof socket);
    return address;
}

}  // namespace

Address Address::loopback_v6(std::uint16_t port) {
    return {{std::bit_cast<netcode::IpAddress>(in6addr_loopback), port}};
}

Address Address::from(const sockaddr* socket) {
    if (socket->sa_family == AF_INET) {
        sockaddr_in v4{};
        std::memcpy(&v4, socket, sizeof v4);
        return {{netcode::IpAddress::v4(std::bit_cast<std::array<std::uint8_t, 4>>(v4.sin_addr)),
                 ntohs(v4.sin_port)}};
    }
    sockaddr_in6 v6{};
    std::memcpy(&v6, socket, sizeof v6);
    return {{std::bit_cast<netcode::IpAddress>(v6.sin6_addr), ntohs(v6.sin6_port), v6.sin6_scope_id}};
}

int Address::family() const {
    return host.is_v4() ? AF_INET : AF_INET6;
}

SocketAddress Address::to_socket(int socket_family) const {
    if (socket_family == AF_INET6 || !host.is_v4()) {
        sockaddr_in6 v6{.sin6_family = AF_INET6, .sin6_port = htons(port)};
        v6.sin6_addr = std::bit_cast<in6_addr>(host);
        v6.sin6_scope_id = scope;
        return stored(v6);
    }
    sockaddr_in v4{.sin_family = AF_INET, .sin_port = htons(port)};
    std::memcpy(&v4.sin_addr, &host.bytes[kV4At], sizeof v4.sin_addr);
    return stored(v4);
}

bool Address::is_loopback() const {
    return host.is_v4() ? host.bytes[kV4At] == 127 : host == loopback_v6().host;
}

std::string Address::str() const {
    start_sockets();
    SocketAddress socket = to_socket(family());
    std::array<char, NI_MAXHOST> text{};
    getnameinfo(socket.get(), socket.size, text.data(), NI_MAXHOST, nullptr, 0, NI_NUMERICHOST);
    return host.is_v4() ? fmt::format("{}:{}", text.data(), port) : fmt::format("[{}]:{}", text.data(), port);
}

std::string address_text(const netcode::IpAddress& address) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(Address{{address}}.family(), &address.bytes[address.is_v4() ? kV4At : 0], text.data(),
              text.size());
    return text.data();
}

std::optional<netcode::IpAddress> parse_address(const std::string& text) {
    netcode::IpAddress v4 = netcode::IpAddress::v4({});
    if (inet_pton(AF_INET, text.c_str(), &v4.bytes[kV4At]) == 1) return v4;
    netcode::IpAddress v6;
    return inet_pton(AF_INET6, text.c_str(), v6.bytes.data()) == 1 ? std::optional(v6) : std::nullopt;
}

Address local_side(const std::vector<Address>& remotes) {
    const bool are_near = std::ranges::all_of(remotes, &Address::is_loopback);
    const auto v4 = std::ranges::count(remotes, AF_INET, &Address::family);
    if (v4 == std::ssize(remotes)) return are_near ? Address::loopback() : Address::any_v4();
    return are_near && v4 == 0 ? Address::loopback_v6() : Address{};
}

std::vector<Address> resolve(std::string host, std::uint16_t port) {
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    start_sockets();
    const addrinfo wanted{.ai_family = AF_UNSPEC, .ai_socktype = SOCK_DGRAM};
    addrinfo* first = nullptr;
    if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &first);
        error != 0)
        throw std::runtime_error("cannot find the host '" + host + "': " + gai_strerror(error));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, freeaddrinfo);
    std::vector<Address> addresses;
    for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
        const Address address = Address::from(entry->ai_addr);
        if (std::ranges::find(addresses, address) == addresses.end()) addresses.push_back(address);
    }
    std::ranges::stable_sort(addresses, {}, &Address::family);
    return addresses;
}

}  // namespace backstep::runtime
