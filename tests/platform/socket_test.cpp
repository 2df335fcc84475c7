#include <gmock/gmock.h>

#include "runtime/admin/admin_listener.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/udp_socket.hpp"
#include "support/temp_dir.hpp"

namespace backstep::runtime {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr Micros kPatience = 60 * kSecond;

TEST(UdpSocket, CarriesADatagramAndCutsOneThatIsTooLong) {
    const UdpSocket sender(Address::loopback());
    const UdpSocket receiver(Address::loopback());
    const std::array<std::byte, 6> datagram{std::byte{7}};
    std::array<std::byte, 4> buffer{};
    EXPECT_FALSE(receiver.receive(buffer));

    ASSERT_TRUE(sender.send(receiver.address(), datagram, sender.address().host));
    wait_readable(std::array{receiver.number()}, kPatience);
    const std::optional<UdpSocket::Received> got = receiver.receive(buffer);
    ASSERT_TRUE(got);
    EXPECT_EQ(got->size, buffer.size());
    EXPECT_EQ(got->from, sender.address());
    EXPECT_EQ(buffer[0], datagram[0]);
}

TEST(UdpSocket, SaysThatItsPortIsInUse) {
    const UdpSocket first(Address::loopback());
    EXPECT_THAT([&] { UdpSocket{first.address()}; },
                ThrowsMessage<std::runtime_error>(HasSubstr("the port is in use")));
}

TEST(WakeEvent, EndsAWaitUntilItIsCleared) {
    const WakeEvent event;
    event.signal();
    Micros start = clock_now();
    wait_readable(std::array{event.number()}, kPatience);
    EXPECT_LT(clock_now() - start, kPatience / 2);

    event.clear();
    start = clock_now();
    wait_readable(std::array{event.number()}, 30 * kMillisecond);
    EXPECT_GE(clock_now() - start, 20 * kMillisecond);
}

TEST(Address, GoesToTextAndBack) {
    for (const char* text : {"203.0.113.7", "2001:db8::1"})
        EXPECT_EQ(address_text(parse_address(text).value()), text);
    EXPECT_FALSE(parse_address("localhost"));
    EXPECT_EQ(resolve("[::1]", 4000).at(0).str(), "[::1]:4000");
}

TEST(LocalSocket, ServesItsUserAndGoesWithItsListener) {
    const testing::TempDir dir;
    const std::string path = dir.file("häßlich.sock");
    const auto echo = [](const AdminRequest& request) { return AdminReply{true, request.argument}; };
    {
        const AdminListener listener(path, echo);
        EXPECT_EQ(ask_server(path, {AdminRequest::Action::say, "hello"}).text, "hello");
        EXPECT_TRUE(is_local_socket(path));
        EXPECT_FALSE(is_stale_socket(path));
        EXPECT_THAT([&] { LocalListener{path}; }, ThrowsMessage<std::runtime_error>(HasSubstr("in use")));
#if defined(_WIN32)
        // Any user can find the port, but not the secret.
        std::string guess(128, ' ');
        guess.resize(read_at(open_to_read(path), 0, std::as_writable_bytes(std::span(guess))));
        guess.back() = 'x';
        EXPECT_FALSE(ask_server(dir.write("guess.sock", guess), {AdminRequest::Action::say, "hello"}).done);
#endif
    }
    EXPECT_FALSE(std::filesystem::exists(path));
    EXPECT_THAT([&] { LocalListener{dir.write("notes", "mine")}; },
                ThrowsMessage<std::runtime_error>(HasSubstr("no socket")));
}

}  // namespace
}  // namespace backstep::runtime
