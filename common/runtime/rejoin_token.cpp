#include "runtime/rejoin_token.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/hash.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxNamesakes = 128;
constexpr auto kKeptUnused = std::chrono::hours(48);

/// Negative if another client holds the file, or it cannot be had.
int open_locked(const std::string& path, int flags) {
    const int file = open(path.c_str(), flags | O_RDWR | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0) return file;
    close(file);
    return -1;
}

void remove_stale_tokens(const std::string& folder) {
    std::error_code error;
    const fs::file_time_type oldest = fs::file_time_type::clock::now() - kKeptUnused;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->path().extension() != ".token" || entry->last_write_time(ignored) >= oldest) continue;
        if (const int file = open_locked(entry->path(), 0); file >= 0) {
            fs::remove(entry->path(), ignored);
            close(file);
        }
    }
}

}  // namespace

RejoinToken::RejoinToken(const std::string& folder, Address server, const std::string& name) {
    netcode::fill_randomly(token_);
    if (folder.empty()) return;
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    const std::string owner = server.str() + ' ' + name;
    const std::string stem = folder + '/' + hash_text(hash_bytes(std::as_bytes(std::span(owner)))) + '-';
    for (int namesake = 1; namesake <= kMaxNamesakes; ++namesake) {
        if (claim(stem + std::to_string(namesake) + ".token")) break;
    }
    remove_stale_tokens(folder);
}

bool RejoinToken::claim(const std::string& path) {
    const int file = open_locked(path, O_CREAT);
    if (file < 0) return false;
    file_.emplace(file);
    if (netcode::Token stored{}; read(file, stored.data(), stored.size()) == std::ssize(stored))
        token_ = stored;
    // Writing it back marks it as used. If that fails, the token merely does not survive a restart.
    [[maybe_unused]] const ssize_t written = pwrite(file, token_.data(), token_.size(), 0);
    return true;
}

}  // namespace backstep::runtime
