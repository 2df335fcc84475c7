#include "runtime/client_session.hpp"

#include <random>

#include "netcode/client/client_core.hpp"
#include "runtime/client_journal.hpp"
#include "runtime/clock.hpp"
#include "runtime/link_conditioner.hpp"
#include "runtime/network.hpp"
#include "runtime/simulation_thread.hpp"

namespace backstep::runtime {
namespace {

/// A sample and a verdict for each tick of a minute at 60 Hz.
constexpr std::size_t kEventCapacity = 8192;
constexpr Micros kConnectingPoll = 5 * kMillisecond;

std::unique_ptr<LinkConditioner> conditioner_for(Address server, const ClientOptions& options) {
    const netcode::LinkProfile profile{static_cast<Micros>(options.latency_ms * kMillisecond),
                                       static_cast<Micros>(options.jitter_ms * kMillisecond),
                                       static_cast<float>(options.loss_percent / 100)};
    if (profile.perfect()) return nullptr;
    return std::make_unique<LinkConditioner>(server, profile, std::random_device{}());
}

}  // namespace

class ClientSession::Threads final : netcode::ClientHost {
public:
    Threads(const ClientOptions& options, Game& game, Controller& controller, Presenter* presenter)
        : options_(options),
          game_(game),
          controller_(controller),
          presenter_(presenter),
          server_(resolve_server(options.address)),
          journal_(options),
          conditioner_(conditioner_for(server_, options)),
          network_(std::in_place, Network::Connect{conditioner_ ? conditioner_->entrance() : server_}),
          simulation_([this](const std::stop_token& stop) { simulate(stop); }) {}

private:
    friend class ClientSession;

    void finish() {
        simulation_.stop();
        count_traffic(last_sample_);
        network_.reset();
        journal_.finish(last_sample_, core_ ? core_->stats() : netcode::ClientStats{});
        simulation_.rethrow_failure();
    }

    void simulate(const std::stop_token& stop) {
        while (!stop.stop_requested() && take_network_events()) {
            const Micros now = clock_now();
            if (now >= leave_at_) return;
            if (core_) run_pass(now);
            sleep_until(core_ ? core_->next_wake(clock_now()) : now + kConnectingPoll);
        }
    }

    /// False when the server has ended the match. Throws when the connection has failed.
    bool take_network_events() {
        using Kind = NetworkEvent::Kind;
        for (NetworkEvent event; network_->poll(event);) {
            switch (event.kind) {
                case Kind::connected:
                    peer_ = event.peer;
                    core_.emplace(
                        netcode::ClientConfig{options_.name, options_.spectate, options_.input_delay_ticks,
                                              options_.inject_desync_after_ticks},
                        game_, controller_, static_cast<ClientHost&>(*this));
                    break;
                case Kind::message:
                    core_->receive(event.time, event.message.channel, event.message.bytes());
                    throw_if_failed();
                    break;
                case Kind::closed:
                    if (!joined_)
                        throw std::runtime_error("the server at " + server_.str() +
                                                 " closed before we joined");
                    journal_.note("the server has ended the match");
                    return false;
                case Kind::lost: throw std::runtime_error("lost the connection to " + server_.str());
                case Kind::unanswered:
                    throw std::runtime_error("no answer from " + server_.str() +
                                             "; is the server running, and its UDP port open?");
            }
        }
        return true;
    }

    void throw_if_failed() const {
        if (!core_->failure().empty()) throw std::runtime_error(core_->failure());
    }

    void run_pass(Micros now) {
        if (injection_wanted_.exchange(false)) core_->inject_desync();
        const std::optional<netcode::TickSample> sample = core_->advance(now);
        throw_if_failed();
        if (!sample || !joined_) return;

        const bool news = sample->tick != last_sample_.tick || sample->rollback_ticks > 0;
        if (const netcode::Timeline* timeline = core_->timeline(); news && presenter_ != nullptr) {
            presenter_->present({timeline->state_before_head(), timeline->head_state(), sample->tick,
                                 joined_->self, core_->head_due_time(), kSecond / joined_->tick_rate});
        }
        const Micros work = clock_now() - now;
        core_->charge(work);
        last_sample_ = *sample;
        last_sample_.work_ms = static_cast<float>(to_ms(work));
        count_traffic(last_sample_);
        if (!news) return;
        journal_.worked(work);
        publish(last_sample_);
    }

    void count_traffic(netcode::TickSample& sample) const {
        sample.total_bytes_sent = network_->bytes_sent();
        sample.total_bytes_received = network_->bytes_received();
    }

    template <class Event>
    void publish(Event&& event) {
        static_cast<void>(events_.push(std::forward<Event>(event)));
    }

    void send(netcode::Channel channel, netcode::ByteView message) override {
        network_->send(peer_, channel, message);
        network_->flush();
    }
    void on_joined(const netcode::Welcome& welcome) override {
        const Micros now = clock_now();
        if (options_.duration_s > 0) leave_at_ = now + static_cast<Micros>(options_.duration_s * kSecond);
        joined_ = {welcome.server_name, welcome.tick_rate, welcome.tick, welcome.slot};
        journal_.joined(*joined_, now - started_at_);
        publish(*joined_);
    }
    void on_roster(const netcode::Roster& roster) override {
        publish(std::make_shared<const netcode::Roster>(roster));
    }
    void on_confirmed(Tick tick, std::uint64_t hash) override { journal_.confirmed(tick, hash); }
    void on_verdict(const netcode::VerdictRange& range) override { publish(range); }
    void on_injection(const netcode::Injection& injection) override {
        journal_.injected(injection);
        publish(injection);
    }
    void on_desync(netcode::DesyncReport report) override {
        publish(report.desync);
        journal_.repaired(std::move(report));
    }
    void on_effect(const netcode::EffectEvent& event) override {
        if (presenter_ != nullptr) presenter_->effect(event);
    }

    const ClientOptions options_;
    Game& game_;
    Controller& controller_;
    Presenter* presenter_;
    const Address server_;
    const Micros started_at_ = clock_now();

    ClientJournal journal_;
    std::unique_ptr<LinkConditioner> conditioner_;
    std::optional<Network> network_;
    SpscQueue<SessionEvent> events_{kEventCapacity};
    std::atomic<bool> injection_wanted_ = false;

    // The simulation thread's, until it has stopped.
    netcode::PeerId peer_ = 0;
    std::optional<netcode::ClientCore> core_;
    std::optional<Joined> joined_;
    Micros leave_at_ = std::numeric_limits<Micros>::max();
    netcode::TickSample last_sample_{.tick = -1};

    SimulationThread simulation_;
};

ClientSession::ClientSession(const ClientOptions& options, Game& game, Controller& controller,
                             Presenter* presenter)
    : threads_(std::make_unique<Threads>(options, game, controller, presenter)) {}

ClientSession::~ClientSession() = default;

bool ClientSession::running() const {
    return threads_->simulation_.running();
}

bool ClientSession::poll(SessionEvent& event) {
    return threads_->events_.pop(event);
}

void ClientSession::inject_desync() {
    threads_->injection_wanted_ = true;
}

void ClientSession::finish() {
    threads_->finish();
}

}  // namespace backstep::runtime
