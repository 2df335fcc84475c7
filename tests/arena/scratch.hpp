#pragma once

#include "support/process.hpp"

namespace backstep::arena {

/// A temporary folder to run programs in.
class Scratch {
public:
    struct Outcome {
        int status = 0;
        std::string out;
        std::string err;
    };

    [[nodiscard]] std::string path(const std::string& name) const { return folder_.file(name); }
    void write(const std::string& name, const std::string& contents) const {
        static_cast<void>(folder_.write(name, contents));
    }
    [[nodiscard]] std::string read(const std::string& name) const { return testing::read_file(path(name)); }

    /// A shell splits the arguments.
    [[nodiscard]] Outcome run(const std::string& program, const std::string& arguments) const {
        testing::Process process(
            {"sh", "-c", R"(cd "$0" && exec "$1" )" + arguments, folder_.path(), program});
        const int status = process.wait(kPatienceUnderSanitizersSeconds);
        return {status, process.out(), process.err()};
    }

private:
    static constexpr double kPatienceUnderSanitizersSeconds = 500;

    testing::TempDir folder_;
};

}  // namespace backstep::arena
