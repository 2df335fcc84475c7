#include <unistd.h>

#include <array>
#include <cstdlib>

#include "runtime/platform/state_folder.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

struct Place {
    const char* variable;
    const char* under_home;
};
constexpr std::array<Place, 3> kPlaces{
    {{"XDG_STATE_HOME", ".local/state"}, {"XDG_CACHE_HOME", ".cache"}, {"XDG_CONFIG_HOME", ".config"}}};

std::string value_of(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

}  // namespace

fs::path user_folder(UserFolder kind) {
    const Place& place = kPlaces.at(static_cast<std::size_t>(kind));
    if (std::string chosen = value_of(place.variable); chosen.starts_with('/')) return chosen;
    const fs::path home = value_of("HOME");
    return home.empty() ? home : home / place.under_home;
}

std::string user_folder_text(UserFolder kind) {
    return std::string("~/") + kPlaces.at(static_cast<std::size_t>(kind)).under_home;
}

std::string no_state_folder() {
    return "neither HOME nor XDG_STATE_HOME is set";
}

fs::path scratch_folder() {
    constexpr std::size_t kMaxBytes = 64;  // A socket's whole path has room for 107.
    const std::string folder = value_of("XDG_RUNTIME_DIR");
    const bool usable =
        folder.starts_with('/') && folder.size() <= kMaxBytes && access(folder.c_str(), W_OK) == 0;
    return usable ? folder : "/tmp";
}

}  // namespace backstep::runtime
