// backstep-server: runs a match of Arena for others to join.
#include <filesystem>

#include "arena/game.hpp"
#include "arena/limit_watch.hpp"
#include "arena/view.hpp"
#include "base/hash.hpp"
#include "inspect/arena_stage.hpp"
#include "metrics_server.hpp"
#include "options.hpp"
#include "runtime/log.hpp"
#include "runtime/program.hpp"
#include "vitals_text.hpp"

namespace backstep::server {
namespace {

class StatusLog {
public:
    explicit StatusLog(double interval_s) : interval_(static_cast<Micros>(interval_s * kSecond)) {}

    void note(const runtime::ServerVitals& vitals) {
        if (interval_ <= 0 || (before_ && vitals.time < due_)) return;
        if (before_) runtime::log_info(status_line(*before_, vitals));
        // On a fixed beat, unless a whole one was missed.
        due_ = (before_ && vitals.time < due_ + interval_ ? due_ : vitals.time) + interval_;
        before_ = vitals;
    }

private:
    Micros interval_;
    Micros due_ = 0;
    std::optional<runtime::ServerVitals> before_;
};

std::optional<runtime::Position> avatar_position(const GameState& state, PlayerSlot slot) {
    arena::ArenaView view;
    arena::fill_view(state, slot, view);
    for (const arena::BodyView& body : view.bodies) {
        if (body.role == arena::Role::avatar && body.player == slot) {
            return runtime::Position{body.position_m.x, body.position_m.y, body.position_m.z};
        }
    }
    return std::nullopt;
}

runtime::ServedMatch match_of(const Options& options) {
    runtime::ServedMatch match{
        arena::make_game(options.threads), arena::load_match(options.match), {}, avatar_position};
    match.scene = std::filesystem::path(options.match.scene).stem();
    match.warning = [limits = arena::LimitWatch()](const Game& game, const GameState& state) mutable {
        return limits.news(static_cast<const arena::ArenaGame&>(game).report(), arena::ArenaState::of(state));
    };
    if (!options.server.record_path.empty()) {
        match.stage = inspect::stage_of(*match.initial_state);
        match.poses = inspect::fill_poses;
    }
    for (int bot = 0; bot < options.bots; ++bot) {
        match.bots.push_back(
            arena::make_bot(hash_chain(options.match.seed, static_cast<std::uint64_t>(bot))));
    }
    return match;
}

int serve(std::span<char*> arguments) {
    const std::optional<Options> options = parse_options(arguments);
    if (!options) return 0;
    if (options->json_logs) runtime::log_as_json();
    runtime::ServedMatch match = match_of(*options);

    std::optional<MetricsServer> metrics;
    if (options->metrics_port >= 0) {
        metrics.emplace(
            runtime::resolve(options->metrics_bind, static_cast<std::uint16_t>(options->metrics_port)));
        runtime::log_info("metrics are at http://" + metrics->address().str() + "/metrics");
    }
    match.watch = [&metrics, status = StatusLog(options->status_interval_s)](
                      const runtime::ServerVitals& vitals) mutable {
        if (metrics) metrics->update(vitals);
        status.note(vitals);
    };
    runtime::run_server(options->server, std::move(match));
    return 0;
}

}  // namespace
}  // namespace backstep::server

int main(int argc, char** argv) {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    return backstep::runtime::run_program("backstep-server",
                                          [&] { return backstep::server::serve(arguments); });
}
