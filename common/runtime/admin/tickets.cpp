#include "runtime/admin/tickets.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "netcode/protocol/payloads.hpp"

namespace backstep {
namespace {

using Json = nlohmann::json;
using netcode::bytes_of;

constexpr std::string_view kHeader = R"({"alg":"EdDSA","typ":"JWT"})";
constexpr const char* kMalformed = "the ticket is malformed, or cut short";
/// Past the year 33000, as a time in milliseconds is.
constexpr double kLatestTimeS = 1e12;
/// A claim of ours is a value or a list of them. Others' may have a little more depth.
constexpr int kMaxDepth = 16;

/// Empty if there is nothing wrong.
std::string problem_with(const Ticket& ticket) {
    if (!netcode::parse_key(ticket.server_key)) return "its server key must be 64 hexadecimal digits";
    if (!ticket.client_key.empty() && !netcode::parse_key(ticket.client_key))
        return "its client key must be 64 hexadecimal digits";
    if (ticket.account.empty() || clean_text(ticket.account, kMaxAccountBytes) != ticket.account)
        return "its account must be 1 to 128 bytes of plain text";
    if (ticket.name.size() > kMaxAccountBytes || clean_text(ticket.name) != ticket.name)
        return "its name must be up to 128 bytes of plain text";
    if (ticket.expires_s <= 0 || static_cast<double>(ticket.expires_s) >= kLatestTimeS)
        return "its expiry must be in seconds since 1970";
    if (ticket.players < 0 || ticket.players > int{kMaxLocalPlayers}) return "it must be for 0 to 4 players";
    if (!netcode::fits(ticket.data, kMaxPlayerDataBytes))
        return "its data may have 960 bytes, and a type of up to 24 lower-case letters, digits and '_'";
    return {};
}

netcode::Secret secret_from(std::string_view text) {
    const std::optional<netcode::Secret> secret = netcode::parse_key(trimmed(text));
    if (!secret) throw std::invalid_argument("a matchmaker's secret key has 64 hexadecimal digits");
    return *secret;
}

netcode::Bytes decoded(std::string_view text) {
    std::optional<netcode::Bytes> bytes = netcode::parse_base64url(text);
    if (!bytes) throw DecodeError(kMalformed);
    return std::move(*bytes);
}

/// HEADER.CLAIMS.SIGNATURE. The header is never read: there is one algorithm, whatever it says.
struct TicketText {
    explicit TicketText(std::string_view text) {
        if (text.size() > kMaxTicketBytes || std::ranges::count(text, '.') != 2)
            throw DecodeError(kMalformed);
        signed_part = text.substr(0, text.rfind('.'));
        signature = decoded(text.substr(signed_part.size() + 1));
        if (signature.size() != netcode::Signature().size()) throw DecodeError(kMalformed);
    }

    [[nodiscard]] Json claims() const {
        const netcode::Bytes text = decoded(signed_part.substr(signed_part.find('.') + 1));
        const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < kMaxDepth; };
        Json json = Json::parse(netcode::octets(text), netcode::octets(text) + text.size(), shallow, false);
        if (!json.is_object()) throw DecodeError(kMalformed);
        return json;
    }

    std::string_view signed_part;
    netcode::Bytes signature;
};

template <class Value>
Value claim(const Json& claims, const char* name, Value absent = {}) {
    const auto found = claims.find(name);
    if (found == claims.end() || found->is_null()) return absent;
    // Many libraries write the audience as a list.
    const Json& value = found->is_array() && found->size() == 1 ? found->front() : *found;
    if (std::is_arithmetic_v<Value> ? !value.is_number() : !value.is_string())
        throw DecodeError(std::string("the ticket's claim '") + name + "' has the wrong type");
    return value.get<Value>();
}

std::int64_t whole_claim(const Json& claims, const char* name, double absent, double highest) {
    return static_cast<std::int64_t>(std::clamp(claim(claims, name, absent), -1.0, highest));
}

Ticket ticket_of(const Json& claims) {
    Ticket ticket{
        .server_key = claim<std::string>(claims, "aud"),
        .account = claim<std::string>(claims, "sub"),
        .expires_s = whole_claim(claims, "exp", 0, kLatestTimeS),
        .name = claim<std::string>(claims, "name"),
        .data = {claim<std::string>(claims, "data_type"), decoded(claim<std::string>(claims, "data"))},
        .players = static_cast<int>(whole_claim(claims, "players", 1, kMaxPlayers)),
        .client_key = claim<std::string>(claims, "client")};
    if (const std::string problem = problem_with(ticket); !problem.empty())
        throw DecodeError("the ticket is of no use: " + problem);
    return ticket;
}

bool same_key(const std::string& a, const std::string& b) {
    return netcode::parse_key(a) == netcode::parse_key(b);
}

}  // namespace

std::string make_ticket(const Ticket& ticket, std::string_view secret_key) {
    if (const std::string problem = problem_with(ticket); !problem.empty())
        throw std::invalid_argument("cannot make the ticket: " + problem);
    Json claims{{"aud", ticket.server_key}, {"sub", ticket.account}, {"exp", ticket.expires_s}};
    if (!ticket.name.empty()) claims["name"] = ticket.name;
    if (!ticket.data.type.empty()) claims["data_type"] = ticket.data.type;
    if (!ticket.data.bytes.empty()) claims["data"] = netcode::base64url(ticket.data.bytes);
    if (ticket.players != 1) claims["players"] = ticket.players;
    if (!ticket.client_key.empty()) claims["client"] = ticket.client_key;
    const std::string text =
        netcode::base64url(bytes_of(kHeader)) + '.' + netcode::base64url(bytes_of(claims.dump()));
    return text + '.' + netcode::base64url(bytes_of(netcode::sign(bytes_of(text), secret_from(secret_key))));
}

std::string public_ticket_key(std::string_view secret_key) {
    return netcode::key_text(netcode::verifying_key(secret_from(secret_key)));
}

std::string runtime::server_key_in(std::string_view ticket) {
    return ticket_of(TicketText(ticket).claims()).server_key;
}

Ticket runtime::TicketGate::check(std::string_view ticket, const std::string& client_key,
                                  std::int64_t now_s) {
    if (ticket.empty()) throw DecodeError("this server admits only those who have a ticket");
    const TicketText text(ticket);
    const auto has_signed = [&](const netcode::VerifyingKey& key) {
        return netcode::verify(bytes_of(text.signed_part), text.signature, key);
    };
    if (std::ranges::none_of(matchmakers_, has_signed))
        throw DecodeError("the ticket is not signed by this server's matchmaker");

    const Json claims = text.claims();
    Ticket granted = ticket_of(claims);
    if (!same_key(granted.server_key, server_key_)) throw DecodeError("the ticket is for another server");
    if (!granted.client_key.empty() && !same_key(granted.client_key, client_key))
        throw DecodeError("the ticket is for another client");
    if (whole_claim(claims, "nbf", 0, kLatestTimeS) > now_s + kClockSlackS)
        throw DecodeError("the ticket is not valid yet");

    holders_.erase(holders_.begin(), holders_.lower_bound({now_s - kReconnectS, {}}));
    const std::pair id(granted.expires_s, netcode::digest({bytes_of(text.signed_part)}));
    if (now_s < granted.expires_s) {
        if (holders_[id].size() < kMaxClientsOfTicket) holders_[id].insert(client_key);
    } else if (!holders_.contains(id) || !holders_[id].contains(client_key)) {
        throw DecodeError("the ticket expired " + std::to_string(now_s - granted.expires_s) + " s ago");
    }
    return granted;
}

}  // namespace backstep
