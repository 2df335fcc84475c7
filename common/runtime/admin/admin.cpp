#include "runtime/admin/admin.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include "runtime/admin/admin_codec.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/local_socket.hpp"
#include "runtime/platform/stop_signal.hpp"

namespace backstep::runtime {
namespace {

constexpr Micros kPatience = 15 * kSecond;
constexpr Micros kScenePatience = 120 * kSecond;
constexpr Micros kPollInterval = 50 * kMillisecond;

netcode::Bytes exchange(LocalStream& server, netcode::ByteView request, Micros patience) {
    const Micros until = clock_now() + patience;
    const auto wait = [&] {
        if (stop_requested()) throw std::runtime_error("interrupted; the server may still do it");
        if (clock_now() >= until)
            throw std::runtime_error(
                fmt::format("it was silent for {} s, and may still do it", patience / kSecond));
        wait_readable(std::array{server.number()}, kPollInterval);
    };
    while (!(request = request.subspan(server.send(request))).empty()) wait();
    server.end_sending();
    netcode::Bytes reply;
    while (!server.receive(reply, kMaxAdminReplyBytes)) wait();
    if (reply.empty()) throw std::runtime_error("it closed the connection");
    return reply;
}

}  // namespace

AdminReply ask_server(const std::string& socket_path, const AdminRequest& request) {
    const netcode::Bytes bytes = encode_admin_request(request);
    if (bytes.size() > kMaxAdminRequestBytes)
        return {false, fmt::format("a request may have at most {} bytes", kMaxAdminRequestBytes)};
    try {
        LocalStream server(socket_path);
        return decode_admin_reply(runtime::exchange(
            server, bytes, request.action == AdminRequest::Action::scene ? kScenePatience : kPatience));
    } catch (const DecodeError& error) {
        throw std::runtime_error(fmt::format("cannot read the reply from {}: {}", socket_path, error.what()));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("no server answers at {}: {}", socket_path, error.what()));
    }
}

}  // namespace backstep::runtime
