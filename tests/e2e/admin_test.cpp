// `backstep admin` against real servers, and bans that outlast them.
#include "play.hpp"

namespace backstep::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

/// The servers and `admin` share a state folder, whose path is too long for a socket's address.
class Admin : public ::testing::Test {
protected:
    Process& serve(const Words& options = {}) {
        Process& server =
            start(Words{program("backstep-server"), "--bind", "127.0.0.1", "--port", "0"} + options);
        address = server.wait_for_log("listening on ");
        return server;
    }

    /// At the latest server. Each name has its own key.
    Process& join(const std::string& name, const Words& options = {}) {
        return start(Words{program("backstep"), "bot", address, "--name", name, "--key-file",
                           dir.file(name + ".key"), "--summary", dir.file(name + ".json")} +
                     options);
    }
    Process& joined(const std::string& name, const Words& options = {}) {
        Process& bot = join(name, options);
        bot.wait_for_log("joined");
        return bot;
    }
    /// Why it cannot join.
    std::string refusal_of(const std::string& name) {
        Process& bot = join(name, {"--duration", "0.1"});
        return bot.wait() == 0 ? "" : bot.err();
    }

    /// Gives what it printed; with another status than 0, on standard error.
    std::string admin(const Words& arguments, int status = 0) {
        Process& process = start(Words{program("backstep"), "admin"} + arguments);
        EXPECT_EQ(process.wait(), status) << process.err();
        return status == 0 ? process.out() : process.err();
    }

    [[nodiscard]] Json summary(const std::string& name) const {
        return Json::parse(read_file(dir.file(name + ".json")));
    }

    Process& start(const Words& command) {
        return processes_.emplace_back(command, Words{"XDG_STATE_HOME=" + state});
    }

    TempDir dir;
    std::string state = dir.file(std::string(120, 's'));
    std::string address;

private:
    std::deque<Process> processes_;
};

TEST_F(Admin, ListsSaysMutesAndKicks) {
    Process& server = serve({"--bots", "1"});
    Process& ada = joined("ada {}");
    Process& bob = joined("bob", {"--spectate"});

    admin({"mute", "ada {}"});
    const Json players = Json::parse(admin({"players", "--json"})).at("players");
    ASSERT_EQ(players.size(), 3U);
    EXPECT_EQ(players[0].at("bot"), true);
    EXPECT_EQ(players[1].at("name"), "ada {}");
    EXPECT_EQ(players[1].at("address"), "127.0.0.1");
    EXPECT_EQ(players[1].at("muted"), true);
    EXPECT_EQ(players[2].at("spectator"), true);
    EXPECT_THAT(admin({"players"}),
                AllOf(ContainsRegex("1 +[0-9]+ ms +muted +127.0.0.1 +[0-9a-f]{8} +ada"),
                      HasSubstr("2 players and 1 spectator; match 1 in arena is playing")));
    admin({"unmute", "ada {}"});
    EXPECT_THAT(admin({"players"}), Not(HasSubstr("muted")));

    admin({"say", "Last round, %s"});
    EXPECT_THAT(admin({"say", std::string(241, 'a')}, 1), HasSubstr("1 to 240 bytes"));
    EXPECT_THAT(admin({"kick", "ada"}, 1), HasSubstr("nobody here is called 'ada'"));
    EXPECT_THAT(admin({"kick", "bot 1"}, 1), HasSubstr("one of the server's own bots"));
    EXPECT_THAT(admin({"kick"}, 2), HasSubstr("kick needs a player's name"));
    EXPECT_THAT(admin({"dance"}, 2), HasSubstr("there is no action 'dance'"));
    admin({"kick", "ada {}", "--reason", "idle"});
    EXPECT_EQ(ada.wait(), 1);
    EXPECT_THAT(ada.err(), HasSubstr("you were kicked by the host: idle"));
    EXPECT_EQ(refusal_of("ada {}"), "");

    EXPECT_EQ(server.stop(), 0);
    EXPECT_EQ(bob.wait(), 0);
    EXPECT_THAT(summary("bob").at("chat"), ElementsAre(Json{{"from", "server"}, {"text", "Last round, %s"}}));
    EXPECT_THAT(server.err(), HasSubstr("admin: ada {} is kicked"));
}

TEST_F(Admin, PausesAndChangesTheScene) {
    Process& server = serve({"--result-seconds", "0.1"});
    Process& ada = joined("ada");
    admin({"pause"});
    server.wait_for_log("match 1 in arena is paused");
    admin({"resume"});

    EXPECT_THAT(admin({"scene", dir.write("bad.toml", "[[body]]\nradius = nan\n")}, 1),
                HasSubstr("bad.toml:2: "));
    EXPECT_THAT(admin({"scene", "nowhere"}, 1), HasSubstr("nowhere"));
    EXPECT_THAT(admin({"players"}), HasSubstr("match 1 in arena is playing"));

    static_cast<void>(dir.write("floor.toml", "[[body]]\ntype = \"static\"\nhalf_extents = [30, 0.5, 30]\n"));
    EXPECT_EQ(start({"env", "-C", dir.path(), program("backstep"), "admin", "scene", "floor.toml"}).wait(),
              0);
    server.wait_for_log("match 2 in floor is playing");
    admin({"scene", "tabletop"});
    server.wait_for_log("match 3 in tabletop is playing");
    ada.wait_for_log("tabletop");
    EXPECT_EQ(ada.stop(), 0);
    EXPECT_EQ(summary("ada").at("matches"), 3);
    EXPECT_EQ(summary("ada").at("rejoins"), 0);
}

