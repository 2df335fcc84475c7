#include "menu/local_server.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <utility>

#include "runtime/platform/child_process.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/standard_error.hpp"

namespace backstep::client {
namespace {

/// A server that has not ended this long after being asked to is killed.
constexpr Micros kPatience = 3 * kSecond;
/// The rest of a longer line is dropped.
constexpr std::size_t kMaxLineBytes = 1024;
constexpr std::string_view kListening = "listening on ";
constexpr std::string_view kInvite = " invite ";

/// Nobody can guess it, and so take it first.
std::string unused_socket_path() {
    constexpr std::size_t kMaxFolderBytes = 64;  // A socket's whole path has room for 107.
    const char* variable = std::getenv("XDG_RUNTIME_DIR");
    const std::string folder = variable != nullptr ? variable : "";
    const bool usable =
        folder.starts_with('/') && folder.size() <= kMaxFolderBytes && access(folder.c_str(), W_OK) == 0;
    std::random_device random;
    return fmt::format("{}/backstep-host-{:08x}{:08x}.sock", usable ? folder : "/tmp", random(), random());
}

}  // namespace

std::string LocalServer::program(const std::string& game) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(game + "-server");
}

LocalServer::LocalServer(const std::string& program, std::vector<std::string> arguments,
                         const std::string& password_variable, const std::string& password)
    : failure_prefix_(std::filesystem::path(program).filename().string() + ": "),
      admin_socket_(unused_socket_path()) {
    arguments.insert(arguments.begin(), {program, "--admin-socket=" + admin_socket_});
    std::array<int, 2> ends{-1, -1};
    log_.emplace(pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[0] : -1);
    const runtime::Descriptor its_end(ends[1]);
    fcntl(log_->number(), F_SETFL, O_NONBLOCK);
    // Other users of the machine can read a process's arguments, and not its environment.
    id_ = runtime::start_child(
        {program, std::move(arguments), {{password_variable, password}}, ends[1], STDERR_FILENO});
}

LocalServer::~LocalServer() {
    if (!has_ended()) kill(id_, SIGTERM);
    const Micros deadline = runtime::clock_now() + kPatience;
    while (!has_ended() && runtime::clock_now() < deadline) {
        read_log();
        runtime::sleep_until(runtime::clock_now() + 5 * kMillisecond);
    }
    if (!has_ended()) {
        kill(id_, SIGKILL);
        waitpid(id_, nullptr, 0);
    }
    read_log();
    unlink(admin_socket_.c_str());  // One that was killed has left it.
}

bool LocalServer::has_ended() {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) != 0) status_ = status;
    return status_.has_value();
}

void LocalServer::read_log() {
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(log_->number(), buffer.data(), buffer.size())) > 0;) {
        for (const char letter : std::string_view(buffer.data(), static_cast<std::size_t>(count))) {
            if (letter != '\n') {
                if (unfinished_line_.size() < kMaxLineBytes) unfinished_line_ += letter;
                continue;
            }
            last_line_ = std::exchange(unfinished_line_, {});
            runtime::write_standard_error(last_line_ + " (server)\n");
            if (address_.empty() && last_line_.find(kListening) != std::string::npos)
                address_ = "127.0.0.1" + last_line_.substr(last_line_.find_last_of(':'));
            if (const std::size_t at = last_line_.find(kInvite);
                invite_.empty() && !address_.empty() && at != std::string::npos)
                invite_ = last_line_.substr(at + kInvite.size());
        }
    }
}

void LocalServer::poll() {
    const bool ended = has_ended();
    read_log();
    const int status = status_.value_or(0);
    // One that was asked to stop has told its clients so.
    if (!ended || (status == 0 && !address_.empty())) return;
    std::string reason = runtime::ending_text(status);
    if (last_line_.starts_with(failure_prefix_)) reason = last_line_.substr(failure_prefix_.size());
    throw std::runtime_error((address_.empty() ? "the server did not start: " : "the server has stopped: ") +
                             reason);
}

}  // namespace backstep::client
