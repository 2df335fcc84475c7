#include "runtime/program.hpp"

#include <cstdio>

#include "base/error.hpp"
#include "runtime/stop_signal.hpp"

namespace backstep::runtime {

int run_program(const std::string& name, const std::function<int()>& body) {
    catch_stop_signals();
    try {
        const int status = body();
        if (std::fflush(stdout) != 0) throw std::runtime_error("cannot write to standard output");
        return status;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s: %s\n", name.c_str(), error.what());
        return dynamic_cast<const UsageError*>(&error) != nullptr ? 2 : 1;
    }
}

}  // namespace backstep::runtime
