#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <string>
#include <vector>

#include "support/temp_dir.hpp"

namespace backstep::testing {

/// Generous, because it only ends a test that has already failed.
inline constexpr double kPatienceSeconds = 60;

/// Asks `done` every few milliseconds. False if it did not hold in time.
[[nodiscard]] bool eventually(const std::function<bool()>& done, double timeout_s = kPatienceSeconds);

/// The path of one of this build's programs, such as "backstep-server".
std::string program(const std::string& name);

/// A child process with its output captured. It is killed with this object, and if the test itself dies.
class Process {
public:
    /// `command[0]` is a path, or is looked up in PATH. Each of `environment` is NAME=VALUE, or NAME to unset
    /// it.
    explicit Process(const std::vector<std::string>& command,
                     const std::vector<std::string>& environment = {});
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    /// What it has written so far.
    [[nodiscard]] std::string out() const { return read_file(files_.file("out")); }
    [[nodiscard]] std::string err() const { return read_file(files_.file("err")); }
    /// Waits for a whole line of standard error with `text` in it, and returns the rest of that line.
    /// Throws, quoting the output, if the process ends or the time runs out first.
    std::string wait_for_log(const std::string& text, double timeout_s = kPatienceSeconds);

    [[nodiscard]] pid_t id() const { return id_; }
    [[nodiscard]] bool running();
    void signal(int number);
    /// The exit status, or 128 plus the signal that ended it. Throws if the time runs out.
    int wait(double timeout_s = kPatienceSeconds);
    /// Sends SIGTERM and waits.
    int stop();

private:
    TempDir files_;
    std::string name_;
    pid_t id_ = 0;
    int status_ = -1;
};

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

/// Throws if the time runs out.
Outcome run_to_end(const std::vector<std::string>& command, double timeout_s = kPatienceSeconds);

/// `backstep-server` on a free port of 127.0.0.1, ready for clients.
class ServerProcess : public Process {
public:
    explicit ServerProcess(const std::vector<std::string>& options,
                           const std::vector<std::string>& environment = {});
    [[nodiscard]] const std::string& address() const { return address_; }

private:
    std::string address_;
};

}  // namespace backstep::testing
