// A match between real processes, on loopback, and the files that they write.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include <deque>
#include <map>

#include "support/process.hpp"

namespace backstep::testing {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

inline const Words kWan{"--latency", "100", "--loss", "2"};

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class Play : public ::testing::Test {
protected:
    ServerProcess& start_server(const Words& options = {}, const Words& environment = {}) {
        return server_.emplace(options + files_of("server"), environment);
    }

    /// At the server's own address, unless another `way` is given.
    Process& start_bot(const std::string& name, const Words& options, const std::string& way = {}) {
        const Words command{
            program("backstep"), "bot",      way.empty() ? server_->address() : way, "--name", name,
            "--report-dir",      dir_.path()};
        return bots_.emplace_back(command + options + files_of(name), Words{"XDG_STATE_HOME=" + dir_.path()});
    }

    [[nodiscard]] const TempDir& dir() const { return dir_; }

    void finish() {
        for (Process& bot : bots_) EXPECT_EQ(bot.wait(), 0) << bot.err();
        EXPECT_EQ(server_->stop(), 0) << server_->err();
    }

    [[nodiscard]] Json summary(const std::string& name) const {
        return Json::parse(read_file(dir_.file(name + ".json")));
    }

    [[nodiscard]] Json on_server(const std::string& name) const {
        const Json players = summary("server").at("players");
        for (const Json& player : players) {
            if (player.at("name") == name) return player;
        }
        throw std::runtime_error("the server's summary lacks " + name);
    }

    /// Whole lines only, since the file may still be growing.
    [[nodiscard]] std::map<long, std::string> hash_log(const std::string& name) const {
        std::map<long, std::string> hashes;
        const std::string text = read_file(dir_.file(name + ".hashes"));
        std::istringstream lines(text.substr(0, text.rfind('\n') + 1));
        long tick = 0;
        for (std::string hash; lines >> tick >> hash;) {
            EXPECT_EQ(hash.size(), 16U);
            EXPECT_TRUE(hashes.emplace(tick, hash).second) << "tick " << tick << " is logged twice";
        }
        return hashes;
    }

    /// The ticks whose line is not the server's. Also checks that the log has a line for every confirmed
    /// tick.
    [[nodiscard]] std::vector<long> wrong_ticks(const std::string& name) const {
        const std::map<long, std::string> truth = hash_log("server");
        const std::map<long, std::string> hashes = hash_log(name);
        const Json bot = summary(name);
        std::vector<long> wrong;
        for (long tick = bot.at("joined_tick"); tick <= bot.at("confirmed_tick"); ++tick) {
            if (hashes.at(tick) != truth.at(tick)) wrong.push_back(tick);
        }
        EXPECT_EQ(hashes.rbegin()->first, bot.at("confirmed_tick"));
        return wrong;
    }

    void expect_healthy(const std::string& name) const {
        SCOPED_TRACE(name);
        EXPECT_THAT(wrong_ticks(name), ::testing::IsEmpty());
        EXPECT_EQ(summary(name).at("snapshots_received"), 1);
        EXPECT_EQ(summary(name).at("desyncs").size(), 0U);
        EXPECT_GT(on_server(name).at("hashes_checked"), 0);
        EXPECT_EQ(on_server(name).at("desyncs"), 0);
        EXPECT_EQ(on_server(name).at("snapshots_sent"), 1);
    }

private:
    [[nodiscard]] Words files_of(const std::string& name) const {
        return {"--summary", dir_.file(name + ".json"), "--hash-log", dir_.file(name + ".hashes")};
    }

    TempDir dir_;
    std::optional<ServerProcess> server_;
    std::deque<Process> bots_;
};

}  // namespace backstep::testing
