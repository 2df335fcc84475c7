#include "server_session.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ctime>

#include "base/fixed_step_clock.hpp"
#include "base/triple_buffer.hpp"
#include "netcode/server/server_core.hpp"
#include "runtime/output/hash_log.hpp"
#include "runtime/output/key_file.hpp"
#include "runtime/output/recording_file.hpp"
#include "runtime/output/report_folder.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/simulation_thread.hpp"
#include "runtime/platform/stop_signal.hpp"
#include "runtime/platform/worker.hpp"
#include "runtime/program/duration_histogram.hpp"
#include "runtime/program/log.hpp"
#include "runtime/transport/network.hpp"
#include "server_journal.hpp"

namespace backstep::runtime {
namespace {

using netcode::PeerId;
using Kind = netcode::ServerEvent::Kind;

constexpr Micros kLogInterval = 20 * kMillisecond;
constexpr Micros kOverloadWarningInterval = 10 * kSecond;
/// If the log is stuck for this many lines, further ones are lost.
constexpr std::size_t kNewsCapacity = 4096;
/// Anyone can cause refusals and moves, so they must not be able to flood the log.
constexpr netcode::Rate kChatterRate{20, kSecond};

netcode::ServerListing listing_of(const ServerOptions& options, const ServedMatch& match) {
    const GameIdentity game = match.game->identity();
    std::array<std::uint8_t, sizeof(std::uint64_t)> id{};
    netcode::fill_randomly(id);
    return {.id = std::bit_cast<std::uint64_t>(id),
            .revision = game.revision,
            .players = static_cast<std::uint8_t>(match.bots.size()),
            .max_players = static_cast<std::uint8_t>(options.max_players),
            .needs_password = !options.password.empty(),
            .game = game.name,
            .name = options.name,
            .scene = match.scene};
}

netcode::ServerConfig config_of(const ServerOptions& options, const ServedMatch& match) {
    return {.name = options.name,
            .tick_rate = options.tick_rate,
            .max_players = options.max_players,
            .build = match.build,
            .admit = match.admit};
}

RecordingInfo info_of(const ServerOptions& options, const ServedMatch& match) {
    return {match.game->identity(), options.tick_rate, options.name, match.scene, match.build,
            std::time(nullptr)};
}

std::unique_ptr<RecordingFile> start_recording(const ServerOptions& options, const ServedMatch& match) {
    if (options.record_path.empty()) return nullptr;
    return std::make_unique<RecordingFile>(options.record_path, info_of(options, match),
                                           match.make_viewer ? match.make_viewer() : nullptr,
                                           *match.initial_state);
}

class ServerSession final : netcode::ServerHost {
public:
    ServerSession(const ServerOptions& options, ServedMatch match)
        : options_(options),
          match_(std::move(match)),
          identity_(load_identity(options.key_file, KeyOwner::server, match_.state_folder)),
          network_(Network::Listen{resolve(options.bind, static_cast<std::uint16_t>(options.port)).front(),
                                   listing_of(options, match_), options.password, identity_.secret}),
          recording_(start_recording(options, match_)),
          summary_file_({"--summary", options.summary_path}),
          hash_log_(options.hash_log_path),
          core_(config_of(options, match_), *match_.game, *match_.initial_state, *this),
          worker_([this] { hash_log_.write_pending(); }) {
        for (std::size_t i = 0; i < match_.bots.size(); ++i) {
            core_.add_bot("bot " + std::to_string(i + 1), std::move(match_.bots[i]));
        }
    }

    void run() {
        log_info("listening on " + network_.address().str());
        log_info("server key " + netcode::key_text(identity_.key));
        log_info("invite " + invite_to(network_.address(), identity_.key).str());
        log_info(options_.password.empty() ? "there is no password: anyone who can reach this port may join"
                                           : "only those who know the password may join; it comes from " +
                                                 options_.password_source);
        if (recording_) log_info("recording to " + recording_->path());
        SimulationThread simulation([this](const std::stop_token& stop) { simulate(stop); });
        while (simulation.running() && !stop_requested()) {
            sleep_until(clock_now() + kLogInterval);
            write_log();
            if (published_vitals_.refresh() && match_.watch) match_.watch(published_vitals_.front());
        }
        simulation.stop();
        worker_.finish();
        write_log();
        // Before the other files, one of which may fail.
        const std::string failure = failure_ ? reports_.describe(*failure_, info_, match_.program) : "";
        const auto end = [&] {
            if (!failure.empty()) throw std::runtime_error(failure);
            simulation.rethrow_failure();
        };
        finish_each({end, [&] { write_files(); }});
    }

private:
    struct Compressed {
        PeerId peer = 0;
        netcode::PackedSnapshot snapshot;
    };

