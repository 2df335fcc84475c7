// Finding servers: one datagram asks and one answers, outside any connection. The layout never changes but by
// fields added at the end, so that every release lists every other.
#pragma once

#include <optional>
#include <string>

#include "netcode/protocol/rate_limit.hpp"

namespace backstep::netcode {

/// Each datagram that is not sealed starts with FF FF "BKSP" and one of these.
enum class Mark : char { query = '?', answer = '!', offer = 'O', init = 'I', accept = 'A' };
inline constexpr std::size_t kMarkBytes = 7;

Bytes marked(Mark mark);
/// The rest of the datagram, if it has this mark.
std::optional<ByteView> after_mark(Mark mark, ByteView datagram);

/// A query is padded to this size, and no answer is larger, so a forged sender gains nothing.
inline constexpr std::size_t kQueryBytes = 256;

struct ServerListing {
    std::uint64_t id = 0;  ///< Random. It shows that answers through several interfaces are one server's.
    std::uint32_t protocol = kProtocolVersion;
    std::uint32_t revision = 0;
    std::uint16_t players = 0;
    std::uint16_t max_players = 0;
    bool needs_password = false;
    std::string game;
    std::string name;
    std::string scene;
};

struct Answer {
    std::uint64_t query_id = 0;
    ServerListing server;
};

Bytes encode_query(std::uint64_t query_id);
/// Empty unless it is an answer. Names come out as clean text.
std::optional<Answer> decode_answer(ByteView datagram);

/// A server's side. It never speaks first.
class QueryResponder {
public:
    static constexpr Rate kRatePerOrigin{20, 100 * kMillisecond};
    static constexpr Rate kRateInAll{200, 5 * kMillisecond};

    /// Empty for what is not a query, and for one too many.
    std::optional<Bytes> answer(Micros now, Origin origin, ByteView datagram, const ServerListing& listing);

private:
    OriginLimits per_origin_{kRatePerOrigin};
    RateLimit in_all_{kRateInAll};
};

}  // namespace backstep::netcode
