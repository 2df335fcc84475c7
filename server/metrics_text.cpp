#include "metrics_text.hpp"

#include <fmt/core.h>

namespace backstep::server {
namespace {

double seconds(Micros time) {
    return static_cast<double>(time) / kSecond;
}

}  // namespace

std::string status_line(const ServerMetrics& before, const ServerMetrics& now) {
    const auto kbit_per_s = [&](std::uint64_t bytes) {
        return static_cast<double>(bytes) * 8 / to_ms(now.time - before.time);
    };
    return fmt::format(
        "status: tick {}; players: {}; spectators: {}; {:.2f} ms a tick; late inputs: {} of {}; desyncs: {}; "
        "{:.0f} kbit/s out and {:.0f} in",
        now.ticks, now.totals.players, now.totals.spectators,
        to_ms(now.work - before.work) / static_cast<double>(now.ticks - before.ticks),
        now.totals.late_inputs - before.totals.late_inputs, now.totals.inputs - before.totals.inputs,
        now.totals.desyncs - before.totals.desyncs, kbit_per_s(now.bytes_sent - before.bytes_sent),
        kbit_per_s(now.bytes_received - before.bytes_received));
}

std::string metrics_text(const ServerMetrics& vitals) {
    std::string text;
    const auto head = [&](const char* type, const char* name, const char* help) {
        text += fmt::format("# HELP backstep_{0} {1}\n# TYPE backstep_{0} {2}\n", name, help, type);
    };
    const auto metric = [&](const char* type, const char* name, auto value, const char* help) {
        head(type, name, help);
        text += fmt::format("backstep_{} {}\n", name, value);
    };

    head("histogram", "tick_duration_seconds", "The work of one tick, messages included.");
    for (std::size_t i = 0; i < vitals.ticks_within.size(); ++i) {
        text += fmt::format("backstep_tick_duration_seconds_bucket{{le=\"{}\"}} {}\n",
                            seconds(ServerMetrics::kTickBounds[i]), vitals.ticks_within[i]);
    }
    text += fmt::format(
        "backstep_tick_duration_seconds_bucket{{le=\"+Inf\"}} {0}\n"
        "backstep_tick_duration_seconds_sum {1}\n"
        "backstep_tick_duration_seconds_count {0}\n",
        vitals.ticks, seconds(vitals.work));

    const netcode::ServerTotals& totals = vitals.totals;
    metric("gauge", "backlog_seconds", seconds(vitals.backlog), "How late the latest tick began.");
    metric("counter", "dropped_seconds_total", seconds(vitals.dropped),
           "Time that the match lost to overload.");
    metric("gauge", "players", totals.players, "Players, bots included.");
    metric("gauge", "spectators", totals.spectators, "Spectators.");
    metric("counter", "inputs_total", totals.inputs, "Inputs from clients.");
    metric("counter", "late_inputs_total", totals.late_inputs, "Inputs that came after their tick.");
    metric("counter", "desyncs_total", totals.desyncs, "Desyncs found in clients.");
    metric("counter", "snapshots_sent_total", totals.snapshots_sent, "Snapshots, for joins and repairs.");
    metric("counter", "sent_bytes_total", vitals.bytes_sent, "Bytes sent, with UDP and IP headers.");
    metric("counter", "received_bytes_total", vitals.bytes_received,
           "Bytes received, with UDP and IP headers.");
    metric("counter", "rejected_packets_total", vitals.rejected_packets,
           "Forged, altered, replayed, malformed or flooding packets.");
    metric("counter", "failed_sends_total", vitals.failed_sends,
           "Datagrams that this machine refused to send.");
    return text;
}

}  // namespace backstep::server
