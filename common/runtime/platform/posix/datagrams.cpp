#include <bit>
#include <cstring>

#include "runtime/platform/socket_api.hpp"
#include "runtime/platform/udp_socket.hpp"

namespace backstep::runtime {
namespace {

/// For sendmsg and recvmsg: a datagram, the other side's address, and ours.
struct Envelope {
    Envelope(void* bytes, std::size_t size) : data{bytes, size} {}
    Envelope(const Envelope&) = delete;
    Envelope& operator=(const Envelope&) = delete;

    template <class Note>
    void attach(int level, int type, const Note& note) {
        const cmsghdr head{CMSG_LEN(sizeof note), level, type};
        std::memcpy(control.data(), &head, sizeof head);
        std::memcpy(control.data() + CMSG_LEN(0), &note, sizeof note);
        header.msg_controllen = CMSG_SPACE(sizeof note);
    }

    template <class Note>
    std::optional<Note> find(int level, int type) {
        for (cmsghdr* head = CMSG_FIRSTHDR(&header); head != nullptr; head = CMSG_NXTHDR(&header, head)) {
            if (head->cmsg_level != level || head->cmsg_type != type) continue;
            Note note{};
            std::memcpy(&note, CMSG_DATA(head), sizeof note);
            return note;
        }
        return std::nullopt;
    }

    SocketAddress remote;
    iovec data;
    alignas(cmsghdr)
        std::array<std::byte, CMSG_SPACE(sizeof(in_pktinfo)) + CMSG_SPACE(sizeof(in6_pktinfo))> control{};
    msghdr header{remote.get(), remote.size, &data, 1, control.data(), control.size(), 0};
};

}  // namespace

void prepare_datagrams(const Socket& socket, int family, bool on_any) {
    if (!on_any) return;
    set_option(socket, IPPROTO_IP, IP_PKTINFO, 1);
    if (family == AF_INET6) set_option(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
}

bool UdpSocket::send(const netcode::Endpoint& to, std::span<const std::byte> datagram,
                     const netcode::IpAddress& local) const {
    Envelope envelope(const_cast<std::byte*>(datagram.data()), datagram.size());
    envelope.remote = Address{to}.to_socket(family_);
    envelope.header.msg_namelen = envelope.remote.size;
    if (local.is_any()) {
        envelope.header.msg_controllen = 0;
    } else if (local.is_v4()) {
        envelope.attach(IPPROTO_IP, IP_PKTINFO,
                        in_pktinfo{.ipi_spec_dst = std::bit_cast<std::array<in_addr, 4>>(local).back()});
    } else {
        envelope.attach(IPPROTO_IPV6, IPV6_PKTINFO, in6_pktinfo{std::bit_cast<in6_addr>(local), to.scope});
    }
    return sendmsg(number(), &envelope.header, 0) >= 0;
}

std::optional<UdpSocket::Received> UdpSocket::receive(std::span<std::byte> buffer) const {
    Envelope envelope(buffer.data(), buffer.size());
    const ssize_t size = recvmsg(number(), &envelope.header, 0);
    if (size < 0) return std::nullopt;
    Received received{Address::from(envelope.remote.get()), static_cast<std::size_t>(size)};
    if (const auto v4 = envelope.find<in_pktinfo>(IPPROTO_IP, IP_PKTINFO)) {
        received.local = netcode::IpAddress::v4(std::bit_cast<std::array<std::uint8_t, 4>>(v4->ipi_spec_dst));
    } else if (const auto v6 = envelope.find<in6_pktinfo>(IPPROTO_IPV6, IPV6_PKTINFO)) {
        if (!IN6_IS_ADDR_MULTICAST(&v6->ipi6_addr))
            received.local = std::bit_cast<netcode::IpAddress>(v6->ipi6_addr);
    }
    return received;
}

}  // namespace backstep::runtime
