#include "server_session.hpp"

#include <fmt/core.h>

#include "admin_desk.hpp"
#include "base/fixed_step_clock.hpp"
#include "base/triple_buffer.hpp"
#include "core_config.hpp"
#include "fleet/fleet_match.hpp"
#include "runtime/output/hash_log.hpp"
#include "runtime/output/key_file.hpp"
#include "runtime/output/report_folder.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/simulation_thread.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/program/duration_histogram.hpp"
#include "runtime/program/log.hpp"
#include "runtime/program/program.hpp"

namespace backstep::server {
namespace {

using netcode::PeerId;
using runtime::clock_now;
using runtime::log_info;
using Kind = netcode::ServerEvent::Kind;

constexpr Micros kLogInterval = 20 * kMillisecond;
constexpr Micros kBanFileInterval = 500 * kMillisecond;

/// The pods of a fleet come from one image, and a ticket must fit only one of them.
netcode::Secret identity_of(const GameDefinition& game, const Options& options) {
    if (options.sidecar_port && options.key_file.empty()) return netcode::random_secret();
    return runtime::load_identity(options.key_file, runtime::KeyOwner::server, game.state_folder);
}

runtime::Network::Listen listen_of(const Options& options, const GameIdentity& game, const std::string& scene,
                                   const netcode::KeyPair& identity) {
    std::array<std::uint8_t, sizeof(std::uint64_t)> id{};
    netcode::fill_randomly(id);
    return {runtime::resolve(options.bind, static_cast<std::uint16_t>(options.port)).front(),
            {.id = std::bit_cast<std::uint64_t>(id),
             .revision = game.revision,
             .players = static_cast<std::uint16_t>(options.bots),
             .max_players = static_cast<std::uint16_t>(options.max_players),
             .needs_password = !options.password.text.empty(),
             .game = game.name,
             .name = options.name,
             .scene = scene},
            options.password.text,
            identity.secret};
}

/// Owns the server's parts and threads, and is the core's host.
class ServerSession final : netcode::ServerHost {
public:
    ServerSession(const GameDefinition& definition, const Options& options, const SceneList& scenes,
                  LoadedScene first)
        : definition_(definition),
          options_(options),
          game_(definition.make_game({options.threads})),
          identity_(identity_of(definition, options)),
          bans_(options.ban_file, definition.state_folder),
          network_(listen_of(options, game_->identity(), first.name, identity_)),
          recordings_(definition, options, first.name, *first.state),
          summary_file_({"--summary", options.summary_path}),
          hash_log_(options.hash_log_path),
          core_(first_config(scenes), *game_, *first.state, *this),
          rotation_(*game_, scenes, recordings_, core_, std::move(first)),
          admin_({core_, peers_, rotation_, calls_, scenes, bans_}) {
        int number = 0;
        for (std::unique_ptr<Controller>& bot :
             runtime::make_bots(definition, options.bots, options.matches.seed))
            core_.add_bot("bot " + std::to_string(++number), std::move(bot));
    }

    void run(const std::function<void(const ServerMetrics&)>& watch) {
        admin_.open(options_.admin_socket, definition_.state_folder, network_.address());
        announce();
        if (options_.sidecar_port)
            fleet_.emplace(definition_, options_, netcode::key_text(identity_.key), core_, rotation_);
        runtime::SimulationThread simulation([this](const std::stop_token& stop) { simulate(stop); });
        for (netcode::RateLimit ban_checks({1, kBanFileInterval});
             simulation.running() && !runtime::stop_requested();) {
            runtime::sleep_until(clock_now() + kLogInterval);
            if (published_vitals_.refresh()) watch(published_vitals_.front());
            log_.write(published_vitals_.front().dropped);
            if (ban_checks.take(clock_now())) bans_.refresh();
        }
        simulation.stop();
        admin_.close();
        worker_.finish();
        log_.write(0);
        // Before the other files, one of which may fail.
        const std::string failure =
            failure_ ? describe(*failure_, recordings_.info(core_.status().scene)) : "";
        const auto end = [&] {
            if (!failure.empty()) throw std::runtime_error(failure);
            simulation.rethrow_failure();
        };
        // The fleet hears of the end last, since it may then remove the pod with all its files.
        try {
            runtime::finish_each({end, [&] { write_files(); }});
        } catch (const std::exception& error) {
            if (fleet_) fleet_->shut_down(error.what());
            throw;
        }
        if (fleet_) fleet_->shut_down();
    }

private:
    // On the main thread.

