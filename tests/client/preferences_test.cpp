// The settings file, which every later release must read.
#include "preferences.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "support/temp_dir.hpp"

namespace backstep::testing {
namespace {

using namespace client;
using ::testing::HasSubstr;

TEST(Preferences, OnlyWhatChangedIsWrittenAndTheRestOfTheFileStays) {
    const TempDir folder;
    const std::string path = folder.file("backstep/settings.json");
    const Preferences first{.name = "Zoë",
                            .address = "den:4000",
                            .scene = "city",
                            .bots = 9,
                            .fullscreen = true,
                            .look_percent = 150,
                            .graphics = {"high", "radeon", 200},
                            .play = {ViewMode::latest_tick, false, false, 144, 0.3F}};
    save_preferences(path, {}, first);
    EXPECT_EQ(load_preferences(path), first);

    // Another client, started with --name.
    save_preferences(path, {.name = "guest"}, {.name = "guest", .bots = 1});
    Preferences both = first;
    both.bots = 1;
    EXPECT_EQ(load_preferences(path), both);
}

TEST(Preferences, WhatIsWrongInTheFileHasItsDefault) {
    const TempDir folder;
    const std::string path = folder.file("settings.json");
    EXPECT_EQ(load_preferences(path), Preferences());
    for (const std::string& text :
         {std::string("{\"bots\": 5"), std::string("[1]"), std::string(100'000, '[')}) {
        std::ofstream(path) << text;
        EXPECT_EQ(load_preferences(path), Preferences());
    }
    std::ofstream(path) << R"({"name": 7, "bots": 1e30, "ui_percent": 0, "quality": "best", "view": "next",
                              "vsync": "no", "volume": -1, "scene": "city", "newer": true})";
    EXPECT_EQ(load_preferences(path), Preferences{.scene = "city"});
    save_preferences(path, {}, {.bots = 2});
    EXPECT_THAT(read_file(path), HasSubstr("newer"));
    EXPECT_ANY_THROW(save_preferences(path + "/below-a-file", {}, {.bots = 2}));
}

}  // namespace
}  // namespace backstep::testing
