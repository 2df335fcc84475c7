#include "runtime/platform/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "runtime/platform/clock.hpp"

namespace backstep::runtime {

FolderLock::FolderLock(const std::filesystem::path& folder) {
    const int number = open(folder.empty() ? "." : folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (number < 0) return;
    held_.emplace(number);
    const Micros until = clock_now() + 2 * kSecond;
    while (flock(number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && clock_now() < until)
        sleep_until(clock_now() + 2 * kMillisecond);
}

FolderLock::~FolderLock() = default;

}  // namespace backstep::runtime
