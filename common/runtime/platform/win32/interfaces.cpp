#include "runtime/platform/socket_api.hpp"

#include <iphlpapi.h>

namespace backstep::runtime {
namespace {

netcode::IpAddress mask_of(const Address& address, std::size_t prefix_bits) {
    netcode::IpAddress mask = address.host.is_v4() ? netcode::IpAddress::v4({}) : netcode::IpAddress{};
    const std::size_t first = address.host.is_v4() ? 96 : 0;
    for (std::size_t bit = first; bit < std::min<std::size_t>(first + prefix_bits, 128); ++bit)
        mask.bytes[bit / 8] |= static_cast<std::uint8_t>(0x80U >> bit % 8);
    return mask;
}

}  // namespace

std::vector<Interface> list_interfaces() {
    constexpr ULONG kWithout = GAA_FLAG_SKIP_ANYCAST | GAA_FLAG_SKIP_MULTICAST | GAA_FLAG_SKIP_DNS_SERVER;
    start_sockets();
    std::vector<IP_ADAPTER_ADDRESSES> room;
    ULONG size = 16 << 10;
    ULONG status = ERROR_BUFFER_OVERFLOW;
    for (int attempt = 0; attempt < 4 && status == ERROR_BUFFER_OVERFLOW; ++attempt) {
        room.resize(size / sizeof(IP_ADAPTER_ADDRESSES) + 1);
        status = GetAdaptersAddresses(AF_UNSPEC, kWithout, nullptr, room.data(), &size);
    }
    if (status == ERROR_NO_DATA) return {};
    if (status != NO_ERROR) throw std::runtime_error("cannot list the network interfaces");

    std::vector<Interface> interfaces;
    for (const IP_ADAPTER_ADDRESSES* adapter = room.data(); adapter != nullptr; adapter = adapter->Next) {
        if (adapter->OperStatus != IfOperStatusUp || adapter->IfType == IF_TYPE_SOFTWARE_LOOPBACK) continue;
        const bool shared = adapter->IfType != IF_TYPE_PPP && adapter->IfType != IF_TYPE_TUNNEL;
        for (const auto* entry = adapter->FirstUnicastAddress; entry != nullptr; entry = entry->Next) {
            const Address address = Address::from(entry->Address.lpSockaddr);
            interfaces.push_back({address, mask_of(address, entry->OnLinkPrefixLength), shared,
                                  (adapter->Flags & IP_ADAPTER_NO_MULTICAST) == 0});
        }
    }
    return interfaces;
}

}  // namespace backstep::runtime
