// Ed25519, and the text that JSON Web Tokens are written in.
#pragma once

#include "netcode/secure/keys.hpp"

namespace backstep::netcode {

using VerifyingKey = Block<32>;
using Signature = Block<64>;

VerifyingKey verifying_key(const Secret& seed);
Signature sign(ByteView message, const Secret& seed);
bool verify(ByteView message, ByteView signature, const VerifyingKey& key);

/// Without padding.
std::string base64url(ByteView bytes);
/// With padding or without.
std::optional<Bytes> parse_base64url(std::string_view text);

}  // namespace backstep::netcode
