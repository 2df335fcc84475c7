#pragma once

#include <string>
#include <vector>

#include "runtime/platform/child_process.hpp"

namespace backstep::client {

/// The game's server as a child process. It ends with this object, or with the thread that made it, even if
/// that is killed. Its log becomes part of ours.
class LocalServer {
public:
    /// The one that lies beside this program.
    static std::string program(const std::string& game);

    /// Throws if the program is missing.
    LocalServer(const std::string& program, std::vector<std::string> arguments,
                const std::string& password_variable, const std::string& password);
    ~LocalServer();
    LocalServer(const LocalServer&) = delete;
    LocalServer& operator=(const LocalServer&) = delete;

    /// Reads its log, without waiting. Throws, with its last words, if it has failed.
    void poll();
    /// Where this machine reaches it. Empty until `poll` has seen that it listens.
    [[nodiscard]] const std::string& address() const { return address_; }
    /// For other machines. It comes just after the address.
    [[nodiscard]] const std::string& invite() const { return invite_; }
    /// For runtime::ask_server.
    [[nodiscard]] const std::string& admin_socket() const { return admin_socket_; }

private:
    void read_log();

    std::string failure_prefix_;
    std::string admin_socket_;
    runtime::ChildProcess child_;
    std::string unfinished_line_;
    std::string last_line_;
    std::string address_;
    std::string invite_;
};

}  // namespace backstep::client
