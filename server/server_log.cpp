#include "server_log.hpp"

#include <fmt/core.h>

#include "runtime/platform/clock.hpp"
#include "runtime/program/log.hpp"

namespace backstep::server {
namespace {

using Kind = netcode::ServerEvent::Kind;

/// Between two lines about the same overload.
constexpr Micros kReminderInterval = 10 * kSecond;

}  // namespace

void ServerLog::add(const ServerNews& news) {
    const Kind kind = news.event.kind;
    if (kind == Kind::refused && !chatter_limit_.take(runtime::clock_now())) return;
    if (kind == Kind::said && !chat_limit_.take(runtime::clock_now())) {
        ++unlogged_chat_;
        return;
    }
    push(log_line(news), kind == Kind::desynced || kind == Kind::diverging);
}

void ServerLog::add_chatter(std::string line) {
    if (chatter_limit_.take(runtime::clock_now())) add_info(std::move(line));
}

void ServerLog::push(std::string text, bool warning) {
    if (!text.empty()) static_cast<void>(lines_.push(Line{std::move(text), warning}));
}

void ServerLog::write(Micros dropped) {
    for (Line line; lines_.pop(line);) (line.warning ? runtime::log_warning : runtime::log_info)(line.text);
    const Micros now = runtime::clock_now();
    if (unlogged_chat_ > 0 && now >= next_chat_count_) {
        runtime::log_info(
            fmt::format("lines of chat that came too fast to be logged: {}", unlogged_chat_.exchange(0)));
        next_chat_count_ = now + kReminderInterval;
    }
    if (dropped > reported_dropped_ && now >= next_overload_warning_) {
        runtime::log_warning(fmt::format("the server cannot keep up, and the match has lost {:.1f} s so far",
                                         to_ms(dropped) / 1000));
        reported_dropped_ = dropped;
        next_overload_warning_ = now + kReminderInterval;
    }
}

}  // namespace backstep::server
