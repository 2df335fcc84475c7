#include "support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <optional>
#include <thread>

namespace backstep::testing {
namespace {

std::vector<std::string> server_command(const std::vector<std::string>& options) {
    std::vector<std::string> command{program("backstep-server"), "--bind", "127.0.0.1", "--port", "0"};
    command.insert(command.end(), options.begin(), options.end());
    return command;
}

/// Leaves the environment to `env`, because little is safe between fork and exec.
std::vector<std::string> with_environment(const std::vector<std::string>& command,
                                          const std::vector<std::string>& environment) {
    std::vector<std::string> words{"env"};
    for (const std::string& entry : environment) {
        if (entry.find('=') == std::string::npos) words.insert(words.begin() + 1, "--unset=" + entry);
        if (entry.find('=') != std::string::npos) words.push_back(entry);
    }
    words.insert(words.end(), command.begin(), command.end());
    return words;
}

}  // namespace

bool eventually(const std::function<bool()>& done, double timeout_s) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(timeout_s);
    while (!done()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return true;
}

std::string program(const std::string& name) {
    return BACKSTEP_PROGRAM_DIR "/" + name;
}

Process::Process(const std::vector<std::string>& command, const std::vector<std::string>& environment)
    : name_(command.at(0)) {
    // Tokens, reports and settings stay out of the user's home.
    std::vector<std::string> settings{"BACKSTEP_PASSWORD", "XDG_STATE_HOME=" + files_.path(),
                                      "XDG_CACHE_HOME=" + files_.path(), "XDG_CONFIG_HOME=" + files_.path()};
    settings.insert(settings.end(), environment.begin(), environment.end());
    std::vector<std::string> words = with_environment(command, settings);
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
    const std::string out_path = files_.file("out");
    const std::string err_path = files_.file("err");

    id_ = fork();
    if (id_ < 0) throw std::runtime_error("cannot start " + name_);
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(open(out_path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDOUT_FILENO);
    dup2(open(err_path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), STDERR_FILENO);
    execvp(arguments[0], arguments.data());
    _exit(127);
}

Process::~Process() {
    if (!running()) return;
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
}

bool Process::running() {
    if (int raw = 0; status_ < 0 && waitpid(id_, &raw, WNOHANG) == id_) {
        status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
    }
    return status_ < 0;
}

void Process::signal(int number) {
    if (running()) kill(id_, number);
}

int Process::wait(double timeout_s) {
    if (!eventually([&] { return !running(); }, timeout_s)) {
        throw std::runtime_error(name_ + " did not end. It said:\n" + err());
    }
    return status_;
}

int Process::stop() {
    signal(SIGTERM);
    return wait();
}

std::string Process::wait_for_log(const std::string& text, double timeout_s) {
    std::optional<std::string> rest;
    const auto found_or_ended = [&] {
        const bool ended = !running();
        const std::string log = err();
        const std::size_t start = log.find(text);
        const std::size_t end = log.find('\n', start);
        if (end != std::string::npos) rest = log.substr(start + text.size(), end - start - text.size());
        return rest || ended;
    };
    if (!eventually(found_or_ended, timeout_s) || !rest) {
        throw std::runtime_error(name_ + " did not log '" + text + "'. It said:\n" + err());
    }
    return *rest;
}

Outcome run_to_end(const std::vector<std::string>& command, double timeout_s) {
    Process process(command);
    const int status = process.wait(timeout_s);
    return {status, process.out(), process.err()};
}

ServerProcess::ServerProcess(const std::vector<std::string>& options,
                             const std::vector<std::string>& environment)
    : Process(server_command(options), environment), address_(wait_for_log("listening on ")) {}

}  // namespace backstep::testing
