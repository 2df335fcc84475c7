#include <ifaddrs.h>
#include <net/if.h>

#include <memory>

#include "runtime/platform/socket_api.hpp"

namespace backstep::runtime {

std::vector<Interface> list_interfaces() {
    ifaddrs* first = nullptr;
    if (getifaddrs(&first) != 0) throw std::runtime_error("cannot list the network interfaces");
    const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
    std::vector<Interface> interfaces;
    for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
        if ((entry->ifa_flags & (IFF_UP | IFF_LOOPBACK)) != IFF_UP || entry->ifa_addr == nullptr ||
            (entry->ifa_addr->sa_family != AF_INET && entry->ifa_addr->sa_family != AF_INET6) ||
            entry->ifa_netmask == nullptr)
            continue;
        interfaces.push_back({Address::from(entry->ifa_addr), Address::from(entry->ifa_netmask).host,
                              (entry->ifa_flags & IFF_BROADCAST) != 0,
                              (entry->ifa_flags & IFF_MULTICAST) != 0});
    }
    return interfaces;
}

}  // namespace backstep::runtime
