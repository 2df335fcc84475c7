// Man pages and completions, which the programs make of their own options.
#include <regex>

#include "play.hpp"

namespace backstep::testing {
namespace {

using ::testing::HasSubstr;

/// What bash offers for the last word.
std::string completions(const std::string& name, const std::string& words) {
    const std::string script = R"(source <("$1" --generate bash); COMP_WORDS=()" + name + ' ' + words + R"();
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); $(complete -p "$2" | grep -o '_[a-z_]*'); echo -n "${COMPREPLY[*]}")";
    return run_to_end({"bash", "-c", script, "bash", program(name), name}).out;
}

TEST(Generate, AManPageHasEveryOptionOfEveryCommand) {
    const std::regex option("\n  (--[a-z-]+)");
    for (const Words& command :
         {Words{"backstep-server"}, Words{"backstep", "bot"}, Words{"backstep", "replay", "export"}}) {
        const std::string page = run_to_end({program(command[0]), "--generate", "man"}).out;
        const std::string help = run_to_end(Words{program(command[0])} +
                                            Words(command.begin() + 1, command.end()) + Words{"--help"})
                                     .out;
        const Words names(std::sregex_token_iterator(help.begin(), help.end(), option, 1),
                          std::sregex_token_iterator{});
        EXPECT_GE(names.size(), 2U);
        for (const std::string& name : names)
            EXPECT_THAT(page, HasSubstr("\\fB" + std::regex_replace(name, std::regex("-"), "\\-") + "\\fR"));
    }
}

TEST(Generate, BashCompletesCommandsAndTheirOptions) {
    EXPECT_EQ(completions("backstep", "r"), "replay run");
    EXPECT_EQ(completions("backstep", "replay v"), "verify");
    EXPECT_EQ(completions("backstep", "bot host --tic"), "--ticket");
    EXPECT_EQ(completions("backstep", "replay verify ''"), "");
    EXPECT_EQ(completions("backstep-server", "--bots 2 --tic"), "--ticket-key --tick-rate");
}

TEST(Generate, AnotherFormatIsRefused) {
    const Outcome outcome = run_to_end({program("backstep"), "--generate", "pdf"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr("man, bash, zsh and fish"));
}

}  // namespace
}  // namespace backstep::testing
