#include <backstep/program.hpp>

#include "metrics_server.hpp"
#include "metrics_text.hpp"
#include "options.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"
#include "server_session.hpp"

namespace backstep::server {
namespace {

class StatusLog {
public:
    explicit StatusLog(double interval_s) : interval_(static_cast<Micros>(interval_s * kSecond)) {}

    void note(const ServerMetrics& vitals) {
        if (interval_ <= 0 || (before_ && vitals.time < due_)) return;
        if (before_) runtime::log_info(status_line(*before_, vitals));
        // On a fixed beat, unless a whole one was missed.
        due_ = (before_ && vitals.time < due_ + interval_ ? due_ : vitals.time) + interval_;
        before_ = vitals;
    }

private:
    Micros interval_;
    Micros due_ = 0;
    std::optional<ServerMetrics> before_;
};

int serve(const GameDefinition& game, std::span<char*> arguments) {
    runtime::require_complete(game);
    const std::optional<Options> options = parse_options(game, arguments);
    if (!options) return 0;
    if (options->json_logs) runtime::log_as_json();
    const SceneList scenes(game, *options);
    LoadedScene first = scenes.check_all();

    std::optional<MetricsServer> metrics;
    if (options->metrics_port >= 0) {
        metrics.emplace(
            runtime::resolve(options->metrics_bind, static_cast<std::uint16_t>(options->metrics_port))
                .front());
        runtime::log_info("metrics are at http://" + metrics->address().str() + "/metrics");
    }
    StatusLog status(options->status_interval_s);
    run_server(game, *options, scenes, std::move(first), [&](const ServerMetrics& vitals) {
        if (metrics) metrics->update(vitals);
        status.note(vitals);
    });
    return 0;
}

}  // namespace
}  // namespace backstep::server

int backstep::server_main(const GameDefinition& game, int argc, char** argv) {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    return runtime::run_program(game.program + "-server", [&] { return server::serve(game, arguments); });
}
