// The settings file, which every later release must read.
#include "settings/preferences.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

#include "support/temp_dir.hpp"

namespace backstep::testing {
namespace {

using namespace client;
using ::testing::HasSubstr;

/// As the first release writes it, with no value at its default. Users keep such files, so never edit this.
constexpr const char* kFirstFormat = R"({
  "address": "den:4000",
  "bots": 9,
  "fullscreen": true,
  "gpu": "radeon",
  "look_percent": 150,
  "max_fps": 144,
  "name": "Zoë",
  "quality": "high",
  "scene": "city",
  "smoothing": false,
  "ui_percent": 200,
  "view": "latest",
  "volume": 0.25,
  "vsync": false
}
)";

Preferences all_changed() {
    return {.name = "Zoë",
            .address = "den:4000",
            .scene = "city",
            .bots = 9,
            .fullscreen = true,
            .look_percent = 150,
            .graphics = {"high", "radeon", 200},
            .play = {ViewMode::latest_tick, false, false, 144, 0.25F}};
}

TEST(Preferences, TheFirstReleasesFileIsReadAndWrittenAsItWas) {
    const TempDir folder;
    EXPECT_EQ(load_preferences(folder.write("old.json", kFirstFormat)), all_changed());
    save_preferences(folder.file("new.json"), {}, all_changed());
    EXPECT_EQ(read_file(folder.file("new.json")), kFirstFormat);

    const auto read = [&](const char* text) { return load_preferences(folder.write("old.json", text)); };
    EXPECT_EQ(read(R"({"view": "interpolate", "quality": "auto"})"), Preferences());
    EXPECT_EQ(read(R"({"view": "extrapolate", "quality": "low"})"),
              (Preferences{.graphics = {"low"}, .play = {ViewMode::extrapolate}}));
}

TEST(Preferences, ChoicesGoByNameSoThatAGameMayReorderOrDropThem) {
    const TempDir folder;
    const std::string path = folder.write(
        "settings.json", R"({"players": 5, "choices": {"car": "van", "team": "red", "hat": 3}})");
    const Preferences before = load_preferences(path);
    EXPECT_EQ(before.players, 1);
    const std::vector<JoinChoice> offered{
        {"team", {"any", "blue"}}, {"hat", {"none"}}, {"car", {"mini", "bus", "van"}}};
    EXPECT_THAT(before.picks(offered).options, ::testing::ElementsAre(0, 0, 2));

    Preferences for_one_run = before;
    for_one_run.remember({{0, 0, 1}}, offered);
    Preferences after = for_one_run;
    after.remember({{1, 0, 1}}, offered);
    save_preferences(path, for_one_run, after);
    EXPECT_THAT(load_preferences(path).picks(offered).options, ::testing::ElementsAre(1, 0, 2));
}

TEST(Preferences, TheLatestSavedServersAreKeptAndMayAllBeForgotten) {
    const TempDir folder;
    const std::string path = folder.file("settings.json");
    Preferences many;
    for (int count = 0; count < 20; ++count)
        many.save_server(std::string(48, 'x'), std::string(250, 'h') + std::to_string(count),
                         std::string(64, 'a'));
    EXPECT_EQ(many.servers.size(), Preferences::kMaxSavedServers);
    save_preferences(path, {}, many);
    EXPECT_EQ(load_preferences(path), many);
    save_preferences(path, many, {});
    EXPECT_EQ(load_preferences(path), Preferences{});
}

TEST(Preferences, ALinkToTheFileStaysALink) {
    const TempDir folder;
    const std::string kept = folder.write("kept.json", R"({"bots": 9})");
    const std::string path = folder.file("settings.json");
    std::filesystem::create_symlink("kept.json", path);
    save_preferences(path, {}, {.scene = "city"});
    EXPECT_TRUE(std::filesystem::is_symlink(path));
    EXPECT_EQ(load_preferences(kept), (Preferences{.scene = "city", .bots = 9}));
}

TEST(Preferences, AFileThatCannotBeReadIsSetAsideAndNotOverwritten) {
    const TempDir folder;
    const std::string mistyped = R"({"name": "Ada", "bots": 9,})";
    const std::string path = folder.write("settings.json", mistyped);
    save_preferences(path, {}, {.scene = "city"});
    save_preferences(path, {}, {.bots = 1});
    EXPECT_EQ(load_preferences(path), (Preferences{.scene = "city", .bots = 1}));
    EXPECT_EQ(read_file(path + ".damaged"), mistyped);
}

TEST(Preferences, OnlyWhatChangedIsWrittenAndTheRestOfTheFileStays) {
    const TempDir folder;
    const std::string path = folder.file("backstep/settings.json");
    const Preferences first = all_changed();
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
