#include <backstep/program.hpp>

#include <filesystem>

#include "metrics_server.hpp"
#include "metrics_text.hpp"
#include "options.hpp"
#include "runtime/program/build_identity.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"

namespace backstep::server {
namespace {

class StatusLog {
public:
    explicit StatusLog(double interval_s) : interval_(static_cast<Micros>(interval_s * kSecond)) {}

    void note(const runtime::ServerMetrics& vitals) {
        if (interval_ <= 0 || (before_ && vitals.time < due_)) return;
        if (before_) runtime::log_info(status_line(*before_, vitals));
        // On a fixed beat, unless a whole one was missed.
        due_ = (before_ && vitals.time < due_ + interval_ ? due_ : vitals.time) + interval_;
        before_ = vitals;
    }

private:
    Micros interval_;
    Micros due_ = 0;
    std::optional<runtime::ServerMetrics> before_;
};

runtime::ServedMatch match_of(const GameDefinition& game, const Options& options) {
    MatchSetup setup = options.match;
    setup.warn = [](const std::string& line) { runtime::log_warning(line); };
    runtime::ServedMatch match{game.make_game({options.threads}), game.load_match(setup),
                               runtime::make_bots(game, options.bots, options.match.seed), game.locate};
    match.scene = std::filesystem::path(options.match.scene).stem();
    match.make_viewer = game.make_viewer;
    match.build = runtime::build_identity(game);
    match.program = game.program;
    match.state_folder = game.state_folder;
    match.admit = game.admit;
    return match;
}

int serve(const GameDefinition& game, std::span<char*> arguments) {
    runtime::require_complete(game);
    const std::optional<Options> options = parse_options(game, arguments);
    if (!options) return 0;
    if (options->json_logs) runtime::log_as_json();
    runtime::ServedMatch match = match_of(game, *options);

    std::optional<MetricsServer> metrics;
    if (options->metrics_port >= 0) {
        metrics.emplace(
            runtime::resolve(options->metrics_bind, static_cast<std::uint16_t>(options->metrics_port))
                .front());
        runtime::log_info("metrics are at http://" + metrics->address().str() + "/metrics");
    }
    match.watch = [&metrics, status = StatusLog(options->status_interval_s)](
                      const runtime::ServerMetrics& vitals) mutable {
        if (metrics) metrics->update(vitals);
        status.note(vitals);
    };
    runtime::run_server(options->server, std::move(match));
    return 0;
}

}  // namespace
}  // namespace backstep::server

int backstep::server_main(const GameDefinition& game, int argc, char** argv) {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    return runtime::run_program(game.program + "-server", [&] { return server::serve(game, arguments); });
}
