#pragma once

#include <backstep/program.hpp>

#include <optional>

#include "netcode/secure/signature.hpp"
#include "password.hpp"

namespace backstep::server {

/// What is played, and for how long.
struct MatchOptions {
    std::vector<std::string> scenes;  ///< Names and paths. Empty only for a game without scenes.
    std::map<std::string, std::string> settings;
    std::uint64_t seed = 1;
    double match_s = 0;  ///< Zero: no limit.
    double result_s = 5;
    int wait_for_players = 0;
    double ready_s = 30;
    double empty_s = 60;  ///< In a fleet. Zero: no limit.
};

struct Options {
    MatchOptions matches;
    std::string bind = "::";
    int port = 0;  ///< Zero: any free one.
    std::string name = "Backstep";
    Password password;
    std::vector<netcode::VerifyingKey> ticket_keys;  ///< Empty: nobody needs a ticket.
    std::string key_file;  ///< Empty: the one in the state folder, as for the next two.
    std::string admin_socket;
    std::string ban_file;
    int tick_rate = 60;
    int max_players = 16;
    int bots = 0;
    int threads = 1;
    double duration_s = 0;  ///< Of all matches and phases together. Zero: no limit.
    std::string summary_path;
    std::string hash_log_path;
    std::string record_path;
    std::string report_dir;  ///< As for ReportFolder.
    int metrics_port = -1;   ///< Negative: no metrics. Zero: any free port.
    std::string metrics_bind = "127.0.0.1";
    double status_interval_s = 60;
    bool json_logs = false;
    std::optional<std::uint16_t> sidecar_port;  ///< Set in a fleet.
};

/// From the command line, and from the config file that it names. Empty if it printed the help or the
/// version. Throws UsageError.
std::optional<Options> parse_options(const GameDefinition& game, std::span<char*> arguments);

/// With the matches as `words` change them, which are options such as "--scene=park". Throws UsageError.
Options with_match_options(const GameDefinition& game, Options options, std::vector<std::string> words);

/// Zero only for zero.
Tick ticks_in(double seconds, const Options& options);

}  // namespace backstep::server
