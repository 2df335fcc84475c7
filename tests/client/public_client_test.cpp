// The client and the overlay as another game's window uses them, against a real server.
#include <backstep/error.hpp>
#include <backstep/overlay.hpp>
#include <backstep/smoothed_view.hpp>

#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "base/time.hpp"
#include "client/gui_bench.hpp"
#include "support/process.hpp"

namespace backstep::testing {
namespace {

class PublicClient : public ::testing::Test {
protected:
    ServerProcess server_{{"--name", "Yard", "--bots", "1"}};
    TempDir dir_;
    std::unique_ptr<Controller> bot_ = arena::make_bot(1);
    /// A spectator keeps no token in the user's folders.
    Client client_{
        arena::definition(),
        {.address = server_.address(), .spectate = true, .adjustable_link = true, .report_dir = dir_.path()},
        *bot_,
        nullptr};
};

TEST_F(PublicClient, ItsStatusFollowsTheMatch) {
    ASSERT_TRUE(eventually([&] { return client_.status().playing && client_.status().names[0] == "bot 1"; }));
    EXPECT_EQ(client_.status().server_name, "Yard");
    EXPECT_EQ(client_.status().tick_rate, 60);
    EXPECT_EQ(client_.status().self, kNoSlot);
    EXPECT_EQ(client_.status().desyncs, 0);

    client_.inject_desync();
    EXPECT_TRUE(eventually([&] { return client_.status().desyncs == 1 && client_.status().rtt_ms > 0; }));

    EXPECT_EQ(server_.stop(), 0);
    EXPECT_TRUE(eventually([&] { return !client_.running(); }));
    EXPECT_NO_THROW(client_.finish());
    EXPECT_NO_THROW(client_.finish());
}

TEST_F(PublicClient, SaysThatTheServerIsSilentLongBeforeItGivesUp) {
    ASSERT_TRUE(eventually([&] { return client_.status().playing && !client_.status().server_silent; }));
    server_.signal(SIGSTOP);
    EXPECT_TRUE(eventually([&] { return client_.status().server_silent; }));
    EXPECT_TRUE(client_.status().playing);
    server_.signal(SIGCONT);
    EXPECT_TRUE(eventually([&] { return !client_.status().server_silent; }));
}

TEST_F(PublicClient, ARendererOfOnesOwnGetsMotionBetweenTicks) {
    SmoothedView smoothed(arena::definition());
    SceneView view;
    EXPECT_FALSE(smoothed.view_at(Client::now(), view));
    const std::unique_ptr<Controller> bot = arena::make_bot(2);
    Client client(arena::definition(), {.address = server_.address(), .spectate = true, .threads = 2}, *bot,
                  &smoothed);
    const auto rolls = [&] {
        return smoothed.view_at(Client::now(), view) &&
               glm::length(view.find(BodyStyle::avatar)->velocity) > 2;
    };
    ASSERT_TRUE(eventually(rolls));
    client.finish();

    const auto place = [&](Micros now, ViewMode mode) {
        smoothed.view_at(now, view, {mode, false});
        return view.find(BodyStyle::avatar)->position_m;
    };
    const Micros later = Client::now() + kSecond;
    EXPECT_EQ(place(0, ViewMode::latest_tick), place(later, ViewMode::latest_tick));
    EXPECT_GT(glm::distance(place(0, ViewMode::interpolate), place(later, ViewMode::interpolate)), 0.01F);
    EXPECT_THROW(SmoothedView(GameDefinition{}), std::logic_error);
}

TEST(UnwatchedClient, StillLearnsWhoJoinedAndHowOftenItDesynced) {
    const TempDir dir;
    const ServerProcess server({"--tick-rate", "240"});
    const std::unique_ptr<Controller> bot = arena::make_bot(1);
    Client client(arena::definition(),
                  {.address = server.address(),
                   .spectate = true,
                   .report_dir = dir.path(),
                   .hash_log_path = dir.file("hashes")},
                  *bot, nullptr);
    const auto plays_until = [&](std::ptrdiff_t ticks) {
        return eventually([&] { return std::ranges::count(read_file(dir.file("hashes")), '\n') > ticks; },
                          3 * kPatienceSeconds);
    };
    ASSERT_TRUE(plays_until(5000));  // two events a tick, which is more than are kept
    Process late({program("backstep"), "bot", server.address(), "--name", "late"});
    late.wait_for_log("joined");
    client.inject_desync();
    ASSERT_TRUE(plays_until(5500));
    EXPECT_TRUE(eventually([&] { return client.status().desyncs == 1; }));
    EXPECT_EQ(client.status().names[0], "late");
}

TEST_F(PublicClient, RefusesAnOptionOutOfRangeAndCompletesItsFilesWhenDestroyed) {
    const std::unique_ptr<Controller> bot = arena::make_bot(2);
    ClientOptions options{.address = server_.address(),
                          .spectate = true,
                          .input_delay_ticks = 500,
                          .summary_path = dir_.file("summary.json")};
    EXPECT_THROW(Client(arena::definition(), options, *bot, nullptr), UsageError);
    options.input_delay_ticks = 0;
    {
        Client client(arena::definition(), options, *bot, nullptr);
        ASSERT_TRUE(eventually([&] { return client.status().playing; }));
    }
    EXPECT_THAT(read_file(options.summary_path), ::testing::HasSubstr("joined_tick"));
}

TEST_F(PublicClient, TheOverlayInjectsADesyncExplainsItAndOffersOnlyWhatWorks) {
    std::optional<Overlay> overlay;
    GuiBench gui([&](const client::Fonts& /*fonts*/) {
        if (overlay) overlay->draw();
    });
    ImGui::GetIO().Fonts->Clear();
    overlay.emplace(client_);
    ImGui::GetIO().Fonts->Build();
    ImGui::GetStyle().FrameRounding = 11;
    ASSERT_TRUE(eventually([&] { return client_.status().playing; }));

    gui.click("Inject a desync");
    ASSERT_TRUE(eventually([&] { return gui.shows("injected, repaired in"); }));
    gui.click("injected, repaired in");
    EXPECT_TRUE(eventually([&] { return gui.shows("changed outside the step"); }));

    gui.click("Lab");
    EXPECT_TRUE(gui.shows("Stray write"));
    EXPECT_TRUE(gui.shows("Other rounding"));
    EXPECT_FALSE(gui.shows("F1 hides"));
    gui.click("Latency", {300, 0});
    EXPECT_TRUE(eventually([&] { return client_.status().rtt_ms > 300; }));
    EXPECT_EQ(ImGui::GetStyle().FrameRounding, 11);
}

}  // namespace
}  // namespace backstep::testing
