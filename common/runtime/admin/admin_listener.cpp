#include "runtime/admin/admin_listener.hpp"

#include <backstep/error.hpp>

#include "runtime/admin/admin_codec.hpp"
#include "runtime/platform/clock.hpp"

namespace backstep::runtime {
namespace {

constexpr Micros kRetryInterval = 10 * kMillisecond;

static_assert(AdminListener::kMaxClients + 2 <= kMaxAwaitedSockets);

}  // namespace

AdminListener::AdminListener(const std::filesystem::path& path, Handler handler)
    : socket_(path),
      handler_(std::move(handler)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

AdminListener::~AdminListener() {
    thread_.request_stop();
    stop_event_.signal();
}

void AdminListener::run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        wait();
        try {
            if (std::optional<LocalStream> stream = socket_.accept()) {
                if (clients_.size() == kMaxClients) clients_.pop_front();
                clients_.push_back({std::move(*stream), clock_now() + kPatience});
            }
        } catch (const std::system_error&) {
            sleep_until(clock_now() + kRetryInterval);  // the socket stays readable
        }
        for (auto client = clients_.begin(); client != clients_.end();)
            client = serve(*client) ? std::next(client) : clients_.erase(client);
    }
}

void AdminListener::wait() const {
    std::vector<int> awaited{stop_event_.number(), socket_.number()};
    Micros timeout = kSecond;
    for (const Client& client : clients_) {
        if (client.reply.empty()) {
            awaited.push_back(client.stream.number());
        } else {
            timeout = kRetryInterval;
        }
    }
    wait_readable(awaited, timeout);
}

bool AdminListener::serve(Client& client) const {
    if (client.reply.empty()) {
        if (!client.stream.receive(client.request, kMaxAdminRequestBytes))
            return clock_now() < client.deadline;
        client.reply = encode_admin_reply(answer(client));
    }
    const std::size_t sent = client.stream.send(std::span(client.reply).subspan(client.sent));
    if (sent > 0) client.deadline = clock_now() + kPatience;
    client.sent += sent;
    return client.sent < client.reply.size() && clock_now() < client.deadline;
}

AdminReply AdminListener::answer(const Client& client) const {
    if (!client.stream.peer_is_trusted()) return {false, "only the server's own user may ask it"};
    try {
        return handler_(decode_admin_request(client.request));
    } catch (const DecodeError& error) {
        return {false, std::string("the server cannot read the request: ") + error.what()};
    } catch (const std::exception& error) {
        return {false, error.what()};
    }
}

}  // namespace backstep::runtime
