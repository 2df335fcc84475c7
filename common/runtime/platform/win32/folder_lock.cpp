#include "runtime/platform/folder_lock.hpp"

#include "runtime/platform/win32/native.hpp"

namespace backstep::runtime {

FolderLock::FolderLock(const std::filesystem::path& folder) {
    std::error_code error;
    std::wstring path = std::filesystem::absolute(folder / ".", error).native();
    CharLowerW(path.data());
    const std::wstring name = L"Global\\backstep-folder-" + std::to_wstring(std::hash<std::wstring>()(path));
    HANDLE mutex = CreateMutexW(nullptr, FALSE, name.c_str());
    if (mutex == nullptr) return;
    held_ = adopt(mutex);
    WaitForSingleObject(mutex, 2000);
}

FolderLock::~FolderLock() {
    if (held_) ReleaseMutex(native(*held_));
}

}  // namespace backstep::runtime
