#include "runtime/admin/ban_list.hpp"

#include <backstep/error.hpp>

#include <gmock/gmock.h>

namespace backstep::runtime {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(BanList, ReadsKeysAndAddressesAsPeopleTypeThem) {
    const std::string text =
        "\xEF\xBB\xBF# as Windows saves it\r\n\r\n  192.0.2.7\tname=ada  # twice now\r\n" +
        std::string(64, 'A') + " reason = \"said \\\"no\\\" # often\" name=\"Zoë\"\r" +
        "2001:DB8:0:1:2:3:4:5\n2001:db8:0:2::/64#\n::ffff:192.0.2.8\nfe80::1\n192.0.2.9/32";
    EXPECT_THAT(parse_bans(text, "bans.txt"),
                ElementsAre(Ban{"192.0.2.7", "ada"}, Ban{std::string(64, 'a'), "Zoë", "said \"no\" # often"},
                            Ban{"2001:db8:0:1::/64"}, Ban{"2001:db8:0:2::/64"}, Ban{"192.0.2.8"},
                            Ban{"fe80::1"}, Ban{"192.0.2.9"}));
}

TEST(BanList, ABadLineGetsItsFileNumberAndCause) {
    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {"ada", "'ada' is not a key"},
             {"192.0.2.7:27850", "'192.0.2.7:27850' is not"},
             {"192.0.2.0/24", "'192.0.2.0/24' is not"},
             {"2001:db8::/48", "'2001:db8::/48' is not"},
             {"fe80::/64", "'fe80::/64' is not"},
             {std::string(63, 'a'), "'aaaa"},
             {"192.0.2.7 192.0.2.8", R"(expected name="...", reason="..." or a # comment, not '192.0.2.8')"},
             {"192.0.2.7 reason=two words", "expected name="},
             {"192.0.2.7 reason=\"open", "reason needs a text between two quotes"},
             {"192.0.2.7 name=a name=b", "name is given twice"},
             {std::string("#\0 \0", 4), "this is UTF-16"}}) {
        const std::string text = "# bans\r\n192.0.2.1\n" + line + "\n192.0.2.2\n";
        EXPECT_THAT([&] { parse_bans(text, "bans.txt"); },
                    ThrowsMessage<UsageError>(HasSubstr("bans.txt:3: " + cause)));
    }
    EXPECT_THROW(parse_bans(std::string(kMaxBanFileBytes + 1, '\n'), "bans.txt"), UsageError);
}

TEST(BanList, AnEditKeepsTheOtherLinesAndANameStaysText) {
    const std::string before =
        "\xEF\xBB\xBF"
        "192.0.2.1 # caf\xE9\r\n\r\n# no end of line";
    const std::string after = with_ban(before, {"192.0.2.2", "\" #\n192.0.2.3\\", "{} %s"});
    EXPECT_THAT(parse_bans(after, "f"),
                ElementsAre(Ban{"192.0.2.1"}, Ban{"192.0.2.2", "\" #?192.0.2.3\\", "{} %s"}));
    EXPECT_EQ(without_bans(after, [](const Ban& ban) { return ban.target == "192.0.2.2"; }), before + "\r\n");
    EXPECT_EQ(without_bans(after, [](const Ban&) { return true; }), "\xEF\xBB\xBF\r\n# no end of line\r\n");
}

}  // namespace
}  // namespace backstep::runtime