TEST_F(Admin, ABanOfAKeyAndAnAddressOutlastsTheServer) {
    Process& first = serve();
    Process& ada = joined("ada");
    Process& neighbour = joined("bob");
    admin({"ban", "ada", "--reason", "blocks the goal"});
    EXPECT_EQ(ada.wait(), 1);
    EXPECT_THAT(ada.err(), HasSubstr("you are banned from this server: blocks the goal"));
    EXPECT_THAT(admin({"players"}), HasSubstr("bob"));
    EXPECT_EQ(first.stop(), 0);
    EXPECT_EQ(neighbour.wait(), 0);

    const std::string path = state + "/backstep/bans.txt";
    std::ofstream(path, std::ios::app) << "192.0.2.7  # by hand\n";
    serve();
    const Json bans = Json::parse(admin({"bans", "--json"})).at("bans");
    ASSERT_EQ(bans.size(), 3U);
    EXPECT_EQ(bans[0],
              (Json{{"target", summary("ada").at("key")}, {"name", "ada"}, {"reason", "blocks the goal"}}));
    EXPECT_THAT(refusal_of("bob"), HasSubstr("banned"));
    admin({"unban", "127.0.0.1"});
    EXPECT_EQ(refusal_of("bob"), "");
    EXPECT_THAT(refusal_of("ada"), HasSubstr("blocks the goal"));
    admin({"unban", "ada"});
    EXPECT_THAT(admin({"unban", "ada"}, 1), HasSubstr("there is no ban of 'ada'"));
    EXPECT_THAT(read_file(path), AllOf(HasSubstr("\n192.0.2.7  # by hand\n"), Not(HasSubstr("ada"))));

    Process& again = joined("ada");
    EXPECT_THAT(admin({"ban", "127.0.0.1"}), HasSubstr("127.0.0.1 is banned; kicked 1 client"));
    EXPECT_EQ(again.wait(), 1);
}

TEST_F(Admin, AnEditOfTheBanFileTakesEffectAndAMistakeLosesNothing) {
    const std::string path = dir.file("bans.txt");
    Process& server = serve({"--ban-file", path});
    fs::rename(dir.write("draft", "127.0.0.1 reason=closed\n"), path);
    server.wait_for_log("has changed; bans: 1");
    fs::rename(dir.write("draft", "# oops\n127.0.0\n"), path);
    server.wait_for_log("the bans stay as they were");
    EXPECT_THAT(refusal_of("ada"), HasSubstr("banned from this server: closed"));
    EXPECT_THAT(admin({"ban", "192.0.2.7"}, 1), HasSubstr("bans.txt:2: '127.0.0' is not"));
    EXPECT_EQ(read_file(path), "# oops\n127.0.0\n");

    const Outcome next =
        run_to_end({program("backstep-server"), "--bind", "127.0.0.1", "--port", "0", "--ban-file", path});
    EXPECT_EQ(next.status, 2);
    EXPECT_THAT(next.err, HasSubstr("bans.txt:2: "));
}

TEST_F(Admin, FindsTheOnlyLiveServerAndOtherwiseAsksWhich) {
    EXPECT_THAT(admin({"players"}, 1), HasSubstr("no running server"));
    Process& crashed = serve();
    const std::string stale = crashed.wait_for_log("admin socket ");
    EXPECT_EQ(fs::status(fs::path(stale).parent_path()).permissions(), fs::perms::owner_all);
    serve({"--bots", "2"});
    EXPECT_THAT(admin({"players"}, 1), HasSubstr("2 servers are running; choose with --port N"));
    EXPECT_THAT(admin({"players", "--port", address.substr(address.find(':') + 1)}), HasSubstr("2 players"));

    crashed.signal(SIGKILL);
    crashed.wait();
    EXPECT_THAT(admin({"players"}), HasSubstr("2 players"));
    EXPECT_THAT(admin({"players", "--socket", stale}, 1), HasSubstr("no server answers at"));
    Process& heir = serve({"--admin-socket", stale, "--bots", "3"});
    EXPECT_THAT(admin({"players", "--socket", stale}), HasSubstr("3 players"));
    EXPECT_EQ(heir.stop(), 0);
    EXPECT_FALSE(fs::exists(stale));
}

TEST_F(Admin, OnlyASocketThatWasAskedForStopsTheServer) {
    const std::string path = dir.write("precious", "contents");
    Process& refused =
        start({program("backstep-server"), "--bind", "127.0.0.1", "--port", "0", "--admin-socket", path});
    EXPECT_EQ(refused.wait(), 2);
    EXPECT_THAT(refused.err(), StartsWith("backstep-server: cannot make the admin socket"));

    state = path;
    Process& server = serve();
    EXPECT_EQ(refusal_of("ada"), "");
    EXPECT_THAT(server.err(), HasSubstr("the server goes on without one"));
    EXPECT_EQ(read_file(path), "contents");
}

}  // namespace
}  // namespace backstep::testing
