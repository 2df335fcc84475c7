#include "runtime/output/key_file.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <fstream>

#include "base/text.hpp"
#include "runtime/output/file_claims.hpp"
#include "runtime/platform/files.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/log.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxKeyFileBytes = 1024;

/// The file appears whole or not at all, and of two programs that start at once, both get the first one's.
void create_key(const std::string& path) {
    const fs::path target = final_target(path);
    make_private_folders(target.parent_path());
    const NewFile draft = create_unused(target.string(), ".partial", Readers::owner);
    std::error_code error =
        write_all(draft.descriptor.number(), netcode::key_text(netcode::random_secret()) + '\n');
    try {
        if (!error) sync(draft.descriptor);
        if (!error) publish_unless_present(draft.path, target);
    } catch (const std::system_error& failure) {
        error = failure.code();
    }
    std::error_code moved;
    fs::remove(draft.path, moved);
    if (error) throw std::system_error(error);
}

netcode::Secret read_key(const std::string& path) {
    std::string text(kMaxKeyFileBytes + 1, '\0');
    std::ifstream file(fs::path(path), std::ios::binary);
    text.resize(static_cast<std::size_t>(file.read(text.data(), std::ssize(text)).gcount()));
    if (!file.is_open() || file.bad())
        throw UsageError(fmt::format("cannot read the key file {}: {}", path, last_error().message()));
    if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
    const std::optional<netcode::Secret> key = netcode::parse_key(trimmed(text));
    if (!key) {
        throw UsageError(fmt::format(
            "{}: a key file holds one line of 64 hexadecimal digits, {}. Restore it, or remove it to get a "
            "new key",
            path,
            text.find('\0') != std::string::npos ? "and this is UTF-16, or not text" : "and nothing else"));
    }
    if (anyone_may_read(path))
        log_warning("every user may read the secret key in " + path + "; run chmod 600 on it");
    return *key;
}

}  // namespace

netcode::Secret load_identity(const std::string& path, KeyOwner owner, const std::string& state_folder) {
    const std::string whose =
        std::array{"server", "client", "matchmaker"}.at(static_cast<std::size_t>(owner));
    std::string chosen = path;
    try {
        if (path.empty()) {
            const std::string folder = open_state_folder(state_folder, "keys");
            if (folder.empty()) throw std::runtime_error(no_state_folder());
            chosen = folder + '/' + whose + ".key";
        }
        if (!fs::exists(chosen)) create_key(chosen);
    } catch (const std::runtime_error& error) {
        if (!path.empty())
            throw UsageError(fmt::format("cannot make the key file {}: {}", path, error.what()));
        log_warning(fmt::format("the {0} key is not saved, so the {0} will have another one next time: {1}",
                                whose, error.what()));
        return netcode::random_secret();
    }
    protect_input("--key-file", chosen);
    return read_key(chosen);
}

}  // namespace backstep::runtime
