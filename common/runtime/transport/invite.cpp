#include "runtime/transport/invite.hpp"

#include <backstep/error.hpp>

#include <charconv>

#include "base/text.hpp"

namespace backstep::runtime {
namespace {

/// With these an invite still fits the menu's box.
constexpr int kMaxInvitedV4 = 3;
constexpr int kMaxInvitedV6 = 2;

netcode::PublicKey key_from(std::string_view text) {
    if (const auto key = netcode::parse_key(text)) return *key;
    throw UsageError("'" + clean_text(text, 80) +
                     "' is no server key, which has 64 hexadecimal digits; is it cut short?");
}

std::vector<Address> addresses_of(std::string_view text, std::uint16_t port) {
    // An IPv6 address has several colons of its own, and needs brackets before a port.
    const std::size_t bracket = text.starts_with('[') ? text.find(']') : 0;
    const bool bare_v6 = bracket == 0 && text.find(':') != text.rfind(':');
    const std::size_t colon = bare_v6 ? std::string_view::npos : text.find(':', bracket);
    const std::string_view host = text.substr(0, colon);
    bool valid = !host.empty() && (bracket == 0 || bracket == host.size() - 1);
    if (colon != std::string_view::npos) {
        const char* end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, port);
        valid = valid && error == std::errc{} && stop == end && port != 0;
    }
    if (!valid) {
        throw UsageError("'" + clean_text(text, 80) +
                         "' is not HOST, HOST:PORT or [IPV6]:PORT, with a port from 1 to 65535");
    }
    std::vector<Address> addresses = resolve(std::string(host), port);
    // As a server's log shows it.
    if (addresses.front().host.is_any()) return {Address::loopback(port)};
    return addresses;
}

}  // namespace

std::string Invite::str() const {
    std::string text;
    for (const Address& address : addresses) text.append(text.empty() ? "" : ",").append(address.str());
    return key ? text + '/' + netcode::key_text(*key) : text;
}

Invite resolve_server(std::string_view text, std::uint16_t port, std::string_view key) {
    text = trimmed(text);
    Invite invite;
    if (!key.empty()) invite.key = key_from(trimmed(key));
    if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
        const netcode::PublicKey invited = key_from(text.substr(slash + 1));
        if (invite.key.value_or(invited) != invited)
            throw UsageError("the invite has another key than --server-key or the ticket");
        invite.key = invited;
        text = text.substr(0, slash);
    }
    for (std::size_t start = 0; start <= text.size() && invite.addresses.size() < Invite::kMaxAddresses;) {
        const std::size_t end = std::min(text.find(',', start), text.size());
        for (const Address& address : addresses_of(trimmed(text.substr(start, end - start)), port))
            invite.addresses.push_back(address);
        start = end + 1;
    }
    // Of a name with many addresses, the first is IPv4 and the last IPv6.
    if (invite.addresses.size() > Invite::kMaxAddresses) {
        constexpr auto kHalf = static_cast<std::ptrdiff_t>(Invite::kMaxAddresses / 2);
        invite.addresses.erase(invite.addresses.begin() + kHalf, invite.addresses.end() - kHalf);
    }
    return invite;
}

Invite invite_to(Address bound, const netcode::PublicKey& key) {
    if (!bound.host.is_any()) return {{bound}, key};
    Invite invite{.key = key};
    int v4_left = kMaxInvitedV4;
    int v6_left = bound.host.is_v4() ? 0 : kMaxInvitedV6;
    for (const Interface& interface : list_interfaces()) {
        // A link-local address needs the name of an interface of the guest's machine.
        const netcode::IpAddress& host = interface.address.host;
        if (!host.is_link_local() && (host.is_v4() ? v4_left : v6_left)-- > 0)
            invite.addresses.push_back({{host, bound.port}});
    }
    if (invite.addresses.empty()) invite.addresses.push_back(Address::loopback(bound.port));
    return invite;
}

}  // namespace backstep::runtime
