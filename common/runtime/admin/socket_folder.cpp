#include "runtime/admin/socket_folder.hpp"

#include <fmt/format.h>

#include "runtime/platform/folder_lock.hpp"
#include "runtime/platform/local_socket.hpp"
#include "runtime/platform/state_folder.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolder = "admin";

/// Sorted. None if there is no such folder.
std::vector<std::string> sockets_in(const fs::path& folder, const std::string& ending) {
    std::vector<std::string> paths;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().string().ends_with(ending) && is_local_socket(entry.path()))
            paths.push_back(entry.path().string());
    }
    if (error && error != std::errc::no_such_file_or_directory)
        throw std::system_error(error, "cannot read " + folder.string());
    std::ranges::sort(paths);
    return paths;
}

}  // namespace

std::string prepare_admin_socket(const std::string& state_folder, const Address& address) {
    const fs::path folder = open_state_folder(state_folder, kFolder);
    if (folder.empty()) throw std::runtime_error(no_state_folder());
    const FolderLock lock(folder);
    for (const std::string& path : sockets_in(folder, ".sock")) {
        if (std::error_code ignored; is_stale_socket(path)) fs::remove(path, ignored);
    }
    // No shell makes anything of what is left, and Windows allows no colon in a name.
    std::string name = address.str();
    name[name.rfind(':')] = '-';
    std::erase_if(name, [](char letter) { return letter == '[' || letter == ']'; });
    std::ranges::replace(name, ':', '_');
    return (folder / (name + ".sock")).string();
}

std::string find_admin_socket(const std::string& state_folder, std::optional<int> port) {
    const fs::path base = user_folder(UserFolder::state);
    if (base.empty()) throw std::runtime_error(fmt::format("{}; give --socket FILE", no_state_folder()));
    const fs::path folder = base / state_folder / kFolder;
    std::vector<std::string> live = sockets_in(folder, port ? fmt::format("-{}.sock", *port) : ".sock");
    std::erase_if(live, nobody_listens_at);
    if (live.size() == 1) return live.front();
    const std::string where = port ? fmt::format(" on port {}", *port) : "";
    if (live.empty()) {
        throw std::runtime_error(
            fmt::format("no running server{} has a socket in {}; for one that has it "
                        "elsewhere, give --socket FILE",
                        where, folder.string()));
    }
    throw std::runtime_error(fmt::format("{} servers are running{}; choose with {}--socket FILE: {}",
                                         live.size(), where, port ? "" : "--port N or ",
                                         fmt::join(live, ", ")));
}

}  // namespace backstep::runtime
