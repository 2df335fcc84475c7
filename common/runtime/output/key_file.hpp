// A server's, a client's or a matchmaker's identity: a secret key, as one line of 64 hexadecimal digits.
#pragma once

#include "netcode/secure/keys.hpp"

namespace backstep::runtime {

enum class KeyOwner : std::uint8_t { server, client, matchmaker };

/// Reads the file, or makes it if there is none. An empty `path` means the owner's file in the state folder;
/// if that cannot be made, the key lasts for this run, after a warning. Throws UsageError for a file that
/// holds no key, and leaves it alone.
netcode::Secret load_identity(const std::string& path, KeyOwner owner, const std::string& state_folder);

}  // namespace backstep::runtime
