#include "ban_file.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include "runtime/output/output_file.hpp"
#include "runtime/platform/folder_lock.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/log.hpp"
#include "toml/text.hpp"

namespace backstep::server {
namespace {

namespace fs = std::filesystem;
using runtime::Ban;

constexpr const char* kOption = "--ban-file";
constexpr const char* kHeading =
    "# One ban a line: a player's key or an address, then, if you like, name=\"...\" and reason=\"...\".\n"
    "# A banned player is told the reason. A running server notices changes within a second.\n";

}  // namespace

BanFile::BanFile(std::string path, const std::string& state_folder) : path_(std::move(path)) {
    if (path_.empty()) {
        const fs::path base = runtime::user_folder(runtime::UserFolder::state);
        if (base.empty()) return;
        path_ = (base / state_folder / "bans.txt").string();
        is_default_ = true;
    } else if (std::error_code absent;
               !fs::is_directory(runtime::final_target(path_).parent_path(), absent)) {
        throw UsageError(fmt::format("{} {} is in a folder that does not exist", kOption, path_));
    }
    static_cast<void>(runtime::FileClaim(kOption, path_));  // which refuses another of our files
    runtime::protect_input(kOption, path_);
    version_ = runtime::version_of(path_);
    adopt(read());
}

std::optional<Ban> BanFile::find(const netcode::PublicKey& key, const netcode::IpAddress& address) const {
    const std::scoped_lock lock(bans_mutex_);
    for (const std::string& target : {netcode::key_text(key), runtime::ban_target(address)}) {
        if (const auto found = bans_.find(target); found != bans_.end()) return found->second;
    }
    return std::nullopt;
}

std::string BanFile::read() const {
    std::error_code absent;
    const fs::file_status status = fs::status(path_, absent);
    if (!fs::exists(status)) return {};
    if (!fs::is_regular_file(status)) refuse_file(path_, "a ban file must be a regular file");
    return read_text_file(path_, "ban file", runtime::kMaxBanFileBytes);
}

std::vector<Ban> BanFile::adopt(const std::string& text) {
    std::vector<Ban> bans = runtime::parse_bans(text, path_);
    std::map<std::string, Ban> by_target;
    for (const Ban& ban : bans) by_target.emplace(ban.target, ban);
    const std::scoped_lock lock(bans_mutex_);
    bans_.swap(by_target);
    return bans;
}

void BanFile::refresh() {
    const std::unique_lock lock(file_mutex_, std::try_to_lock);
    const runtime::FileVersion now = runtime::version_of(path_);
    if (!lock || std::exchange(version_, now) == now) return;
    try {
        runtime::log_info(fmt::format("{} has changed; bans: {}", path_, adopt(read()).size()));
    } catch (const UsageError& error) {
        runtime::log_warning(fmt::format("{}; the bans stay as they were", error.what()));
    }
}

std::vector<Ban> BanFile::list() {
    const std::scoped_lock lock(file_mutex_);
    return adopt(read());
}

void BanFile::edit(const std::function<std::string(std::string, const std::vector<Ban>&)>& change) {
    if (path_.empty())
        throw std::runtime_error("the server has no state folder for its bans; give it --ban-file FILE");
    const std::scoped_lock lock(file_mutex_);
    if (is_default_) runtime::make_private_folders(fs::path(path_).parent_path());
    const runtime::FolderLock turn(runtime::final_target(path_).parent_path());
    const std::string before = read();
    const std::string after = change(before, adopt(before));
    if (after == before) return;
    runtime::parse_bans(after, path_);  // since it may have grown too large
    runtime::OutputFile file({kOption, path_, runtime::OutputFile::Mode::settings});
    file.write(after);
    file.close();
    version_ = runtime::version_of(path_);
    adopt(read());
}

std::size_t BanFile::add(const std::vector<Ban>& bans) {
    std::size_t added = 0;
    edit([&](std::string text, const std::vector<Ban>& present) {
        for (const Ban& ban : bans) {
            if (std::ranges::count(present, ban.target, &Ban::target) > 0) continue;
            text = runtime::with_ban(text.empty() ? kHeading : text, ban);
            ++added;
        }
        return text;
    });
    return added;
}

std::vector<Ban> BanFile::remove(const std::function<bool(const Ban&)>& lifted) {
    std::vector<Ban> removed;
    edit([&](const std::string& text, const std::vector<Ban>& present) {
        std::ranges::copy_if(present, std::back_inserter(removed), lifted);
        return runtime::without_bans(text, lifted);
    });
    return removed;
}

}  // namespace backstep::server
