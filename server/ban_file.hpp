#pragma once

#include <filesystem>
#include <map>
#include <mutex>

#include "netcode/secure/keys.hpp"
#include "runtime/admin/ban_list.hpp"
#include "runtime/platform/files.hpp"

namespace backstep::server {

/// Who is banned. The file decides: people and other servers may change it at any time. Any thread may use
/// it.
class BanFile {
public:
    /// An empty `path` is bans.txt in the game's state folder. The file need not exist. Throws UsageError for
    /// a bad one.
    BanFile(std::string path, const std::string& state_folder);

    /// It never waits for the disk.
    [[nodiscard]] std::optional<runtime::Ban> find(const netcode::PublicKey& key,
                                                   const netcode::IpAddress& address) const;
    /// Reads the file if it has changed. A bad one gets a warning, and the bans stay as they were.
    void refresh();

    // These read the file anew. If they cannot read or write it, they throw and change nothing.

    std::vector<runtime::Ban> list();
    /// A target that is banned already keeps its line. Gives how many were not.
    std::size_t add(const std::vector<runtime::Ban>& bans);
    /// Gives those that it removed.
    std::vector<runtime::Ban> remove(const std::function<bool(const runtime::Ban&)>& lifted);

private:
    [[nodiscard]] std::string read() const;
    /// Puts the bans of `text` in force, and gives them.
    std::vector<runtime::Ban> adopt(const std::string& text);
    /// Replaces the file by what `change` makes of its text and its bans.
    void edit(const std::function<std::string(std::string, const std::vector<runtime::Ban>&)>& change);

    std::string path_;  ///< Empty for a user without a state folder.
    bool is_default_ = false;

    std::mutex file_mutex_;
    runtime::FileVersion version_{};

    mutable std::mutex bans_mutex_;
    std::map<std::string, runtime::Ban> bans_;  ///< By target.
};

}  // namespace backstep::server
