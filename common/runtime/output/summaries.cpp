#include "runtime/output/summaries.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

#include "base/hash.hpp"
#include "runtime/output/desync_text.hpp"

namespace backstep::runtime {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double number) {
    return std::round(number * 1000) / 1000;
}

/// A number, as short as its type allows; JSON has none for infinity and NaN, so those stay text.
Json json_of(const FieldValue& value) {
    const std::string text = value_text(value);
    return std::isfinite(value.number) ? Json::parse(text == "-0" ? "-0.0" : text) : Json(text);
}

Json json_of(const std::optional<Position>& position) {
    return position ? Json(*position) : Json();
}

Json json_of(const ClientSummary::Repair& repair) {
    const auto list = [](const std::vector<FieldDifference>& differences) {
        Json all = Json::array();
        for (const FieldDifference& difference : differences) {
            all.push_back({{"object", difference.name.object},
                           {"field", difference.name.field},
                           {"client", json_of(difference.ours)},
                           {"server", json_of(difference.theirs)}});
        }
        return all;
    };
    return {{"tick", repair.desync.tick},
            {"compared_tick", repair.desync.compared_tick},
            {"repair_ms", to_ms(repair.desync.repair_time)},
            {"snapshot_bytes", repair.desync.snapshot_bytes},
            {"report", repair.report_path.empty() ? Json() : Json(repair.report_path)},
            {"differences", list(repair.desync.differences)},
            {"first_differences", list(repair.desync.first_differences)}};
}

std::string text_of(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string to_json(const ClientSummary& summary) {
    Json injected = Json::array();
    for (const netcode::Injection& injection : summary.injected) {
        injected.push_back({{"tick", injection.tick},
                            {"object", injection.flipped.object},
                            {"field", injection.flipped.field}});
    }
    Json desyncs = Json::array();
    for (const ClientSummary::Repair& repair : summary.desyncs) desyncs.push_back(json_of(repair));

    Json chat = Json::array();
    for (const auto& [from, text] : summary.chat) chat.push_back({{"from", from}, {"text", text}});
    const auto if_joined = [&](const Json& value) { return summary.joined_tick ? value : Json(); };
    return text_of({{"joined_tick", if_joined(summary.joined_tick.value_or(0))},
                    {"confirmed_tick", if_joined(summary.confirmed_tick)},
                    {"join_ms", if_joined(rounded(summary.join_ms))},
                    {"server_key", if_joined(summary.server_key)},
                    {"key", if_joined(summary.key)},
                    {"rejoins", summary.rejoins},
                    {"matches", summary.matches},
                    {"diverging", summary.diverging},
                    {"rtt_ms", if_joined(rounded(summary.rtt_ms))},
                    {"tick_ms_p50", rounded(summary.tick_ms_p50)},
                    {"tick_ms_p99", rounded(summary.tick_ms_p99)},
                    {"rollbacks", summary.stats.rollbacks},
                    {"resimulated_ticks", summary.stats.resimulated_ticks},
                    {"max_rollback_ticks", summary.stats.max_rollback_ticks},
                    {"snapshots_received", summary.stats.snapshots_received},
                    {"downloaded_bytes", summary.stats.downloaded_bytes},
                    {"rejected_packets", summary.stats.rejected_packets},
                    {"failed_steps", summary.stats.failed_steps},
                    {"bytes_sent", summary.bytes_sent},
                    {"bytes_received", summary.bytes_received},
                    {"injected", injected},
                    {"desyncs", desyncs},
                    {"chat", chat}});
}

std::string to_json(const ServerSummary& summary) {
    Json players = Json::array();
    for (const ServerSummary::Player& player : summary.players) {
        players.push_back({{"name", player.stats.name},
                           {"key", player.stats.bot ? Json() : Json(netcode::key_text(player.stats.key))},
                           {"account", player.stats.account.empty() ? Json() : Json(player.stats.account)},
                           {"bot", player.stats.bot},
                           {"spectator", player.stats.slot == kNoSlot},
                           {"inputs", player.stats.inputs},
                           {"late_inputs", player.stats.late_inputs},
                           {"hashes_checked", player.stats.hashes_checked},
                           {"desyncs", player.stats.desyncs},
                           {"snapshots_sent", player.stats.snapshots_sent},
                           {"start_position", json_of(player.start_position)},
                           {"position", json_of(player.position)}});
    }
    return text_of({{"server_key", summary.server_key},
                    {"ticks", summary.ticks},
                    {"matches", summary.matches},
                    {"result", summary.result},
                    {"interrupted", summary.interrupted},
                    {"tick_ms_p50", rounded(summary.tick_ms_p50)},
                    {"tick_ms_p99", rounded(summary.tick_ms_p99)},
                    {"rejected_packets", summary.rejected_packets},
                    {"failed_sends", summary.failed_sends},
                    {"players", players}});
}

std::string to_json(const std::vector<FoundServer>& servers) {
    Json list = Json::array();
    for (const auto& [address, ping, server] : servers) {
        list.push_back({{"address", address.str()},
                        {"name", server.name},
                        {"scene", server.scene},
                        {"players", server.players},
                        {"max_players", server.max_players},
                        {"ping_ms", to_ms(ping)},
                        {"password", server.needs_password},
                        {"game", server.game},
                        {"protocol", server.protocol},
                        {"revision", server.revision}});
    }
    return text_of(list);
}

std::string to_json(std::uint64_t seed, const netcode::SoakResult& result, const std::string& report,
                    const std::string& recording) {
    return text_of({{"seed", seed},
                    {"failure", result.failure.empty() ? Json() : Json(result.failure)},
                    {"report", report.empty() ? Json() : Json(report)},
                    {"recording", recording.empty() ? Json() : Json(recording)},
                    {"ticks", result.ticks},
                    {"digest", hash_text(result.digest)},
                    {"joins", result.joins},
                    {"rejoins", result.rejoins},
                    {"outages", result.outages},
                    {"stalls", result.stalls},
                    {"injected_desyncs", result.injected_desyncs},
                    {"rollbacks", result.rollbacks},
                    {"compared_ticks", result.compared_ticks},
                    {"presses", result.presses},
                    {"matches", result.matches},
                    {"pauses", result.pauses},
                    {"commands", result.commands},
                    {"refused_commands", result.refused_commands},
                    {"player_events", result.player_events},
                    {"messages", result.messages},
                    {"effects", result.effects},
                    {"late_inputs_percent", rounded(100 * result.late_input_share)},
                    {"mean_rollback_ticks", rounded(result.mean_rollback_ticks)},
                    {"kbit_per_s_down", rounded(result.kbit_per_s_down)},
                    {"kbit_per_s_up", rounded(result.kbit_per_s_up)},
                    {"slowest_join_ms", to_ms(result.slowest_join)}});
}

}  // namespace backstep::runtime
