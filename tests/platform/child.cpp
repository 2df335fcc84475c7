// With "echo", it sends its arguments and a variable through the pipe, and then all that it gets. Otherwise
// it says a line, and ends with status 3 when it is asked to stop.
#include "runtime/platform/child_process.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/standard_error.hpp"
#include "runtime/platform/stop_signal.hpp"

int main(int argc, char** argv) {
    using namespace backstep;
    if (argc > 1 && std::string_view(argv[1]) == "echo") {
        const char* variable = std::getenv("GREETING");
        std::string text = variable != nullptr ? variable : "";
        for (const char* word : std::span(argv + 2, argv + argc)) text.append("|").append(word);
        const runtime::Pipe parent = runtime::become_helper("GREETING");
        for (std::size_t size = text.size();
             size > 0 && parent.send(std::as_bytes(std::span(text).first(size)));)
            size = parent.receive(std::as_writable_bytes(std::span(text)));
        return 0;
    }
    runtime::catch_stop_signals();
    runtime::write_standard_error("waiting\n");
    for (const Micros until = runtime::clock_now() + 60 * kSecond; runtime::clock_now() < until;) {
        if (runtime::stop_requested()) return 3;
        runtime::sleep_until(runtime::clock_now() + 5 * kMillisecond);
    }
    return 1;
}
