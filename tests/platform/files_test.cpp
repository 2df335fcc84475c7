// Files on either system, in a folder whose name no old code page can spell.
#include <backstep/error.hpp>

#include <gmock/gmock.h>

#include "runtime/output/key_file.hpp"
#include "runtime/output/output_file.hpp"
#include "support/temp_dir.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;
using testing::read_file;

class Files : public ::testing::Test {
protected:
    Files() { make_private_folders(folder); }

    [[nodiscard]] std::string path(const std::string& name) const { return (folder / name).string(); }
    void write(const std::string& name, OutputFile::Mode mode, const std::string& text) const {
        OutputFile file({"--out", path(name), mode});
        file.write(text);
        file.close();
    }

    const testing::TempDir dir;
    const fs::path folder = fs::path(dir.path()) / "Zoë" / "世界 🙂";
};

TEST_F(Files, AResultReplacesTheOldOneByteForByte) {
    std::ofstream(path("é.json")) << "old";
    const FileVersion before = version_of(path("é.json"));
    write("é.json", OutputFile::Mode::result, "one\ntwo\x1A\n");

    EXPECT_EQ(read_file(path("é.json")), "one\ntwo\x1A\n");
    EXPECT_NE(version_of(path("é.json")), before);
    EXPECT_EQ(newest_files(folder, ".*").size(), 1U);
    EXPECT_EQ(version_of(path("absent")), FileVersion());
}

TEST_F(Files, ALogSetsTheOldOneAside) {
    write("ü.log", OutputFile::Mode::log, "first");
    write("ü.log", OutputFile::Mode::log, "second");

    EXPECT_EQ(read_file(path("ü.log")), "second");
    EXPECT_EQ(read_file(newest_files(folder, R"(ü\.\d{8}-\d{6}\.log)").at(0).path.string()), "first");
}

TEST_F(Files, ALongNameIsCutBetweenLetters) {
    std::string name = "a";
    while (name.size() < 230) name += "界";
    write(name, OutputFile::Mode::result, "whole");
    EXPECT_EQ(read_file(path(name)), "whole");
}

TEST_F(Files, AnArchiveIsNeverReplacedAndNoTwoOutputsShareAFile) {
    write("a.replay", OutputFile::Mode::archive, "kept");
    EXPECT_THROW(write("a.replay", OutputFile::Mode::archive, "lost"), UsageError);
    EXPECT_THROW(write("a.replay", OutputFile::Mode::result, "lost"), UsageError);
    EXPECT_EQ(read_file(path("a.replay")), "kept");

    const OutputFile first({"--first", path("out")});
    EXPECT_THROW(write("../世界 🙂/out", OutputFile::Mode::result, ""), UsageError);
#if defined(_WIN32)
    EXPECT_THROW(write("OUT", OutputFile::Mode::result, ""), UsageError);
#endif
}

TEST_F(Files, AKeyIsMadeOnceAndLeavesNoDraft) {
    const netcode::Secret key = load_identity(path("ключ.key"), KeyOwner::client, "unused");
    EXPECT_EQ(load_identity(path("ключ.key"), KeyOwner::client, "unused"), key);
    EXPECT_EQ(newest_files(folder, ".*").size(), 1U);
    EXPECT_FALSE(anyone_may_read(path("ключ.key")));
}

TEST_F(Files, ALockLastsAsLongAsItsFileIsOpenAndReadingMovesNothing) {
    std::optional<Descriptor> held = open_locked(path("token"), true);
    ASSERT_TRUE(held);
    ASSERT_FALSE(write_all(held->number(), "abc"));
    EXPECT_FALSE(open_locked(path("token"), true));
    held.reset();

    held = open_locked(path("token"), false);
    ASSERT_TRUE(held);
    std::array<std::byte, 9> bytes{};
    EXPECT_EQ(read_at(*held, 1, bytes), 2U);
    ASSERT_FALSE(write_all(held->number(), "X"));
    held.reset();
    EXPECT_EQ(read_file(path("token")), "Xbc");
}

}  // namespace
}  // namespace backstep::runtime
