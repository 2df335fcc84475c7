#pragma once

#include <backstep/client.hpp>

#include "netcode/client/asset_download.hpp"
#include "netcode/client/incoming_snapshot.hpp"
#include "netcode/client/time_sync.hpp"
#include "netcode/client/work_budget.hpp"
#include "netcode/desync/divergence_watch.hpp"
#include "netcode/protocol/delivery_meter.hpp"
#include "netcode/protocol/rate_limit.hpp"

namespace backstep::netcode {

struct ClientConfig {
    std::string name;
    bool spectator = false;
    Tick input_delay_ticks = 0;
    std::vector<Tick> inject_desync_after_ticks;  ///< Counted from the joining snapshot.
    std::optional<Token> token;                   ///< The same one again gets the same seat back.
    Payload data{};
    std::vector<Companion> companions{};
    bool always_ready = true;
    std::shared_ptr<Outbox> outbox{};  ///< The same one for each connection of a client. Null: a new one.
    /// `last_state` of the connection before, so that the server need send only what has changed since.
    std::shared_ptr<const GameState> earlier_state{};
    std::string ticket{};  ///< At most kMaxTicketBytes.
};

/// The whole of a client's logic, for one connection. It has no socket, clock or thread: times and bytes come
/// in as arguments, and work goes out through the host.
class ClientCore {
public:
    /// The connection is open. Says hello.
    ClientCore(ClientConfig config, Game& game, Controller& controller, ClientHost& host);

    /// A rejected message changes nothing but the count of them.
    void receive(Micros arrival, Channel channel, ByteView message);
    /// Makes and sends the inputs that are due, adopts a complete snapshot, rolls back, and predicts.
    /// Empty until the client has joined.
    std::optional<TickSample> advance(Micros now);
    /// Says how long the last `advance` took, so that the client can shed prediction under overload.
    void charge(Micros work);
    /// When to call `advance` next.
    [[nodiscard]] Micros next_wake(Micros now) const;

    /// The connection is gone, and no `advance` follows. Cancels the effects that have no outcome yet.
    void disconnected();

    /// A copy of the newest confirmed one. Null if there has been none.
    [[nodiscard]] std::shared_ptr<const GameState> last_state() const;

    /// Flips one bit in the next tick to be confirmed.
    void inject_desync();
    [[nodiscard]] Outbox& outbox() { return *config_.outbox; }
    [[nodiscard]] bool is_always_ready() const { return config_.always_ready; }
    /// For the present match.
    void set_ready(bool ready);
    void vote(std::optional<std::size_t> scene);

    /// Why the client cannot go on; empty while it can.
    [[nodiscard]] const std::string& failure() const { return failure_; }
    [[nodiscard]] const ClientStats& stats() const { return stats_; }
    /// How much of a snapshot and its assets has arrived, while one is on its way.
    [[nodiscard]] std::optional<float> snapshot_share() const {
        return incoming_ ? std::optional(incoming_->share()) : std::nullopt;
    }
    [[nodiscard]] std::size_t snapshot_bytes() const { return incoming_ ? incoming_->total_bytes() : 0; }
    /// Its players' slots, once the server has let it in.
    [[nodiscard]] std::span<const PlayerSlot> locals() const {
        return match_ ? match_->inputs.locals() : std::span<const PlayerSlot>();
    }
    /// Null until the client has joined the present match.
    [[nodiscard]] const Timeline* timeline() const { return timeline_ ? &*timeline_ : nullptr; }
    /// When the timeline's head was due to be shown.
    [[nodiscard]] Micros head_due_time() const { return head_due_time_; }

private:
    /// Twice what a true server can ask of us. They bound what a false one costs.
    static constexpr Rate kSnapshotRate{4, 500 * kMillisecond};
    static constexpr Rate kHashRequestRate{64, 8 * kMillisecond};

    /// What exists once the server has let us in, and anew for each match.
    struct Match {
        Match(Welcome welcome_message, std::size_t held_bytes, Outbox& outbox);
        /// Whatever the clock says.
        [[nodiscard]] Tick furthest_input_tick() const;

        Welcome welcome;
        Spans spans;
        Micros tick_period;
        TimeSync clock;
        InputLog inputs;
        DeliveryMeter down{spans.second};
        Delivery up;
        Tick server_tick;      ///< The newest that we have heard of.
        Tick input_tick;       ///< The newest that we have made an input for.
        Tick target_tick = 0;  ///< The newest that is to be shown.
        Wish wish;
        bool wish_is_news = false;
    };

    bool receive_control(Micros arrival, ByteView bytes);
    bool receive_chunk(ByteView message);
    bool receive_ticks(Micros arrival, ByteView packet);
    bool handle(const Refusal& refusal);
    bool handle(const Welcome& welcome);
    bool handle(const RosterUpdate& update);
    bool handle(const CommandAnswer& answer) { return outbox().receive(answer, host_); }
    bool handle(const MailReceipt& receipt) { return outbox().receive(receipt); }
    bool handle(const GameMessage& message);
    bool handle(const MatchStatus& status);
    bool handle(const SceneNames& scenes);
    void leave_match();
    void ask_controllers(Tick tick);
    void send_reliable_news();
    bool handle(const HashRequest& request);
    bool handle(const SnapshotOutline& outline);
    bool handle(const SnapshotBegin& begin);
    bool handle(const AssetOffer& offer);

    void judge_through(Tick verified_tick);
    Tick make_inputs(Micros now);
    void send_inputs(Micros now, Micros due);
    /// How far past the confirmed tick a repair may be, and still wait for the client's own state of it.
    [[nodiscard]] Tick repair_patience() const { return match_->spans.second + config_.input_delay_ticks; }
    void adopt_if_complete(Micros now);
    void report_desync(Micros now, const SnapshotBegin& begin, const GameState& server_state);
    TickSample simulate(Micros now);

    ClientConfig config_;
    Game& game_;
    Controller& controller_;
    ClientHost& host_;

    std::optional<Match> match_;
    AssetDownload assets_{host_};
    std::optional<Comparison> comparison_;
    std::optional<IncomingSnapshot> incoming_;
    std::vector<Bytes> early_chunks_;  ///< That have overtaken their SnapshotBegin; at most kChunkSpan.
    std::optional<Timeline> timeline_;
    Roster roster_;
    Roster latest_names_;  ///< With those who have left, whose objects a report may still name.
    std::vector<std::string> scenes_;
    std::vector<Payload> new_commands_;
    MailReceipt receipt_;  ///< Not sent yet.
    WorkBudget budget_;
    ClientStats stats_;
    MessageBytes message_bytes_;
    std::string failure_;

    RateLimit snapshot_limit_{kSnapshotRate};
    RateLimit outline_limit_{kSnapshotRate};
    RateLimit welcome_limit_{kSnapshotRate};
    RateLimit hash_request_limit_{kHashRequestRate};
    DivergenceWatch divergence_;

    Epoch epoch_ = 0;
    Tick highest_tick_ = 0;  ///< Of any match.
    Tick snapshot_tick_ = 0;
    Tick judged_tick_ = 0;
    Tick repaired_through_ = 0;

    std::optional<Micros> last_send_;
    std::optional<Micros> last_pass_;
    int last_steps_ = 0;
    Micros head_due_time_ = 0;
};

}  // namespace backstep::netcode
