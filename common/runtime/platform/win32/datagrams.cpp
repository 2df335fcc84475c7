#include "runtime/platform/socket_api.hpp"

#include <mswsock.h>

#include <bit>
#include <cstring>

#include "runtime/platform/udp_socket.hpp"

namespace backstep::runtime {
namespace {

/// Says to which address of ours a datagram came, or from which it goes.
template <class Info>
struct Note {
    WSACMSGHDR head;
    Info info;
};

template <class Buffer>
WSABUF buffer_of(Buffer* bytes, std::size_t size) {
    return {static_cast<ULONG>(size),
            reinterpret_cast<char*>(const_cast<std::remove_const_t<Buffer>*>(bytes))};
}

LPFN_WSARECVMSG find_receiver(const Socket& socket) {
    GUID name = WSAID_WSARECVMSG;
    LPFN_WSARECVMSG function = nullptr;
    DWORD size = 0;
    require(WSAIoctl(native(socket), SIO_GET_EXTENSION_FUNCTION_POINTER, &name, sizeof name,
                     static_cast<void*>(&function), sizeof function, &size, nullptr, nullptr) == 0);
    return function;
}

netcode::IpAddress destination_in(std::span<const std::byte> notes) {
    for (WSACMSGHDR head{}; notes.size() >= sizeof head;) {
        std::memcpy(&head, notes.data(), sizeof head);
        if (head.cmsg_len < sizeof head || head.cmsg_len > notes.size()) break;
        // Both kinds begin with the address.
        const std::span info = notes.first(head.cmsg_len).subspan(sizeof head);
        if (std::array<std::uint8_t, 4> v4{};
            head.cmsg_level == IPPROTO_IP && head.cmsg_type == IP_PKTINFO && info.size() >= sizeof v4) {
            std::memcpy(v4.data(), info.data(), sizeof v4);
            return netcode::IpAddress::v4(v4);
        }
        if (netcode::IpAddress v6;
            head.cmsg_level == IPPROTO_IPV6 && head.cmsg_type == IPV6_PKTINFO && info.size() >= sizeof v6) {
            std::memcpy(v6.bytes.data(), info.data(), sizeof v6);
            return v6;
        }
        notes = notes.subspan(std::min(notes.size(), (head.cmsg_len + 7) / 8 * 8));
    }
    return {};
}

}  // namespace

void prepare_datagrams(const Socket& socket, int family, bool on_any) {
    // Or each datagram to a closed port would make a later `receive` fail.
    BOOL reports = FALSE;
    DWORD size = 0;
    WSAIoctl(native(socket), SIO_UDP_CONNRESET, &reports, sizeof reports, nullptr, 0, &size, nullptr,
             nullptr);
    if (!on_any) return;
    set_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
    if (family == AF_INET6) set_option(socket, IPPROTO_IPV6, IPV6_PKTINFO, 1);
}

bool UdpSocket::send(const netcode::Endpoint& to, std::span<const std::byte> datagram,
                     const netcode::IpAddress& local) const {
    SocketAddress remote = Address{to}.to_socket(family_);
    WSABUF data = buffer_of(datagram.data(), datagram.size());
    const auto send_with = [&](WSABUF note) {
        WSAMSG message{remote.get(), remote.size, &data, 1, note, 0};
        DWORD sent = 0;
        return WSASendMsg(native(socket_), &message, 0, &sent, nullptr, nullptr) == 0;
    };
    if (local.is_any()) return send_with({});
    const Note<IN_PKTINFO> v4{{sizeof(WSACMSGHDR) + sizeof(IN_PKTINFO), IPPROTO_IP, IP_PKTINFO},
                              {std::bit_cast<std::array<IN_ADDR, 4>>(local).back(), 0}};
    const Note<IN6_PKTINFO> v6{{sizeof(WSACMSGHDR) + sizeof(IN6_PKTINFO), IPPROTO_IPV6, IPV6_PKTINFO},
                               {std::bit_cast<IN6_ADDR>(local), to.scope}};
    // Windows tells where a broadcast went, and not the interface's address. No answer can come from there.
    return send_with(local.is_v4() ? buffer_of(&v4, sizeof v4) : buffer_of(&v6, sizeof v6)) || send_with({});
}

std::optional<UdpSocket::Received> UdpSocket::receive(std::span<std::byte> buffer) const {
    static const auto receive_message = find_receiver(socket_);
    SocketAddress remote;
    WSABUF data = buffer_of(buffer.data(), buffer.size());
    alignas(WSACMSGHDR) std::array<std::byte, 128> notes{};
    WSAMSG message{remote.get(), remote.size, &data, 1, buffer_of(notes.data(), notes.size()), 0};
    DWORD size = 0;
    if (receive_message(native(socket_), &message, &size, nullptr, nullptr) != 0) {
        if (WSAGetLastError() != WSAEMSGSIZE) return std::nullopt;
        return Received{Address::from(remote.get()), buffer.size()};
    }
    return Received{Address::from(remote.get()), size,
                    destination_in(std::span(notes).first(message.Control.len))};
}

}  // namespace backstep::runtime
