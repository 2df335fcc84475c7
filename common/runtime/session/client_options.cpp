#include "runtime/session/client_options.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <thread>

#include "base/text.hpp"
#include "netcode/protocol/payloads.hpp"
#include "runtime/admin/tickets.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/command_line.hpp"
#include "runtime/program/key_values.hpp"
#include "runtime/program/program.hpp"

int backstep::default_client_threads() {
    return std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / 2, 1, 4);
}

namespace backstep::runtime {
namespace {

constexpr int kMaxDelayTicks = 60;
constexpr double kMaxLatencyMs = 5000;
constexpr Tick kLatestInjection = 1'000'000'000;
constexpr double kMaxDurationS = 1e9;

template <class T>
void require_within(const char* name, T value, std::type_identity_t<T> lowest,
                    std::type_identity_t<T> highest) {
    if (value >= lowest && value <= highest) return;
    throw UsageError(
        fmt::format("ClientOptions::{} must be from {} to {}, not {}", name, lowest, highest, value));
}

}  // namespace

void require_in_range(const ClientOptions& options) {
    require_within("input_delay_ticks", options.input_delay_ticks, 0, kMaxDelayTicks);
    require_within("threads", options.threads, 1, kMaxThreads);
    require_within("latency_ms", options.latency_ms, 0, kMaxLatencyMs);
    require_within("jitter_ms", options.jitter_ms, 0, kMaxLatencyMs);
    require_within("loss_percent", options.loss_percent, 0, 100);
    require_within("duration_s", options.duration_s, 0, kMaxDurationS);
    for (const Tick ticks : options.inject_desync_after_ticks)
        require_within("inject_desync_after_ticks", ticks, 1, kLatestInjection);
    if (options.spectate && !options.companions.empty())
        throw UsageError("a spectator cannot have more players");
    require_within("companions.size()", options.companions.size(), 0, kMaxLocalPlayers - 1);
    netcode::require_fits(options.data, kMaxPlayerDataBytes, "a player's data");
    for (const Companion& companion : options.companions) {
        netcode::require_fits(companion.data, kMaxPlayerDataBytes, "a player's data");
        if (companion.controller == nullptr) throw std::invalid_argument("a Companion needs a controller");
    }
}

std::string trusted_server_key(const ClientOptions& options) {
    if (options.ticket.empty()) return options.server_key;
    try {
        std::string key = server_key_in(trimmed(options.ticket));
        if (!options.server_key.empty() &&
            netcode::parse_key(trimmed(options.server_key)) != netcode::parse_key(key))
            throw UsageError("--server-key and the ticket have different keys");
        return key;
    } catch (const DecodeError& error) {
        throw UsageError(error.what());
    }
}

void add_client_options(CommandLine& command_line, const GameDefinition& game, ClientOptions& options) {
    const std::string state = user_folder_text(UserFolder::state) + '/' + game.state_folder;
    command_line.text("--name", "TEXT", options.name, "Your name, as the other players see it");
    command_line.secret("--password", options.password, game.password_variable, "The server's password");
    command_line.secret("--ticket", options.ticket, "BACKSTEP_TICKET", "A ticket from a matchmaker");
    command_line.text("--server-key", "KEY", options.server_key,
                      "Refuse any server but the one with this key");
    command_line.text("--key-file", "FILE", options.key_file,
                      "Your identity (default: " + state + "/keys/client.key)");
    if (!game.choices.empty()) {
        command_line.each("--choose", "KEY=VALUE", choices_help(game.choices),
                          [&options, choices = game.choices](const std::vector<std::string>& pairs) {
                              options.data = picks_from(choices, pairs);
                          });
    }
    command_line.flag("--spectate", options.spectate, "Watch without playing");
    command_line.number("--input-delay", "TICKS", options.input_delay_ticks, 0, kMaxDelayTicks,
                        "Feel each input this much later, for shallower rollbacks");
    command_line.number("--threads", "N", options.threads, 1, kMaxThreads,
                        "Threads for the step; their number changes no result");
    command_line.number("--latency", "MS", options.latency_ms, 0, kMaxLatencyMs,
                        "Add this much to the round trip");
    command_line.number("--jitter", "MS", options.jitter_ms, 0, kMaxLatencyMs,
                        "Vary the added round trip by up to this much either way");
    command_line.number("--loss", "PERCENT", options.loss_percent, 0, 100,
                        "Drop this share of packets each way");
    command_line.numbers("--inject-desync", "N", options.inject_desync_after_ticks, 1, kLatestInjection,
                         "Flip one bit of the state N ticks after joining; may be repeated");
    command_line.text("--report-dir", "DIR", options.report_dir,
                      "Where desync reports go (default: " + state + "/reports)");
    command_line.text("--cache-dir", "DIR", options.cache_dir,
                      "Where downloaded levels are kept (default: " + user_folder_text(UserFolder::cache) +
                          '/' + game.state_folder + "/assets)");
    command_line.text("--record-dir", "DIR", options.record_dir, "Record each match to a new file there");
    command_line.number("--duration", "S", options.duration_s, 0, kMaxDurationS,
                        "Leave S seconds after joining");
    command_line.text("--summary", "FILE", options.summary_path, "Write a JSON summary on exit");
    command_line.text("--hash-log", "FILE", options.hash_log_path, "Write each confirmed tick's hash");
}

}  // namespace backstep::runtime
