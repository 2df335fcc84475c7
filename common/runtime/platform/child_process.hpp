#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "runtime/platform/descriptor.hpp"

namespace backstep::runtime {

/// One end of a stream of bytes between a process and its child.
class Pipe {
public:
    Pipe(Descriptor in, Descriptor out) : in_(std::move(in)), out_(std::move(out)) {}

    /// Waits until it has taken all. False if the other end has gone.
    [[nodiscard]] bool send(std::span<const std::byte> bytes) const;
    /// Waits for any bytes, and gives how many. Zero if the other end has gone, or none came within
    /// `patience`.
    [[nodiscard]] std::size_t receive(std::span<std::byte> out, std::optional<Micros> patience = {}) const;

private:
    Descriptor in_;
    Descriptor out_;
};

struct ChildSetup {
    enum class Link : std::uint8_t {
        log,   ///< The pipe is the child's standard error.
        pipe,  ///< The child gets it from `become_helper`.
    };

    std::string program;
    std::vector<std::string> arguments;              ///< From the program's own name on.
    std::map<std::string, std::string> environment;  ///< Changes to ours. An empty value unsets.
    Link link = Link::log;
};

/// It is killed with this object, and ends with the thread that made it, even if that is killed. It has the
/// pipe and the three standard streams, and nothing else of ours.
class ChildProcess {
public:
    /// Throws.
    explicit ChildProcess(ChildSetup setup);
    ~ChildProcess() { kill(); }
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;

    [[nodiscard]] const Pipe& pipe() const { return pipe_; }
    /// As SIGTERM does.
    void ask_to_stop();
    /// And waits for it, unless it has ended.
    void kill();
    [[nodiscard]] bool has_ended();

    // Once it has.

    [[nodiscard]] bool succeeded() const { return status_ == 0; }
    /// "it ended with status 3", or a signal's name.
    [[nodiscard]] std::string ending_text() const;

private:
    Pipe pipe_{Descriptor(-1), Descriptor(-1)};
    int id_ = 0;
    std::vector<Descriptor> handles_;  ///< On Windows: the process, its job and its stop event.
    std::optional<int> status_;
};

/// For a child with Link::pipe: gives its end. From here on only the parent answers Ctrl-C and writes to
/// standard output, and `variable` is unset.
Pipe become_helper(const char* variable);

}  // namespace backstep::runtime
