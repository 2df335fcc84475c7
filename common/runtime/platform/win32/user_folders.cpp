#include "runtime/platform/state_folder.hpp"
#include "runtime/platform/win32/native.hpp"

namespace backstep::runtime {

std::filesystem::path user_folder(UserFolder kind) {
    return environment_value(kind == UserFolder::config ? L"APPDATA" : L"LOCALAPPDATA");
}

std::string user_folder_text(UserFolder kind) {
    return kind == UserFolder::config ? "%APPDATA%" : "%LOCALAPPDATA%";
}

std::string no_state_folder() {
    return "LOCALAPPDATA is not set";
}

std::filesystem::path scratch_folder() {
    return std::filesystem::temp_directory_path();
}

}  // namespace backstep::runtime