    // On the main thread.

    void write_log() {
        for (ServerNews news; news_.pop(news);) {
            const std::string line = log_line(news);
            if (line.empty()) continue;
            if (news.event.kind == Kind::desynced || news.event.kind == Kind::diverging) {
                log_warning(line);
            } else {
                log_info(line);
            }
        }
        if (const Micros dropped = published_vitals_.front().dropped;
            dropped > reported_dropped_time_ && clock_now() >= next_warning_) {
            log_warning(fmt::format("the server cannot keep up, and the match has lost {:.1f} s so far",
                                    to_ms(dropped) / 1000));
            reported_dropped_time_ = dropped;
            next_warning_ = clock_now() + kOverloadWarningInterval;
        }
    }

    void write_files() {
        for (const netcode::PlayerStats& player : core_.everyone())
            records_.close(player, locate(player.slot));
        const ServerSummary summary{core_.history().tick(),
                                    to_ms(tick_times_.quantile(0.5)),
                                    to_ms(tick_times_.quantile(0.99)),
                                    core_.rejected_packets() + network_.rejected_packets(),
                                    network_.failed_sends(),
                                    records_.players()};
        log_info(
            fmt::format("stopped after {} ticks; a tick took {:.2f} ms, and {:.2f} ms at the 99th percentile",
                        summary.ticks, summary.tick_ms_p50, summary.tick_ms_p99));
        summary_file_.write(to_json(summary));
        const auto close_recording = [&] {
            if (recording_)
                recording_->close(core_.history().state(core_.history().tick()),
                                  failure_ ? &*failure_ : nullptr);
        };
        finish_each({close_recording, [&] { hash_log_.close(); }, [&] { summary_file_.close(); }});
    }

    // On the simulation thread.

