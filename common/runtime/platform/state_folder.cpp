#include "runtime/platform/state_folder.hpp"

#include <cstdlib>

#include "runtime/platform/files.hpp"

namespace backstep::runtime {

namespace fs = std::filesystem;

fs::path xdg_folder(const char* variable, const char* under_home) {
    const char* chosen = std::getenv(variable);
    const char* home = std::getenv("HOME");
    if (chosen != nullptr && chosen[0] == '/') return chosen;
    return home != nullptr && home[0] != '\0' ? fs::path(home) / under_home : fs::path();
}

std::string open_state_folder(const std::string& game, const std::string& name) {
    const fs::path base = xdg_folder("XDG_STATE_HOME", ".local/state");
    if (base.empty()) return {};

    const fs::path ours = base / game;
    make_private_folders(ours / name);
    for (const fs::path& folder : {ours, ours / name}) {
        std::error_code unsupported;  // as on a FAT drive
        fs::permissions(folder, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                        unsupported);
    }
    return ours / name;
}

}  // namespace backstep::runtime
