#include "menu/host_link.hpp"

#include <utility>

#include "base/text.hpp"
#include "runtime/platform/clock.hpp"

namespace backstep::client {

void HostLink::request(runtime::AdminRequest request) {
    {
        const std::scoped_lock lock(mutex_);
        ++news_.under_way;
    }
    worker_.post([this, request = std::move(request)] {
        const runtime::AdminReply reply = answer(request);
        next_listing_ = 0;
        const std::scoped_lock lock(mutex_);
        --news_.under_way;
        news_.reply = clean_text(reply.text);
        news_.failed = !reply.done;
    });
}

HostLink::News HostLink::news() {
    const std::scoped_lock lock(mutex_);
    watched_ = true;
    return news_;
}

runtime::AdminReply HostLink::answer(const runtime::AdminRequest& request) const {
    try {
        return ask_(request);
    } catch (const std::exception& error) {
        return {.text = error.what()};
    }
}

void HostLink::list_players() {
    if (runtime::clock_now() < next_listing_) return;
    std::unique_lock lock(mutex_);
    if (!std::exchange(watched_, false)) return;
    lock.unlock();
    runtime::AdminReply reply = answer({runtime::AdminRequest::Action::players});
    next_listing_ = runtime::clock_now() + kSecond;
    lock.lock();
    news_.players = std::move(reply.players);
    if (reply.done) return;
    news_.reply = clean_text(reply.text);
    news_.failed = true;
}

}  // namespace backstep::client
