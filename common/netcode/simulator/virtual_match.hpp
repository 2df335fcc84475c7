#pragma once

#include "base/fixed_step_clock.hpp"
#include "netcode/server/server_core.hpp"
#include "netcode/simulator/virtual_link.hpp"

namespace backstep::netcode {

/// The real server logic on a virtual clock, for VirtualClients to join. One seed gives one run, bit for bit.
class VirtualMatch : protected ServerHost {
public:
    VirtualMatch(std::uint64_t seed, const ServerConfig& config, std::unique_ptr<Game> game,
                 const GameState& initial);

    void run_for(Micros time) { scheduler_.run_for(time); }
    /// The server's process does not run.
    void stall_for(Micros time) { stalled_until_ = now() + time; }

    [[nodiscard]] Scheduler& scheduler() { return scheduler_; }
    [[nodiscard]] Random& random() { return random_; }
    [[nodiscard]] Micros random_time(float low_s, float high_s) {
        return static_cast<Micros>(random_.between(low_s, high_s) * 1e6F);
    }
    [[nodiscard]] Micros now() const { return scheduler_.now(); }
    [[nodiscard]] ServerCore& server() { return server_; }
    [[nodiscard]] Tick tick() const { return server_.history().tick(); }

    /// Opens a connection. What the server sends to the new peer goes into `link`, until `disconnect`.
    PeerId connect(Origin origin, VirtualLink* link);
    /// The link is given up at once, and the server learns of it after `delay`.
    void disconnect(PeerId peer, DisconnectReason reason, Micros delay);
    /// Like a socket, it drops what comes from a connection that is closed.
    void deliver(PeerId peer, Channel channel, ByteView message);

    Micros server_step_cost = 0;

protected:
    /// After each of the server's ticks.
    virtual void on_tick() {}
    virtual void on_event(const ServerEvent& /*event*/) {}

private:
    void tick_server();

    void send(PeerId peer, Channel channel, ByteView message) final;
    void disconnect(PeerId peer) final { links_.erase(peer); }
    void flush() final {}
    void compress_snapshot(RawSnapshot raw) final;
    void notify(const ServerEvent& event) final { on_event(event); }

    Scheduler scheduler_;
    Random random_;
    std::unique_ptr<Game> game_;
    SnapshotPacker packer_;
    ServerCore server_;
    FixedStepClock clock_;
    Micros stalled_until_ = 0;
    PeerId last_peer_ = 0;
    std::map<PeerId, VirtualLink*> links_;  ///< Null: nobody listens.
};

}  // namespace backstep::netcode
