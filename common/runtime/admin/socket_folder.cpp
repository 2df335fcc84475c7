#include "runtime/admin/socket_folder.hpp"

#include <fmt/format.h>

#include "runtime/admin/folder_lock.hpp"
#include "runtime/admin/local_socket.hpp"
#include "runtime/platform/state_folder.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFolder = "admin";
constexpr const char* kNoHome = "neither HOME nor XDG_STATE_HOME is set";

/// Sorted. None if there is no such folder.
std::vector<std::string> sockets_in(const fs::path& folder, const std::string& ending) {
    std::vector<std::string> paths;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (std::error_code gone; entry.is_socket(gone) && entry.path().string().ends_with(ending))
            paths.push_back(entry.path());
    }
    if (error && error != std::errc::no_such_file_or_directory)
        throw std::system_error(error, "cannot read " + folder.string());
    std::ranges::sort(paths);
    return paths;
}

}  // namespace

std::string prepare_admin_socket(const std::string& state_folder, const Address& address) {
    const fs::path folder = open_state_folder(state_folder, kFolder);
    if (folder.empty()) throw std::runtime_error(kNoHome);
    const FolderLock lock(folder);
    for (const std::string& path : sockets_in(folder, ".sock")) {
        if (std::error_code ignored; is_stale_socket(path)) fs::remove(path, ignored);
    }
    // No shell makes anything of what is left.
    std::string name = address.str();
    name[name.rfind(':')] = '-';
    std::erase_if(name, [](char letter) { return letter == '[' || letter == ']'; });
    return folder / (name + ".sock");
}

std::string find_admin_socket(const std::string& state_folder, std::optional<int> port) {
    const fs::path base = xdg_folder("XDG_STATE_HOME", ".local/state");
    if (base.empty()) throw std::runtime_error(fmt::format("{}; give --socket FILE", kNoHome));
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
