#include "runtime/platform/state_folder.hpp"

#include "runtime/platform/files.hpp"

namespace backstep::runtime {

namespace fs = std::filesystem;

std::string open_state_folder(const std::string& game, const std::string& name) {
    const fs::path base = user_folder(UserFolder::state);
    if (base.empty()) return {};

    const fs::path ours = base / game;
    make_private_folders(ours / name);
    for (const fs::path& folder : {ours, ours / name}) {
        std::error_code unsupported;  // as on a FAT drive
        fs::permissions(folder, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                        unsupported);
    }
    return (ours / name).string();
}

}  // namespace backstep::runtime
