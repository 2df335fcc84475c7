#include "runtime/output/rejoin_token.hpp"

#include <filesystem>

#include "base/hash.hpp"
#include "runtime/platform/files.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/log.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxNamesakes = 128;
constexpr auto kKeptUnused = std::chrono::hours(48);

void remove_stale_tokens(const std::string& folder) {
    std::error_code error;
    const fs::file_time_type oldest = fs::file_time_type::clock::now() - kKeptUnused;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->path().extension() != ".token" || entry->last_write_time(ignored) >= oldest) continue;
        try {
            if (const auto held = open_locked(entry->path(), false)) fs::remove(entry->path(), ignored);
        } catch (const std::system_error&) {
            continue;  // Another client was quicker, or the file is not ours to remove.
        }
    }
}

}  // namespace

RejoinToken::RejoinToken(Address server, const std::string& name,
                         const std::optional<std::string>& state_folder) {
    netcode::fill_randomly(token_);
    try {
        if (state_folder) store(*state_folder, server.str() + ' ' + name);
    } catch (const std::runtime_error& error) {
        log_warning(
            std::string("the rejoin token is not saved, so a restarted client will not get its seat back: ") +
            error.what());
    }
}

void RejoinToken::store(const std::string& state_folder, const std::string& owner) {
    const std::string folder = open_state_folder(state_folder, "tokens");
    if (folder.empty()) throw std::runtime_error(no_state_folder());
    const std::string stem = folder + '/' + hash_text(hash_bytes(std::as_bytes(std::span(owner)))) + '-';
    for (int namesake = 1; !claim(stem + std::to_string(namesake) + ".token"); ++namesake) {
        if (namesake == kMaxNamesakes) throw std::runtime_error("too many clients have this name");
    }
    remove_stale_tokens(folder);
}

bool RejoinToken::claim(const std::string& path) {
    try {
        file_ = open_locked(path, true);
        if (!file_) return false;
        if (netcode::Token stored{};
            read_at(*file_, 0, std::as_writable_bytes(std::span(stored))) == stored.size())
            token_ = stored;
        // Writing it back marks it as used. It is written in place, because the lock is on this file.
        if (const std::error_code error =
                write_all(file_->number(), {reinterpret_cast<const char*>(token_.data()), token_.size()}))
            throw std::system_error(error);
        return true;
    } catch (const std::system_error& error) {
        throw std::system_error(error.code(), "cannot write " + path);
    }
}

}  // namespace backstep::runtime
