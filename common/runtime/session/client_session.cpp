#include "runtime/session/client_session.hpp"

#include <limits>
#include <typeinfo>

#include "base/spill_queue.hpp"
#include "base/text.hpp"
#include "base/triple_buffer.hpp"
#include "netcode/client/client_core.hpp"
#include "netcode/desync/player_names.hpp"
#include "netcode/desync/tick_news.hpp"
#include "netcode/protocol/payloads.hpp"
#include "runtime/output/key_file.hpp"
#include "runtime/output/rejoin_token.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/platform/simulation_thread.hpp"
#include "runtime/session/client_journal.hpp"
#include "runtime/session/client_options.hpp"
#include "runtime/session/own_recording.hpp"
#include "runtime/session/pass_clock.hpp"
#include "runtime/session/reconnector.hpp"

namespace backstep::runtime {
namespace {

/// A sample and a verdict for each tick of a minute at 60 Hz.
constexpr std::size_t kEventCapacity = 8192;
/// Of each kind of event that is no measurement, how many of the newest wait for room.
constexpr std::size_t kMaxSpilledOfOneKind = 64;
constexpr Micros kConnectingPoll = 5 * kMillisecond;
constexpr netcode::Rate kHealthLines{2, 30 * kSecond};

std::optional<netcode::LinkProfile> conditioning_of(const ClientOptions& options) {
    const netcode::LinkProfile profile{static_cast<Micros>(options.latency_ms * kMillisecond),
                                       static_cast<Micros>(options.jitter_ms * kMillisecond),
                                       static_cast<float>(options.loss_percent / 100)};
    return profile.perfect() && !options.adjustable_link ? std::nullopt : std::optional(profile);
}

}  // namespace

class ClientSession::Threads final : Reconnector::Listener, netcode::ClientHost {
public:
    Threads(const GameDefinition& definition, const ClientOptions& options, LabGame& game,
            Controller& controller, Presenter* presenter)
        : options_(options),
          describe_(definition.describe),
          game_(game),
          controller_(controller),
          presenter_(presenter),
          connect_{resolve_server(options.address, definition.default_port, trusted_server_key(options)),
                   options.password,
                   load_identity(options.key_file, KeyOwner::client, definition.state_folder)},
          own_key_(netcode::KeyPair(connect_.identity).key),
          journal_(options, definition),
          recording_(definition, journal_),
          token_(connect_.server.addresses.front(), options.name,
                 options.spectate ? std::nullopt : std::optional(definition.state_folder)),
          connection_(std::in_place, connect_, conditioning_of(options), static_cast<Listener&>(*this)),
          simulation_([this](const std::stop_token& stop) { simulate(stop); }) {}

private:
    friend class ClientSession;

    void finish() {
        simulation_.stop();
        count_traffic(last_sample_);
        stats_.rejected_packets += connection_->link().rejected_packets();
        connection_.reset();
        drop_core();
        recording_.end();
        journal_.finish(last_sample_, stats_);
        simulation_.rethrow_failure();
    }

    void simulate(const std::stop_token& stop) {
        recording_.set_folder(options_.record_dir);
        while (!stop.stop_requested()) {
            pass_clock_ = {};
            if (!connection_->poll()) {
                journal_.note("the server has ended the match");
                return;
            }
            const Micros now = clock_now();
            if (now >= leave_at_) {
                connection_->throw_if_reconnecting();
                return;
            }
            if (wanted_link_.refresh()) connection_->link().set_profile(wanted_link_.front());
            if (wanted_record_dir_.refresh()) recording_.set_folder(wanted_record_dir_.front());
            is_recording_ = recording_.wanted();
            if (joined_) check_health(now);
            if (core_ && core_->timeline() == nullptr) note_progress(core_->snapshot_share());
            if (core_) run_pass(now);
            sleep_until(core_ ? core_->next_wake(clock_now()) : now + kConnectingPoll);
        }
    }

    void check_health(Micros now) {
        health_watch_.check(now);
        const Health before = std::exchange(health_, health_watch_.health());
        if (health_ == before) return;
        publish(health_);
        if (health_.silent && !before.silent && silence_lines_.take(now))
            journal_.warn("the server has gone silent");
        if (health_.overloaded && !before.overloaded && overload_lines_.take(now)) {
            journal_.warn(
                "this machine cannot keep up with the match, and so predicts less far, which delays its "
                "player's input; more --threads may help");
        }
    }

