#pragma once

#include <filesystem>
#include <optional>

#include "runtime/platform/descriptor.hpp"

namespace backstep::runtime {

/// Makes servers that share a folder take turns at changing it, and leaves no file behind. Anyone who can
/// read a folder can lock it for ever, so after two seconds this goes on without the lock.
class FolderLock {
public:
    /// An empty path is the current folder.
    explicit FolderLock(const std::filesystem::path& folder);
    ~FolderLock();
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    std::optional<Descriptor> held_;
};

}  // namespace backstep::runtime