    [[nodiscard]] netcode::ServerConfig first_config(const SceneList& scenes) const {
        netcode::ServerConfig config =
            config_of(definition_, options_, scenes, netcode::key_text(identity_.key));
        // Until it is allocated, a server of a fleet simulates nothing for its bots alone.
        if (options_.sidecar_port)
            config.wait_for_players = std::max(config.wait_for_players, options_.bots + 1);
        return config;
    }

    void announce() const {
        log_info("listening on " + network_.address().str());
        log_info("server key " + netcode::key_text(identity_.key));
        log_info("invite " + runtime::invite_to(network_.address(), identity_.key).str());
        if (!options_.ticket_keys.empty()) log_info("only those who have a ticket may join");
        if (!options_.password.text.empty()) {
            log_info("only those who know the password may join; it comes from " + options_.password.source);
        } else if (options_.ticket_keys.empty()) {
            log_info("there is no password: anyone who can reach this port may join");
        }
        if (!admin_.path().empty()) log_info("admin socket " + admin_.path());
    }

    void write_files() {
        for (const netcode::PlayerStats& player : core_.everyone())
            records_.close(player, locate(player.slot));
        const runtime::ServerSummary summary{
            .ticks = vitals_.ticks,
            .tick_ms_p50 = to_ms(tick_times_.quantile(0.5)),
            .tick_ms_p99 = to_ms(tick_times_.quantile(0.99)),
            .rejected_packets = core_.rejected_packets() + network_.rejected_packets(),
            .failed_sends = network_.failed_sends(),
            .players = records_.players(),
            .matches = core_.status().number,
            .result = core_.status().result,
            .interrupted = interrupted_,
            .server_key = netcode::key_text(identity_.key)};
        log_info(
            fmt::format("stopped after {} ticks; a tick took {:.2f} ms, and {:.2f} ms at the 99th percentile",
                        summary.ticks, summary.tick_ms_p50, summary.tick_ms_p99));
        summary_file_.write(to_json(summary));
        runtime::finish_each({[&] { recordings_.close(state(), failure_ ? &*failure_ : nullptr); },
                              [&] { hash_log_.close(); }, [&] { summary_file_.close(); }});
    }

    /// On the worker, until it has finished.
    std::string describe(const netcode::StepFailure& failure, const RecordingInfo& info) {
        return reports_.describe(failure, info, definition_.program);
    }

    // On the simulation thread.

    void simulate(const std::stop_token& stop) {
        const Tick duration = ticks_in(options_.duration_s, options_);
        notify({.kind = Kind::phase, .phase = core_.status().phase});
        note_first_tick();
        FixedStepClock clock(clock_now(), options_.tick_rate, netcode::ServerCore::kMaxBacklog);
        while (!stop.stop_requested() && (duration == 0 || vitals_.ticks < duration)) {
            runtime::sleep_until(clock.next_due());
            const Micros start = clock_now();
            vitals_.backlog = start - clock.next_due();
            if (!clock.take_step(start)) continue;
            vitals_.dropped = clock.dropped();

            take_news();
            try {
                core_.tick(clock_now());
            } catch (const netcode::StepError& error) {
                failure_ = error.failure;
                return;
            }
            note_tick();
            count_tick(start);
            if (fleet_ && !fleet_->advance(vitals_)) break;
        }
        interrupted_ = core_.interrupt(clock_now());
    }

    void take_news() {
        for (runtime::NetworkEvent event; network_.poll(event);) peers_.handle(event);
        for (netcode::PackedSnapshot packed; compressed_.pop(packed);) core_.snapshot_compressed(packed);
        calls_.run_pending();
        if (!rotation_.advance()) return;
        hash_log_.start_match();
        network_.set_scene(core_.status().scene);
        note_first_tick();
    }

    void note_first_tick() {
        hash_log_.add(0, core_.history().hash(0));
        if (const runtime::RecordingFile* recording = recordings_.current())
            log_.add_info("recording to " + recording->path());
    }