    void simulate(const std::stop_token& stop) {
        const netcode::History& history = core_.history();
        const Tick last_tick = options_.duration_s > 0
                                   ? std::llround(options_.duration_s * options_.tick_rate)
                                   : std::numeric_limits<Tick>::max();
        hash_log_.add(history.tick(), history.hash(history.tick()));
        FixedStepClock clock(clock_now(), options_.tick_rate, netcode::ServerCore::kMaxBacklog);
        while (!stop.stop_requested() && history.tick() < last_tick) {
            sleep_until(clock.next_due());
            const Micros start = clock_now();
            vitals_.backlog = start - clock.next_due();
            if (!clock.take_step(start)) continue;
            vitals_.dropped = clock.dropped();

            for (NetworkEvent event; network_.poll(event);) handle(event);
            for (Compressed done; compressed_.pop(done);)
                core_.snapshot_compressed(done.peer, std::move(done.snapshot));
            try {
                core_.tick(clock_now());
            } catch (const netcode::StepError& error) {
                failure_ = error.failure;
                return;
            }
            hash_log_.add(history.tick(), history.hash(history.tick()));
            if (recording_) {
                const Tick tick = history.tick();
                recording_->add_tick(history.frame(tick).inputs, history.state(tick), history.hash(tick));
            }
            pass_on_warning();
            count_tick(start);
        }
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

    void pass_on_warning() {
        std::string line = match_.game->take_warning(core_.history().state(core_.history().tick()));
        if (!line.empty()) worker_.post([line = std::move(line)] { log_warning(line); });
    }

    void handle(const NetworkEvent& event) {
        if (event.kind == NetworkEvent::Kind::message) {
            core_.receive(event.time, event.peer, event.message.channel, event.message.bytes());
        } else if (event.kind == NetworkEvent::Kind::connected) {
            connections_[event.peer].address = event.address;
            core_.connected(event.time, event.peer, event.address.host.origin(), event.key);
        } else if (event.kind == NetworkEvent::Kind::moved) {
            const Address before = std::exchange(connections_[event.peer].address, event.address);
            if (!chatter_limit_.take(event.time)) return;
            worker_.post([before, now = event.address] {
                log_info("the client at " + before.str() + " is now at " + now.str());
            });
        } else if (event.kind == NetworkEvent::Kind::refused) {
            if (!chatter_limit_.take(event.time)) return;
            netcode::ServerEvent refusal{.kind = Kind::refused};
            refusal.reason = event.reason();
            static_cast<void>(news_.push(ServerNews{refusal, event.address}));
        } else {
            const bool lost = connections_[event.peer].lost = event.kind == NetworkEvent::Kind::lost;
            core_.disconnected(event.time, event.peer,
                               lost ? netcode::DisconnectReason::lost : netcode::DisconnectReason::goodbye);
            connections_.erase(event.peer);
        }
    }

    [[nodiscard]] std::optional<Position> locate(PlayerSlot slot) const {
        if (!match_.locate || slot == kNoSlot) return std::nullopt;
        return match_.locate(core_.history().state(core_.history().tick()), slot);
    }

    void send(PeerId peer, netcode::Channel channel, netcode::ByteView message) override {
        network_.send(peer, channel, message);
    }
    void disconnect(PeerId peer) override { network_.disconnect(peer); }
    void flush() override {
        if (!connections_.empty()) network_.flush();
    }

    void compress_snapshot(PeerId peer, netcode::RawSnapshot raw) override {
        worker_.post([this, peer, raw = std::move(raw)] {
            const bool queued = compressed_.push(Compressed{peer, packer_.pack(raw)});
            BACKSTEP_ASSERT(queued);
        });
    }

    void notify(const netcode::ServerEvent& event) override {
        if (event.kind == Kind::refused && !chatter_limit_.take(clock_now())) return;
        if (recording_) recording_->add_event(event);
        ServerNews news;
        news.event = event;
        if (const auto found = connections_.find(event.peer); found != connections_.end()) {
            news.address = found->second.address;
            news.connection_lost = found->second.lost;
        }
        if (event.kind == Kind::entered || event.kind == Kind::left)
            news.position = locate(event.player.slot);
        records_.note(news);
        static_cast<void>(news_.push(std::move(news)));
    }

    void on_invalid_state(netcode::StepFailure&& failure) override {
        worker_.post([this, failure = std::move(failure)] {
            log_warning("nobody can join or be repaired from " +
                        reports_.describe(failure, info_, match_.program));
        });
    }

    struct Connection {
        Address address;
        bool lost = false;
    };

    const ServerOptions options_;
    ServedMatch match_;
    const netcode::KeyPair identity_;
    Network network_;
    std::unique_ptr<RecordingFile> recording_;  ///< May be null.
    OutputFile summary_file_;
    HashLog hash_log_;
    const RecordingInfo info_ = info_of(options_, match_);
    ReportFolder reports_{options_.report_dir,
                          match_.state_folder};  ///< The worker's, until it has finished.
    netcode::SnapshotPacker packer_;             ///< The same.

    SpscQueue<ServerNews> news_{kNewsCapacity};
    SpscQueue<Compressed> compressed_{netcode::ServerCore::kMaxCompressing};
    TripleBuffer<ServerMetrics> published_vitals_;
    Micros reported_dropped_time_ = 0;
    Micros next_warning_ = 0;

    // The simulation thread's, until it has stopped.
    netcode::ServerCore core_;
    std::map<PeerId, Connection> connections_;
    netcode::RateLimit chatter_limit_{kChatterRate};
    PlayerRecords records_;
    DurationHistogram tick_times_;
    ServerMetrics vitals_;
    std::optional<netcode::StepFailure> failure_;

    Worker worker_;
};

}  // namespace

void run_server(const ServerOptions& options, ServedMatch match) {
    ServerSession(options, std::move(match)).run();
}

}  // namespace backstep::runtime
