#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/build_identity.hpp"

namespace backstep::runtime {

class CommandLine;

/// What `backstep-client` and `backstep bot` have in common.
struct ClientOptions {
    std::string address;  ///< HOST or HOST:PORT.
    std::string name = "player";
    std::string password;
    std::string build = build_identity();  ///< For desync reports.
    bool spectate = false;
    int input_delay_ticks = 0;
    double latency_ms = 0;
    double jitter_ms = 0;
    double loss_percent = 0;
    bool adjustable_link = false;  ///< Goes through the link conditioner even while the three above are zero.
    std::vector<std::int64_t> inject_desync_after_ticks;
    std::string report_dir;  ///< Empty: backstep/reports under the XDG state folder.
    double duration_s = 0;   ///< Counted from joining. Zero: no limit.
    std::string summary_path;
    std::string hash_log_path;
};

/// Declares every option but the address.
void add_client_options(CommandLine& command_line, ClientOptions& options);

}  // namespace backstep::runtime
