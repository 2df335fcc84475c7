// The real server and client logic on a virtual clock and a seeded, faulty network.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "base/fixed_step_clock.hpp"
#include "netcode/client/client_core.hpp"
#include "netcode/link_model.hpp"
#include "netcode/server/server_core.hpp"
#include "tally_game.hpp"

namespace backstep::netcode {

inline constexpr LinkProfile kLan{kMillisecond};
inline constexpr LinkProfile kWan{100 * kMillisecond, 20 * kMillisecond, 0.02F};
inline constexpr LinkProfile kBad{250 * kMillisecond, 50 * kMillisecond, 0.1F};

struct MatchOptions {
    std::uint64_t seed = 1;
    ServerConfig server;
    std::function<std::unique_ptr<Game>()> make_game = [] { return std::make_unique<TallyGame>(); };
    std::function<std::unique_ptr<GameState>(Game&)> make_state = [](Game& game) { return game.new_state(); };
};

struct SeatOptions {
    LinkProfile link = kWan;
    ClientConfig client;
    int stick_period = 5;
    std::unique_ptr<Game> game;              ///< Null: the match's kind.
    std::unique_ptr<Controller> controller;  ///< Null: a Fidget.
};

class VirtualMatch;

/// One client with its link, and all that it has reported.
class Seat final : public ClientHost {
public:
    Seat(VirtualMatch& match, PeerId peer_id, SeatOptions options);

    [[nodiscard]] ClientCore& core() { return core_; }
    [[nodiscard]] Fidget& fidget() { return dynamic_cast<Fidget&>(*controller_); }
    [[nodiscard]] PlayerSlot slot() const { return welcome.value().slot; }
    /// The server's figures for this client.
    [[nodiscard]] PlayerStats on_server() const;
    /// The ticks whose first confirmed hash is not the server's.
    [[nodiscard]] std::vector<Tick> wrong_ticks() const;
    [[nodiscard]] double mean_rollback_ticks() const;

    void set_link(const LinkProfile& profile);
    /// Nothing gets through, either way.
    void drop_for(Micros time);
    /// The process does not run; what arrives waits.
    void suspend_for(Micros time);
    void leave();

    const PeerId peer;
    Micros step_cost = 0;  ///< Virtual time that each step takes.
    double clock_speed = 1;

    std::optional<Welcome> welcome;
    Micros joined_at = 0;
    Roster roster;
    std::map<Tick, std::uint64_t> hashes;
    std::map<Tick, Verdict> verdicts;
    std::vector<TickSample> samples;
    std::vector<Injection> injections;
    std::vector<DesyncReport> desyncs;
    std::vector<EffectEvent> effects;
    /// Of the tick channel, with 38 bytes of ENet, UDP and IP for each packet.
    std::size_t bytes_up = 0;
    std::size_t bytes_down = 0;

private:
    friend class VirtualMatch;

    struct Way {
        LinkModel model;
        Micros last_reliable_arrival = 0;
    };

    void transmit(Way& way, Channel channel, ByteView message, const std::function<void(ByteView)>& deliver);
    void take(Channel channel, ByteView message);
    void wake();
    [[nodiscard]] Micros local_time() const;

    void send(Channel channel, ByteView message) override;
    void on_joined(const Welcome& message) override;
    void on_roster(const Roster& now) override { roster = now; }
    void on_confirmed(Tick tick, std::uint64_t hash) override;
    void on_verdict(const VerdictRange& range) override;
    void on_injection(const Injection& injection) override { injections.push_back(injection); }
    void on_desync(DesyncReport report) override { desyncs.push_back(std::move(report)); }
    void on_effect(const EffectEvent& event) override { effects.push_back(event); }

    VirtualMatch& match_;
    LinkProfile profile_;
    Way up_;
    Way down_;
    Micros dropping_until_ = 0;
    Micros suspended_until_ = 0;
    bool gone_ = false;
    std::unique_ptr<Game> game_;
    std::unique_ptr<Controller> controller_;
    ClientCore core_;
};

class VirtualMatch final : ServerHost {
public:
    explicit VirtualMatch(MatchOptions options = {});

    Seat& join(SeatOptions options = {});
    void run_for(Micros time);

    [[nodiscard]] Micros now() const { return now_; }
    [[nodiscard]] ServerCore& server() { return server_; }
    [[nodiscard]] Tick tick() const { return server_.history().tick(); }
    [[nodiscard]] const Tally& tally() const { return tally_of(server_.history().state(tick())); }
    [[nodiscard]] std::size_t count(ServerEvent::Kind kind) const;

    Micros server_step_cost = 0;
    std::map<Tick, std::uint64_t> hashes;
    std::vector<ServerEvent> events;

private:
    friend class Seat;

    void at(Micros time, std::function<void()> action) { agenda_.emplace(time, std::move(action)); }
    void tick_server();

    void send(PeerId peer, Channel channel, ByteView message) override;
    void disconnect(PeerId /*peer*/) override {}
    void flush() override {}
    void compress_snapshot(PeerId peer, Bytes raw) override;
    void notify(const ServerEvent& event) override { events.push_back(event); }

    MatchOptions options_;
    Random random_;
    Micros now_ = 0;
    std::multimap<Micros, std::function<void()>> agenda_;
    std::unique_ptr<Game> game_;
    ServerCore server_;
    FixedStepClock clock_;
    std::deque<Seat> seats_;
};

}  // namespace backstep::netcode
