#include "runtime/client_options.hpp"

#include "runtime/command_line.hpp"

namespace backstep::runtime {

void add_client_options(CommandLine& command_line, ClientOptions& options) {
    command_line.text("--name", "TEXT", options.name, "Your name, as the other players see it");
    command_line.password(options.password, "The server's password");
    command_line.flag("--spectate", options.spectate, "Watch without playing");
    command_line.number("--input-delay", "TICKS", options.input_delay_ticks, 0, 60,
                        "Feel each input this much later, for shallower rollbacks");
    command_line.number("--latency", "MS", options.latency_ms, 0, 5000, "Add this much to the round trip");
    command_line.number("--jitter", "MS", options.jitter_ms, 0, 5000,
                        "Vary the added round trip by up to this much either way");
    command_line.number("--loss", "PERCENT", options.loss_percent, 0, 100,
                        "Drop this share of packets each way");
    command_line.numbers("--inject-desync", "N", options.inject_desync_after_ticks, 1, 1'000'000'000,
                         "Flip one bit of the state N ticks after joining; may be repeated");
    command_line.text("--report-dir", "DIR", options.report_dir,
                      "Where desync reports go (default: ~/.local/state/backstep/reports)");
    command_line.number("--duration", "S", options.duration_s, 0, 1e9, "Leave S seconds after joining");
    command_line.text("--summary", "FILE", options.summary_path, "Write a JSON summary on exit");
    command_line.text("--hash-log", "FILE", options.hash_log_path, "Write each confirmed tick's hash");
}

}  // namespace backstep::runtime
