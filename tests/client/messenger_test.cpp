// What the screens ask for, and a game's own commands and messages, against a real server.
#include "app/messenger.hpp"

#include <gmock/gmock.h>

#include "arena/arena.hpp"
#include "arena/view.hpp"
#include "menu/local_server.hpp"
#include "runtime/admin/admin.hpp"
#include "support/process.hpp"

#include <backstep/smoothed_view.hpp>

namespace backstep::testing {
namespace {

using namespace client;
using Action = runtime::AdminRequest::Action;

class OnOurOwnServer : public ::testing::Test {
protected:
    OnOurOwnServer() {
        const auto listens = [&] {
            server.poll();
            return !server.address().empty();
        };
        if (!eventually(listens)) throw std::runtime_error("the server did not start");
        client.emplace(arena::definition(),
                       ClientOptions{.address = server.address(),
                                     .name = "Ada",
                                     .report_dir = dir.path(),
                                     .key_file = dir.file("key")},
                       *bot, &smoothed);
        messenger.emplace(*client, definition, std::vector{Picks{{0}}});
    }

    /// Runs frames until `done`.
    [[nodiscard]] bool until(const std::function<bool()>& done) {
        return eventually([&] {
            server.poll();
            smoothed.view_at(Client::now(), view);
            messenger->update(view, std::array<std::uint16_t, 1>{4}, chat, 0);
            return done();
        });
    }
    /// Below zero while we have no avatar.
    [[nodiscard]] int team() {
        const BodyView* avatar = view.find(BodyStyle::avatar, client->status().self);
        return avatar != nullptr ? avatar->tag : -1;
    }
    [[nodiscard]] bool ask(Action action, const std::string& argument) const {
        return runtime::ask_server(server.admin_socket(), {action, argument}).done;
    }

    TempDir dir;
    LocalServer server{program("backstep-server"),
                       {"--bind=127.0.0.1", "--port=0", "--scene=arena", "--scene=demolition"},
                       "BACKSTEP_PASSWORD",
                       ""};
    const std::unique_ptr<Controller> bot = arena::make_bot(1);
    SmoothedView smoothed{arena::definition()};
    SceneView view;
    ClientDefinition definition;
    ChatBox chat;
    std::optional<Client> client;
    std::optional<Messenger> messenger;
};

TEST_F(OnOurOwnServer, AChangeOfTeamLastsIntoTheNextMatchAndAVoteDoesNot) {
    int outcomes = 0;
    definition.exchange = [&](const Exchange& exchange) {
        outcomes += static_cast<int>(exchange.outcomes.size());
    };
    ASSERT_TRUE(until([&] { return team() == 0; }));
    messenger->wishes().picks[0].options = {2};
    messenger->wishes().vote = 1;
    EXPECT_TRUE(until([&] {
        return team() == 1 && client->status().match.votes == std::vector<std::uint16_t>{0, 1};
    }));

    const std::size_t bodies = view.bodies.size();
    ASSERT_TRUE(ask(Action::scene, "demolition"));
    EXPECT_TRUE(until([&] {
        return client->status().match.number == 2 && !messenger->wishes().vote &&
               view.bodies.size() != bodies && team() == 1;
    }));
    EXPECT_EQ(outcomes, 0) << "the game sent no command";
}

TEST_F(OnOurOwnServer, AChangeOfTeamAfterTheEndCountsInTheNextMatch) {
    ASSERT_TRUE(until([&] { return team() == 0; }));
    ASSERT_TRUE(ask(Action::scene, "demolition"));
    messenger->wishes().picks[0].options = {2};
    EXPECT_TRUE(until([&] { return client->status().match.number == 2 && team() == 1; }));
}

TEST_F(OnOurOwnServer, AGameSendsAndReceivesThroughItsHook) {
    std::optional<std::uint32_t> sent;
    std::vector<std::uint32_t> answered;
    std::vector<Payload> received;
    const Payload wave{"wave", {std::byte{7}}};
    definition.exchange = [&](const Exchange& exchange) {
        if (!sent && exchange.pressed[0] == 4) {
            sent = exchange.client.send_command(pack(Picks{{1}}));
            exchange.client.send_message(wave);
        }
        for (const CommandOutcome& outcome : exchange.outcomes) answered.push_back(outcome.number);
        for (const GameMessage& message : exchange.messages) received.push_back(message.payload);
    };
    ASSERT_TRUE(until([&] { return !answered.empty() && !received.empty(); }));
    EXPECT_THAT(answered, ::testing::ElementsAre(sent));
    EXPECT_THAT(received, ::testing::ElementsAre(wave));
}

TEST_F(OnOurOwnServer, ChatComesToTheBoxAndMutingReachesTheClient) {
    ASSERT_TRUE(until([&] { return client->status().playing; }));
    client->say("hello");
    EXPECT_TRUE(until([&] { return chat.speakers().contains("Ada"); }));
    for (const bool muted : {true, false}) {
        messenger->wishes().toggle_mute("Bob");
        EXPECT_TRUE(until([&] { return client->muted("Bob") == muted; }));
    }
}

}  // namespace
}  // namespace backstep::testing