    void note_tick() {
        const netcode::History& history = core_.history();
        const Tick tick = history.tick();
        hash_log_.add(tick, history.hash(tick));
        if (runtime::RecordingFile* recording = recordings_.current())
            recording->add_tick(history.frame(tick).inputs, state(), history.hash(tick));
        log_.add_warning(game_->take_warning(state()));
    }

    void count_tick(Micros start) {
        vitals_.time = clock_now();
        tick_times_.add(vitals_.time - start);
        vitals_.add_tick(vitals_.time - start);
        vitals_.totals = core_.totals();
        vitals_.bytes_sent = network_.bytes_sent();
        vitals_.bytes_received = network_.bytes_received();
        vitals_.rejected_packets = core_.rejected_packets() + network_.rejected_packets();
        vitals_.failed_sends = network_.failed_sends();
        network_.set_players(vitals_.totals.players);
        published_vitals_.back() = vitals_;
        published_vitals_.publish();
    }

    [[nodiscard]] const GameState& state() const { return core_.history().state(core_.history().tick()); }

    [[nodiscard]] std::optional<runtime::Position> locate(PlayerSlot slot) const {
        if (!definition_.locate || slot == kNoSlot) return std::nullopt;
        return definition_.locate(state(), slot);
    }

    void send(PeerId peer, netcode::Channel channel, netcode::ByteView message) override {
        network_.send(peer, channel, message);
    }
    void disconnect(PeerId peer) override { network_.disconnect(peer); }
    void flush() override {
        if (!peers_.all().empty()) network_.flush();
    }

    void compress_snapshot(netcode::RawSnapshot raw) override {
        worker_.post([this, job = std::move(raw)]() mutable {
            const bool queued = compressed_.push(packer_.pack(std::move(job)));
            BACKSTEP_ASSERT(queued);
        });
    }

    void notify(const netcode::ServerEvent& event) override {
        if (runtime::RecordingFile* recording = recordings_.current()) recording->add_event(event);
        ServerNews news{.event = event, .match = core_.status().number, .scene = core_.status().scene};
        if (const auto found = peers_.all().find(event.peer); found != peers_.all().end()) {
            news.address = found->second.address;
            news.connection_lost = found->second.lost;
        }
        if (event.kind == Kind::entered || event.kind == Kind::left)
            news.position = locate(event.player.slot);
        records_.note(news);
        log_.add(news);
    }

    void on_invalid_state(netcode::StepFailure&& failure) override {
        worker_.post([this, failure = std::move(failure), info = recordings_.info(core_.status().scene)] {
            runtime::log_warning("nobody can join or be repaired from " + describe(failure, info));
        });
    }

    const GameDefinition& definition_;
    const Options& options_;
    const std::unique_ptr<Game> game_;
    const netcode::KeyPair identity_;
    BanFile bans_;
    runtime::Network network_;
    MatchRecordings recordings_;
    runtime::OutputFile summary_file_;
    runtime::HashLog hash_log_;
    runtime::ReportFolder reports_{options_.report_dir, definition_.state_folder};
    netcode::SnapshotPacker packer_;  ///< The worker's.

    ServerLog log_;
    TickCalls calls_;
    SpscQueue<netcode::PackedSnapshot> compressed_{netcode::ServerCore::kMaxCompressing};
    TripleBuffer<ServerMetrics> published_vitals_;

    // The simulation thread's, until it has stopped.
    netcode::ServerCore core_;
    Peers peers_{core_, bans_, log_};
    MatchRotation rotation_;
    PlayerRecords records_;
    runtime::DurationHistogram tick_times_;
    ServerMetrics vitals_;
    std::optional<netcode::StepFailure> failure_;
    bool interrupted_ = true;
    std::optional<FleetMatch> fleet_;

    // Last, since their threads use the rest.
    AdminDesk admin_;
    runtime::Worker worker_{[this] { hash_log_.write_pending(); }};
};

}  // namespace

void run_server(const GameDefinition& game, const Options& options, const SceneList& scenes,
                LoadedScene first, const std::function<void(const ServerMetrics&)>& watch) {
    ServerSession(game, options, scenes, std::move(first)).run(watch);
}

}  // namespace backstep::server
