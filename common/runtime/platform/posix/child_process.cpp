#include "runtime/platform/child_process.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <stdexcept>

#include "runtime/platform/posix/native.hpp"

namespace backstep::runtime {
namespace {

constexpr int kPipeInChild = 3;

Pipe pipe_on(Descriptor socket) {
    Descriptor copy(require(fcntl(socket.number(), F_DUPFD_CLOEXEC, 0)));
    return {std::move(socket), std::move(copy)};
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
    return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
    std::vector<std::string> all;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!changes.contains({*entry, std::strcspn(*entry, "=")})) all.emplace_back(*entry);
    }
    for (const auto& [name, value] : changes) {
        if (!value.empty()) all.emplace_back(name).append("=").append(value);
    }
    return all;
}

}  // namespace

bool Pipe::send(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(out_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) return false;
        if (sent > 0) bytes = bytes.subspan(static_cast<std::size_t>(sent));
    }
    return true;
}

std::size_t Pipe::receive(std::span<std::byte> out, std::optional<Micros> patience) const {
    for (pollfd watched{in_.number(), POLLIN, 0}; patience;) {
        const int ready = poll(&watched, 1, static_cast<int>(*patience / kMillisecond));
        if (ready > 0) break;
        if (ready == 0 || errno != EINTR) return 0;
    }
    for (;;) {
        const ssize_t got = recv(in_.number(), out.data(), out.size(), 0);
        if (got >= 0 || errno != EINTR) return static_cast<std::size_t>(std::max<ssize_t>(got, 0));
    }
}

ChildProcess::ChildProcess(ChildSetup setup) {
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()));
    const Descriptor its_end(ends[1]);
    pipe_ = pipe_on(Descriptor(ends[0]));
    const int there = setup.link == ChildSetup::Link::log ? STDERR_FILENO : kPipeInChild;

    std::vector<std::string> environment = environment_with(setup.environment);
    const std::vector<char*> argument_pointers = pointers_to(setup.arguments);
    const std::vector<char*> environment_pointers = pointers_to(environment);
    const pid_t parent = getpid();
    id_ = access(setup.program.c_str(), X_OK) == 0 ? fork() : -1;
    if (id_ < 0) throw std::runtime_error("cannot run " + setup.program + ": " + std::strerror(errno));
    if (id_ > 0) return;

    // After `fork` in a program with threads, only system calls are safe.
    std::signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() == parent && dup2(its_end.number(), there) >= 0) {
        fcntl(there, F_SETFD, 0);
        closefrom(there + 1);
        execve(setup.program.c_str(), argument_pointers.data(), environment_pointers.data());
    }
    _exit(127);
}

void ChildProcess::ask_to_stop() {
    if (!has_ended()) ::kill(id_, SIGTERM);
}

void ChildProcess::kill() {
    if (has_ended()) return;
    ::kill(id_, SIGKILL);
    waitpid(id_, &status_.emplace(), 0);
}

bool ChildProcess::has_ended() {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) != 0) status_ = status;
    return status_.has_value();
}

std::string ChildProcess::ending_text() const {
    const int status = status_.value_or(0);
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                               : "it ended with status " + std::to_string(WEXITSTATUS(status));
}

Pipe become_helper(const char* variable) {
    unsetenv(variable);
    setpgid(0, 0);
    dup2(Descriptor(require(open("/dev/null", O_WRONLY | O_CLOEXEC))).number(), STDOUT_FILENO);
    return pipe_on(Descriptor(kPipeInChild));
}

}  // namespace backstep::runtime
