#include <gmock/gmock.h>

#include "runtime/platform/child_process.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/process.hpp"

namespace backstep::runtime {
namespace {

constexpr Micros kPatience = 60 * kSecond;

std::string child_program() {
    return program_beside_ours("platform_child").string();
}

std::string receive(const Pipe& pipe, std::size_t size) {
    std::string text(size, '\0');
    std::size_t done = 0;
    while (const std::size_t got =
               done < size ? pipe.receive(std::as_writable_bytes(std::span(text)).subspan(done), kPatience)
                           : 0)
        done += got;
    return text.substr(0, done);
}

TEST(ChildProcess, GetsEachArgumentAndVariableAsItWasGiven) {
    const ChildProcess child({child_program(),
                              {"child", "echo", "two words", "", R"(a "quote\" and \\)", "Zoë 世界"},
                              {{"GREETING", "grüß"}},
                              ChildSetup::Link::pipe});
    const std::string expected = R"(grüß|two words||a "quote\" and \\|Zoë 世界)";
    EXPECT_EQ(receive(child.pipe(), expected.size()), expected);

    std::byte nothing{};
    EXPECT_EQ(child.pipe().receive({&nothing, 1}, 0), 0U);
    const std::string binary("\r\n\0\x1A", 4);
    ASSERT_TRUE(child.pipe().send(std::as_bytes(std::span(binary))));
    EXPECT_EQ(receive(child.pipe(), binary.size()), binary);
}

TEST(ChildProcess, EndsCleanlyWhenAskedTo) {
    ChildProcess child({child_program(), {"child"}});
    EXPECT_EQ(receive(child.pipe(), 8), "waiting\n");
    EXPECT_FALSE(child.has_ended());
    child.ask_to_stop();
    for (const Micros until = clock_now() + kPatience; !child.has_ended() && clock_now() < until;)
        sleep_until(clock_now() + 5 * kMillisecond);
    EXPECT_EQ(child.ending_text(), "it ended with status 3");
    EXPECT_FALSE(child.succeeded());
}

TEST(ChildProcess, ThatIsKilledClosesItsPipe) {
    ChildProcess child({child_program(), {"child"}});
    ASSERT_EQ(receive(child.pipe(), 8), "waiting\n");
    child.kill();
    EXPECT_TRUE(child.has_ended());
    EXPECT_EQ(receive(child.pipe(), 1), "");
}

TEST(ChildProcess, ThatIsMissingIsNamed) {
    EXPECT_THAT(
        [] {
            ChildProcess({child_program() + "-not", {"child"}});
        },
        ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr("-not: No such file")));
}

TEST(Clock, SleepsAtLeastAsLongAsAsked) {
    const Micros until = clock_now() + 20 * kMillisecond;
    sleep_until(until);
    EXPECT_GE(clock_now(), until - kMillisecond);
}

}  // namespace
}  // namespace backstep::runtime
