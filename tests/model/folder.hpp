#pragma once

#include <backstep/error.hpp>
#include <backstep/scene_file.hpp>

#include <gmock/gmock.h>

#include "support/model_files.hpp"
#include "support/temp_dir.hpp"

namespace backstep::testing {

MATCHER_P(IsAt, expected, "") {
    return glm::distance(arg, expected) < 1e-4F;
}

/// Loads scenes and models from a folder of its own.
class Folder : public ::testing::Test {
protected:
    void put(const std::string& name, const std::string& bytes) const {
        std::filesystem::create_directories(std::filesystem::path(dir.file(name)).parent_path());
        static_cast<void>(dir.write(name, bytes));
    }
    SceneFile load(const std::string& name, const std::string& bytes) {
        put(name, bytes);
        return load_scene(dir.file(name), 60,
                          {.warn = [this](const std::string& line) { warnings.push_back(line); }});
    }
    /// The one line, without the folder.
    std::string refusal(const std::string& name, const std::string& bytes) {
        try {
            load(name, bytes);
        } catch (const UsageError& error) {
            const std::string line = error.what();
            EXPECT_THAT(line, ::testing::StartsWith(dir.path()));
            EXPECT_EQ(line.find('\n'), std::string::npos);
            return line.substr(dir.path().size() + 1);
        }
        return "accepted";
    }

    TempDir dir;
    std::vector<std::string> warnings;
};

}  // namespace backstep::testing
