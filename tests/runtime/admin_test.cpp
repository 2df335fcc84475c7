// The admin socket, with a handler that only echoes.
#include <gmock/gmock.h>
#include <unistd.h>

#include <deque>

#include "runtime/admin/admin_codec.hpp"
#include "runtime/admin/admin_listener.hpp"
#include "support/process.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;
using Action = AdminRequest::Action;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// Its list of bans is larger than a socket's buffer.
AdminReply echo(const AdminRequest& request) {
    if (request.action == Action::kick) throw std::runtime_error("not today");
    const std::size_t bans = request.action == Action::bans ? 20'000 : 0;
    return {true, request.argument, {}, std::vector(bans, Ban{std::string(64, 'a')})};
}

AdminReply reply_on(LocalStream& stream) {
    netcode::Bytes bytes;
    EXPECT_TRUE(testing::eventually([&] { return stream.receive(bytes, kMaxAdminReplyBytes); }));
    return decode_admin_reply(bytes);
}

class AdminSocket : public ::testing::Test {
protected:
    [[nodiscard]] std::string said(const std::string& text) const {
        return ask_server(path, {Action::say, text}).text;
    }

    testing::TempDir dir;
    std::string path = dir.file("admin.sock");
};

TEST_F(AdminSocket, WorksInALongPathAndIsItsUsersAlone) {
    const std::string folder = dir.file(std::string(200, 'x'));
    fs::create_directory(folder);
    path = folder + "/admin.sock";
    {
        const AdminListener listener(path, echo);
        EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
        EXPECT_EQ(said("Zoë {}\n"), "Zoë {}?");
        EXPECT_EQ(ask_server(path, {Action::bans}).bans.size(), 20'000U);
        const AdminReply refusal = ask_server(path, {Action::kick});
        EXPECT_FALSE(refusal.done);
        EXPECT_EQ(refusal.text, "not today");
    }
    EXPECT_FALSE(fs::exists(path));
    EXPECT_THAT([&] { static_cast<void>(said("")); },
                ThrowsMessage<std::runtime_error>(HasSubstr("no server answers at")));
}

TEST_F(AdminSocket, AnotherUserIsRefusedEvenWhereThePermissionsLetItIn) {
    if (geteuid() != 0) GTEST_SKIP() << "only root can act as another user";
    const AdminListener listener(path, echo);
    fs::permissions(dir.path(), fs::perms::all);
    fs::permissions(path, fs::perms::all);
    ASSERT_EQ(seteuid(65534), 0);
    std::optional<LocalStream> stranger;
    EXPECT_NO_THROW(stranger.emplace(path));
    ASSERT_EQ(seteuid(0), 0);
    ASSERT_TRUE(stranger);
    EXPECT_GT(stranger->send(encode_admin_request({})), 0U);
    stranger->end_sending();
    EXPECT_THAT(reply_on(*stranger).text, HasSubstr("only the server's own user"));
}

TEST_F(AdminSocket, NoFileButItsOwnIsRemoved) {
    const auto listen = [&] { const AdminListener listener(path, echo); };
    {
        const AdminListener first(path, echo);
        EXPECT_THAT(listen, ThrowsMessage<std::runtime_error>(HasSubstr("another server")));
        EXPECT_EQ(said("still here"), "still here");
        fs::remove(path);
        static_cast<void>(dir.write("admin.sock", "precious"));
    }
    EXPECT_THAT(listen, ThrowsMessage<std::runtime_error>(HasSubstr("no socket")));
    EXPECT_EQ(testing::read_file(path), "precious");
}

TEST_F(AdminSocket, ClientsThatStallHoldUpNobody) {
    const AdminListener listener(path, echo);
    std::deque<LocalStream> stalled;
    for (std::size_t count = 0; count < AdminListener::kMaxClients + 4; ++count) stalled.emplace_back(path);
    LocalStream never_reads(path);
    EXPECT_GT(never_reads.send(encode_admin_request({Action::bans})), 0U);
    never_reads.end_sending();
    EXPECT_EQ(said("next"), "next");
    // It was still waiting, so nobody waited for it.
    EXPECT_EQ(reply_on(never_reads).bans.size(), 20'000U);
}

TEST_F(AdminSocket, ABadOrOverlongRequestIsRefusedWithTheCause) {
    const AdminListener listener(path, echo);
    const auto answer_to = [&](const netcode::Bytes& bytes) {
        LocalStream stream(path);
        EXPECT_EQ(stream.send(bytes), bytes.size());
        stream.end_sending();
        return reply_on(stream).text;
    };
    EXPECT_THAT(answer_to(netcode::Bytes(40)), HasSubstr("another program or release"));
    EXPECT_THAT(answer_to(netcode::Bytes(kMaxAdminRequestBytes + 1)), HasSubstr("too long"));
    EXPECT_THAT(answer_to(encode_admin_request({Action::count})), HasSubstr("no such action"));
    EXPECT_THAT(said(std::string("a\0b", 3)), HasSubstr("zero byte"));
    EXPECT_THAT(said(std::string(kMaxAdminRequestBytes, 'a')), HasSubstr("at most 8192 bytes"));
}

}  // namespace
}  // namespace backstep::runtime
