#include "menu/local_server.hpp"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <random>
#include <stdexcept>
#include <utility>

#include "runtime/platform/clock.hpp"
#include "runtime/platform/process.hpp"
#include "runtime/platform/standard_error.hpp"
#include "runtime/platform/state_folder.hpp"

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
    std::random_device random;
    return (runtime::scratch_folder() / fmt::format("backstep-host-{:08x}{:08x}.sock", random(), random()))
        .string();
}

std::string name_of(const std::filesystem::path& program) {
    return (program.extension() == ".exe" ? program.stem() : program.filename()).string();
}

std::vector<std::string> command_of(const std::string& program, const std::string& admin_socket,
                                    std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {program, "--admin-socket=" + admin_socket});
    return arguments;
}

}  // namespace

std::string LocalServer::program(const std::string& game) {
    return runtime::program_beside_ours(game + "-server").string();
}

LocalServer::LocalServer(const std::string& program, std::vector<std::string> arguments,
                         const std::string& password_variable, const std::string& password)
    : failure_prefix_(name_of(program) + ": "),
      admin_socket_(unused_socket_path()),
      // Other users of the machine can read a process's arguments, and not its environment.
      child_({program,
              command_of(program, admin_socket_, std::move(arguments)),
              {{password_variable, password}}}) {}

LocalServer::~LocalServer() {
    child_.ask_to_stop();
    const Micros deadline = runtime::clock_now() + kPatience;
    while (!child_.has_ended() && runtime::clock_now() < deadline) {
        read_log();
        runtime::sleep_until(runtime::clock_now() + 5 * kMillisecond);
    }
    child_.kill();
    read_log();
    std::error_code gone;
    std::filesystem::remove(admin_socket_, gone);  // One that was killed has left it.
}

void LocalServer::read_log() {
    std::array<char, 4096> buffer{};
    while (const std::size_t count = child_.pipe().receive(std::as_writable_bytes(std::span(buffer)), 0)) {
        for (const char letter : std::string_view(buffer.data(), count)) {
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
    const bool ended = child_.has_ended();
    read_log();
    // One that was asked to stop has told its clients so.
    if (!ended || (child_.succeeded() && !address_.empty())) return;
    std::string reason = child_.ending_text();
    if (last_line_.starts_with(failure_prefix_)) reason = last_line_.substr(failure_prefix_.size());
    throw std::runtime_error((address_.empty() ? "the server did not start: " : "the server has stopped: ") +
                             reason);
}

}  // namespace backstep::client
