// By libcurl, or on Windows by WinHTTP. Only the server links it.
#pragma once

#include <string>

#include "base/time.hpp"

namespace backstep::runtime {

struct HttpReply {
    int status = 0;
    std::string body;
};

/// A longer reply is none.
inline constexpr std::size_t kMaxHttpReplyBytes = std::size_t{4} << 20;

/// Asks a port of localhost, through no proxy, with a body of JSON or none. Throws std::runtime_error if no
/// whole reply has come within `patience`.
HttpReply ask_localhost(std::uint16_t port, const std::string& method, const std::string& path,
                        const std::string& json, Micros patience);

}  // namespace backstep::runtime
