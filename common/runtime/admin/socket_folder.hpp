// Where a game's servers have their admin sockets unless they are told otherwise: `admin` in its state
// folder.
#pragma once

#include <optional>

#include "runtime/platform/address.hpp"

namespace backstep::runtime {

/// The path for the server at `address`. It makes the folder, and clears it of stale sockets. Throws
/// std::runtime_error.
std::string prepare_admin_socket(const std::string& state_folder, const Address& address);

/// That of the only running server, or of the only one on `port`. Throws std::runtime_error, which says what
/// there is instead.
std::string find_admin_socket(const std::string& state_folder, std::optional<int> port);

}  // namespace backstep::runtime
