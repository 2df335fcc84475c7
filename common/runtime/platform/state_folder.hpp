#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace backstep::runtime {

enum class UserFolder : std::uint8_t { state, cache, config };

/// By the XDG variables, or on Windows by LOCALAPPDATA and APPDATA. Empty for a user without one.
std::filesystem::path user_folder(UserFolder kind);
/// The usual place, for help texts, such as "~/.local/state".
std::string user_folder_text(UserFolder kind);
/// Why there is no state folder.
std::string no_state_folder();
/// Where to put a file for a moment, with a name that nobody can guess. The path is short.
std::filesystem::path scratch_folder();

/// Makes the folder `name` within the folder `game` under the user's state folder, closes both to other
/// users, and gives its path. Empty for a user without a home. Throws std::system_error.
std::string open_state_folder(const std::string& game, const std::string& name);

}  // namespace backstep::runtime
