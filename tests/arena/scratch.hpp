#pragma once

#include "support/process.hpp"

namespace backstep::arena {

/// A temporary folder to run programs in.
class Scratch {
public:
    [[nodiscard]] std::string path(const std::string& name) const { return folder_.file(name); }
    void write(const std::string& name, const std::string& contents) const {
        static_cast<void>(folder_.write(name, contents));
    }
    [[nodiscard]] std::string read(const std::string& name) const { return testing::read_file(path(name)); }

    /// A shell splits the arguments.
    [[nodiscard]] testing::Outcome run(const std::string& program, const std::string& arguments) const {
        return testing::run_to_end(
            {"sh", "-c", R"(cd "$0" && exec "$1" )" + arguments, folder_.path(), program},
            kPatienceUnderSanitizersSeconds);
    }

private:
    static constexpr double kPatienceUnderSanitizersSeconds = 500;

    testing::TempDir folder_;
};

}  // namespace backstep::arena
