// Payloads on the wire and in files, and their limits.
#pragma once

#include <backstep/payload.hpp>

namespace backstep {

template <class Archive>
void serialize(Archive& archive, Payload& payload) {
    archive(payload.type, payload.bytes);
}

namespace netcode {

inline bool fits(const Payload& payload, std::size_t max_bytes) {
    return is_payload_type(payload.type) && payload.bytes.size() <= max_bytes;
}

/// For what a game hands us. `what` is such as "a command".
inline void require_fits(const Payload& payload, std::size_t max_bytes, const char* what) {
    if (fits(payload, max_bytes)) return;
    throw std::invalid_argument(std::string(what) + " may have " + std::to_string(max_bytes) +
                                " bytes, and a type of up to 24 lower-case letters, digits and '_'");
}

/// What it costs to send one, for rate limits: its bytes, and more than all that goes around them.
inline std::size_t weight_of(const Payload& payload) {
    return payload.bytes.size() + 64;
}

/// The bytes of such a message are its text.
inline constexpr const char* kChatType = "chat";

inline Payload chat_payload(std::string_view text) {
    const auto bytes = std::as_bytes(std::span(text));
    return {kChatType, {bytes.begin(), bytes.end()}};
}

inline std::string_view text_of(const Payload& payload) {
    return {reinterpret_cast<const char*>(payload.bytes.data()), payload.bytes.size()};
}

}  // namespace netcode
}  // namespace backstep
