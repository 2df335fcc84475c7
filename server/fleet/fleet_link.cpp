#include "fleet/fleet_link.hpp"

#include "runtime/platform/clock.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/log.hpp"

namespace backstep::server {
namespace {

using runtime::clock_now;

/// The sidecar answers from its own cache, so this costs the cluster nothing.
constexpr Micros kRoundInterval = 200 * kMillisecond;
/// Each count is a write to the cluster's API server.
constexpr Micros kPlayersInterval = kSecond;

}  // namespace

FleetLink::FleetLink(std::uint16_t port, std::string server_key, int capacity)
    : sidecar_(port),
      server_key_(std::move(server_key)),
      capacity_(capacity),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::optional<Annotations> FleetLink::take_allocation() {
    if (!has_allocation_.exchange(false)) return std::nullopt;
    return std::move(allocation_);
}

void FleetLink::run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        // The key goes before Ready, so that an allocation's answer has it.
        attempt(
            {[&] { send_health(); }, [&] { send_key(); }, [&] { follow_state(); }, [&] { send_players(); }});
        runtime::sleep_until(clock_now() + kRoundInterval);
    }
}

void FleetLink::attempt(std::initializer_list<std::function<void()>> steps) {
    std::string trouble;
    for (const std::function<void()>& step : steps) {
        try {
            step();
        } catch (const Sidecar::Refusal& refusal) {
            trouble = refusal.what();
        } catch (const std::exception& error) {
            trouble = error.what();
            // One that starts again has lost what it had not passed on.
            key_is_sent_ = ready_is_sent_ = false;
            sent_players_.reset();
            break;
        }
    }
    if (!in_trouble_ && !trouble.empty())
        runtime::log_warning("the Agones sidecar fails, and is tried again: " + trouble);
    if (in_trouble_ && trouble.empty()) runtime::log_info("the Agones sidecar answers");
    in_trouble_ = !trouble.empty();
}

void FleetLink::send_health() {
    const Micros now = clock_now();
    if (now < health_due_ || last_tick_ == 0 || now - last_tick_ > kMaxTickAge) return;
    sidecar_.health();
    health_due_ = (now < health_due_ + kHealthInterval ? health_due_ : now) + kHealthInterval;
}

void FleetLink::send_key() {
    if (!key_is_sent_) sidecar_.annotate("key", server_key_);
    key_is_sent_ = true;
}

void FleetLink::follow_state() {
    if (is_allocated_) return;
    GameServer server = sidecar_.game_server();
    has_counter_ = server.counts_players;
    if (server.state == "Allocated") {
        // From here on it must never say Ready, which would hand a running match out again.
        is_allocated_ = true;
        allocation_ = std::move(server.annotations);
        has_allocation_ = true;
    } else if (key_is_sent_ && !ready_is_sent_ && server.state != "Reserved" && server.state != "Shutdown" &&
               !(was_ready_ && server.state == "Ready")) {
        sidecar_.ready();
        ready_is_sent_ = was_ready_ = true;
        runtime::log_info("ready for an allocation");
    }
}

void FleetLink::send_players() {
    const int players = players_;
    if (!has_counter_ || players == sent_players_ || clock_now() < players_due_) return;
    players_due_ = clock_now() + kPlayersInterval;
    if (*has_counter_) {
        sidecar_.count_players(players, capacity_);
    } else {
        sidecar_.annotate("players", std::to_string(players));
    }
    sent_players_ = players;
}

void FleetLink::shut_down(Annotations last_words, Micros patience) {
    thread_ = {};
    const auto publish = [&] {
        for (; !last_words.empty(); last_words.erase(last_words.begin()))
            sidecar_.annotate(last_words.begin()->first, last_words.begin()->second);
    };
    bool done = false;
    const auto end = [&] {
        sidecar_.shutdown();
        done = true;
    };
    for (const Micros until = clock_now() + patience;; runtime::sleep_until(clock_now() + kRoundInterval)) {
        attempt({publish, end});
        if (done) return runtime::log_info("Agones is told to shut this server down");
        if (clock_now() >= until || runtime::stop_requested())
            return runtime::log_warning("Agones was not told that this server has ended");
    }
}

}  // namespace backstep::server
