#pragma once

#include <filesystem>
#include <string>

namespace backstep::runtime {

/// The folder that the variable names, or else the one under the user's home. Empty for a user without one.
std::filesystem::path xdg_folder(const char* variable, const char* under_home);

/// Makes the folder `name` within the folder `game` under the XDG state folder, closes both to other users,
/// and gives its path. Empty for a user without a home. Throws std::system_error.
std::string open_state_folder(const std::string& game, const std::string& name);

}  // namespace backstep::runtime