    void note_progress(std::optional<float> share) {
        progress_ = {share ? JoinProgress::Step::loading : JoinProgress::Step::handshake,
                     static_cast<std::uint16_t>(core_->snapshot_bytes() / 100'000), share.value_or(0)};
    }

    void drop_core() {
        if (core_) stats_ += core_->stats();
        core_.reset();
    }

    void throw_if_failed() const {
        if (!core_->failure().empty()) throw std::runtime_error(core_->failure());
    }

    void run_pass(Micros now) {
        for (Reported report; journal_.poll(report);) publish(report);
        if (injection_wanted_.exchange(false)) core_->inject_desync();
        requests_.hand_to(*core_, *this);
        const std::optional<netcode::TickSample> sample = core_->advance(now);
        throw_if_failed();
        if (!sample || !joined_) return;

        if (const Micros load = step_load_; load > 0) sleep_until(clock_now() + load * sample->steps);

        health_watch_.note(now, *sample);
        pass_clock_.enter(netcode::PassPhase::present);
        const bool news = sample->tick != last_sample_.tick || sample->rollback_ticks > 0;
        const netcode::Timeline* timeline = core_->timeline();
        if (news && presenter_ != nullptr) {
            presenter_->present(
                {timeline->state_before_head(), timeline->head_state(),
                 *timeline->confirmed_state(sample->confirmed_tick), sample->tick, joined_->self,
                 core_->head_due_time(), kSecond / joined_->tick_rate, clock_now(), core_->locals(), matches_,
                 timeline->head_is_paused(),
                 timeline->head_is_exact() ? std::nullopt : std::optional(sample->confirmed_tick)});
        }
        const Micros work = clock_now() - now;
        core_->charge(work);
        last_sample_ = *sample;
        paused_ticks_ =
            game_.paused_ticks(sample->confirmed_tick, *timeline->confirmed_state(sample->confirmed_tick));
        last_sample_.work_ms = static_cast<float>(to_ms(work));
        last_sample_.times = pass_clock_.stop();
        count_traffic(last_sample_);
        if (!news) return;
        journal_.worked(work);
        events_.offer(last_sample_);
    }

    void count_traffic(netcode::TickSample& sample) {
        sample.total_bytes_sent = connection_->link().bytes_sent();
        sample.total_bytes_received = connection_->link().bytes_received();
    }

    template <class Event>
    void publish(const Event& event) {
        const std::size_t kind = typeid(Event).hash_code();
        if (events_.push(event, kind) > kMaxSpilledOfOneKind) events_.trim(kind, kMaxSpilledOfOneKind);
    }

    // What the connection tells us. Each one that opens gets a core of its own.

    void on_opened(const netcode::PublicKey& server) override {
        server_key_ = server;
        netcode::ClientConfig config{.name = options_.name,
                                     .spectator = options_.spectate,
                                     .input_delay_ticks = options_.input_delay_ticks,
                                     .token = token_.value_for(server),
                                     .data = options_.data,
                                     .companions = options_.companions,
                                     .always_ready = options_.always_ready,
                                     .outbox = requests_.outbox(),
                                     .earlier_state = std::move(last_state_),
                                     .ticket = std::string(trimmed(options_.ticket))};
        if (!joined_) config.inject_desync_after_ticks = options_.inject_desync_after_ticks;
        start_timeline();
        same_connection_ = false;
        core_.emplace(std::move(config), game_, controller_, static_cast<ClientHost&>(*this));
    }
    void start_timeline() {
        first_effect_id_ = last_effect_id_;
        game_.start_timeline();
        recording_.end();
    }

    void on_message(Micros arrival, const Message& message) override {
        health_watch_.heard(arrival);
        core_->receive(arrival, message.channel, message.bytes());
        throw_if_failed();
    }
    void on_dropped() override {
        core_->disconnected();
        last_state_ = core_->last_state();
        drop_core();
    }
    void on_reconnecting() override {
        journal_.note("the connection is lost; reconnecting to " + connection_->server() +
                      " for up to a minute");
        publish(Reconnecting{});
    }

    // What the core asks and tells.

    void send(netcode::Channel channel, netcode::ByteView message) override {
        connection_->link().send(channel, message);
    }
    std::optional<netcode::Bytes> cached_asset(const netcode::AssetEntry& entry) override {
        return journal_.cache().find(entry);
    }
    void cache_asset(const netcode::AssetEntry& entry, netcode::Bytes&& compressed) override {
        journal_.downloaded(entry, std::move(compressed));
    }
    void on_joined(const netcode::Welcome& welcome) override {
        const Micros now = clock_now();
        if (!joined_ && options_.duration_s > 0)
            leave_at_ = now + static_cast<Micros>(options_.duration_s * kSecond);
        connection_->note_joined();
        const bool another_match = joined_ && (!welcome.rejoined || welcome.match != match_number_ ||
                                               welcome.tick < last_sample_.confirmed_tick);
        if (another_match && !same_connection_) requests_.forget_wishes();
        if (another_match || !joined_) ++matches_;
        match_number_ = welcome.match;
        joined_ = {welcome.server_name,
                   welcome.tick_rate,
                   welcome.tick,
                   welcome.slot,
                   welcome.server_build,
                   welcome.rejoined,
                   another_match,
                   server_key_,
                   own_key_,
                   {core_->locals().begin(), core_->locals().end()},
                   status_.scene,
                   std::exchange(same_connection_, true)};
        journal_.joined(*joined_, now - started_at_);
        publish(*joined_);
    }
    void on_next_match() override {
        start_timeline();
        requests_.forget_wishes();
        progress_ = {JoinProgress::Step::loading};
        publish(LoadingMatch{});
    }

    void on_match_status(const MatchStatus& status) override {
        if (status.phase == MatchPhase::ended && status_.phase != MatchPhase::ended) {
            journal_.note("the match has ended: " + status.result);
            recording_.add_result(std::max<Tick>(last_sample_.confirmed_tick, 0), status.result);
        }
        publish(status_ = status);
    }

    void on_scenes(const std::vector<std::string>& names) override { publish(SceneList{names}); }

    void on_message(GameMessage&& message) override {
        if (message.payload.type == netcode::kChatType)
            journal_.chat(message.name, std::string(netcode::text_of(message.payload)));
        publish(message);
    }

    void on_command_outcome(const netcode::CommandAnswer& answer) override {
        requests_.note_outcome(answer.number);
        publish(CommandOutcome{answer.number, answer.tick, answer.refusal});
    }

    void on_standing(const netcode::Standing& standing) override { events_.offer(standing); }
    void on_roster(const netcode::Roster& roster) override {
        roster_ = roster;
        publish(std::make_shared<const netcode::Roster>(roster));
    }
    void on_confirmed(Tick tick, std::uint64_t hash) override { journal_.confirmed(tick, hash); }
    void on_verified(Tick tick, const TickInputs* inputs, const GameState& state) override {
        recording_.add_tick(tick, inputs, state, roster_);
    }
    void on_phase(netcode::PassPhase phase) override { pass_clock_.enter(phase); }
    std::optional<FieldName> flip_a_bit(GameState& state) override { return game_.flip_a_bit(state); }
    void on_verdict(const netcode::VerdictRange& range) override { events_.offer(range); }
    void on_injection(const netcode::Injection& injection) override {
        netcode::Injection named = injection;
        named.flipped.object = netcode::with_player_names(named.flipped.object, roster_);
        journal_.injected(named);
        publish(named);
    }
    void on_desync(netcode::DesyncReport&& report) override {
        ++desyncs_;
        netcode::name_players(report);
        report.desync.news = netcode::describe_news(report.inputs, report.roster, describe_);
        const Fault fault = game_.fault_at(report.desync.tick - paused_ticks_);
        if (fault != Fault::none) {
            on_injection({report.desync.tick, report.desync.first_field(),
                          fault == Fault::arithmetic ? "another rounding of" : "a hidden variable acted on"});
        }
        publish(report.desync);
        const PlayerSlot self = joined_ ? joined_->self : kNoSlot;
        recording_.add_desync(report.desync, self, self != kNoSlot ? roster_[self] : options_.name);
        journal_.repaired(std::move(report), fault == Fault::arithmetic);
    }
    void on_step_failure(netcode::StepFailure&& failure) override {
        journal_.step_failed(std::move(failure));
    }
    void on_spread(const netcode::Spread& spread) override { events_.offer(spread); }
    void on_diverging() override {
        journal_.diverging();
        publish(Diverging{});
    }
    void on_effect(const EffectEvent& event) override {
        // Each connection counts from 1.
        EffectEvent renumbered = event;
        renumbered.id += first_effect_id_;
        last_effect_id_ = std::max(last_effect_id_, renumbered.id);
        if (presenter_ != nullptr) presenter_->effect(renumbered);
    }

    const ClientOptions options_;
    const std::function<std::string(const Payload&)> describe_;
    LabGame& game_;
    Controller& controller_;
    Presenter* presenter_;
    const Network::Connect connect_;
    const netcode::PublicKey own_key_;
    const Micros started_at_ = clock_now();

    ClientJournal journal_;
    OwnRecording recording_;  ///< The simulation thread's.
    RejoinToken token_;
    Requests requests_{options_.spectate ? 0 : 1 + options_.companions.size()};
    SpillQueue<SessionEvent> events_{kEventCapacity};
    std::atomic<JoinProgress> progress_;
    std::atomic<int> desyncs_ = 0;
    std::atomic<bool> injection_wanted_ = false;
    std::atomic<Micros> step_load_ = 0;
    TripleBuffer<netcode::LinkProfile> wanted_link_;
    TripleBuffer<std::string> wanted_record_dir_;
    std::atomic<bool> is_recording_ = false;

    // The simulation thread's, until it has stopped.
    std::optional<Reconnector> connection_;
    std::optional<netcode::ClientCore> core_;
    std::shared_ptr<const GameState> last_state_;  ///< Between two connections.
    netcode::ClientStats stats_;                   ///< Of the connections that have ended.
    netcode::PublicKey server_key_{};
    std::optional<Joined> joined_;
    bool same_connection_ = false;  ///< As that which joined last.
    netcode::MatchNumber match_number_ = 0;
    std::uint32_t matches_ = 0;
    MatchStatus status_;
    Tick paused_ticks_ = 0;
    netcode::Roster roster_;
    std::uint64_t first_effect_id_ = 0;
    std::uint64_t last_effect_id_ = 0;
    Micros leave_at_ = std::numeric_limits<Micros>::max();
    netcode::TickSample last_sample_{.tick = -1};
    PassClock pass_clock_;
    HealthWatch health_watch_;
    Health health_;
    netcode::RateLimit silence_lines_{kHealthLines};
    netcode::RateLimit overload_lines_{kHealthLines};

    SimulationThread simulation_;
};

ClientSession::ClientSession(const GameDefinition& definition, const ClientOptions& options, LabGame& game,
                             Controller& controller, Presenter* presenter)
    : threads_(std::make_unique<Threads>(definition, options, game, controller, presenter)) {}

ClientSession::~ClientSession() = default;

bool ClientSession::running() const {
    return threads_->simulation_.running();
}

JoinProgress ClientSession::join_progress() const {
    return threads_->progress_;
}

int ClientSession::desyncs() const {
    return threads_->desyncs_;
}

bool ClientSession::poll(SessionEvent& event) {
    return threads_->events_.pop(event);
}

void ClientSession::inject_desync() {
    threads_->injection_wanted_ = true;
}

Requests& ClientSession::requests() {
    return threads_->requests_;
}

void ClientSession::set_link(const netcode::LinkProfile& profile) {
    threads_->wanted_link_.back() = profile;
    threads_->wanted_link_.publish();
}

void ClientSession::set_step_load(Micros time) {
    threads_->step_load_ = time;
}

void ClientSession::set_record_dir(std::string folder) {
    threads_->wanted_record_dir_.back() = std::move(folder);
    threads_->wanted_record_dir_.publish();
}

bool ClientSession::recording() const {
    return threads_->is_recording_;
}

void ClientSession::finish() {
    threads_->finish();
}

}  // namespace backstep::runtime
