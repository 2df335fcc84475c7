#pragma once

#include <cstdlib>
#include <string>

namespace backstep::runtime {

/// Backstep's folder under the XDG state folder, which need not exist yet. Empty for a user without a home.
inline std::string state_folder() {
    const char* state = std::getenv("XDG_STATE_HOME");
    if (state != nullptr && state[0] == '/') return std::string(state) + "/backstep";
    const char* home = std::getenv("HOME");
    return home != nullptr ? std::string(home) + "/.local/state/backstep" : "";
}

}  // namespace backstep::runtime
