// A predicting client for a window of your own. It plays on threads of its own: a Controller gives it input,
// and a Presenter gets what to show.
#pragma once

#include <backstep/program.hpp>

namespace backstep {

/// A further player at the same client.
struct Companion {
    std::string name = "player";
    Payload data{};
    Controller* controller = nullptr;  ///< Used as the Client's own.
};

/// Half of the processor's threads, from 1 to 4. The window and the network need the rest.
int default_client_threads();

/// Each is an option of `backstep bot`.
struct ClientOptions {
    std::string address{};  ///< HOST, HOST:PORT or an invite.
    std::string name = "player";
    std::string password{};
    bool spectate = false;
    int input_delay_ticks = 0;
    double latency_ms = 0;  ///< Added to the round trip.
    double jitter_ms = 0;
    double loss_percent = 0;
    /// Not an option. It lets the overlay's sliders change the three above while they start at zero, at the
    /// cost of a relay on this machine.
    bool adjustable_link = false;
    std::vector<Tick> inject_desync_after_ticks{};
    std::string report_dir{};  ///< Empty: backstep/reports under the XDG state folder.
    double duration_s = 0;     ///< Counted from joining. Zero: no limit.
    std::string summary_path{};
    std::string hash_log_path{};
    int threads = default_client_threads();  ///< For the step. Their number changes no result.
    std::string server_key{};                ///< As the server logs it. Empty: any server will do.
    std::string key_file{};                  ///< Empty: keys/client.key in the game's state folder.
    std::string cache_dir{};  ///< For downloaded levels. Empty: backstep/assets under the XDG cache folder.
    Payload data{};           ///< For the server's `admit` and the step. `--choose` makes it Picks.
    std::vector<Companion> companions{};  ///< Fewer than kMaxLocalPlayers.
    bool always_ready = true;  ///< Not an option. False makes a waiting match wait for `Client::set_ready`.
    std::string record_dir{};  ///< Gets a recording of each match. Empty: none.
    std::string ticket{};  ///< From a matchmaker: see ticket.hpp. Only the server that it names is trusted.
};

/// The newest predicted tick. The references last for the call only.
struct Presentation {
    const GameState& previous;  ///< One tick before `current` in the same run; `current` itself after a join.
    const GameState& current;
    const GameState& confirmed;  ///< The newest state that comes from authoritative inputs only.
    Tick tick = 0;
    PlayerSlot self = kNoSlot;
    /// When, on `Client::now()`, the tick was due. Draw `previous` then, and `current` one period later.
    Micros due_time = 0;
    Micros tick_period = 0;
    Micros now = 0;  ///< On the same clock. It is later than `due_time` by the work that the tick took.
    std::span<const PlayerSlot> locals{};  ///< `self`, then the companions. Empty for a spectator.
    /// Goes up with each match that this client joins, and then the scene and the ticks start anew.
    std::uint32_t match = 0;
    bool paused = false;  ///< The tick was not stepped.
    /// Set if prediction culling has left bodies out. Those are awake, have the same pose in `previous` and
    /// `current`, and are where they were on this tick, the confirmed one.
    std::optional<Tick> culled_since{};
};

/// Receives what to show. It is called on the simulation thread, so it must copy what it needs and not wait.
/// Copy plain values only: a Table or a World shares pages with the simulation, and must not leave its
/// thread.
class Presenter {
public:
    virtual ~Presenter() = default;
    virtual void present(const Presentation& presentation) = 0;
    virtual void effect(const EffectEvent& /*event*/) {}
};

/// How a player's connection is doing, as the server sees it.
struct PlayerLink {
    int rtt_ms = 0;
    float late_share = 0;  ///< Of its last few hundred inputs, from 0 to 1.

    [[nodiscard]] bool lags() const { return rtt_ms >= 250 || late_share >= 0.05F; }
};

/// What became of one of our commands.
struct CommandOutcome {
    std::uint32_t number = 0;
    /// The tick whose step gets it. Empty if it was refused.
    std::optional<Tick> tick{};
    std::string refusal{};
};

struct ClientStatus {
    bool playing = false;    ///< False while it joins, loads the next match or reconnects.
    float loaded_share = 0;  ///< Of the world and its assets, from 0 to 1, while it is not playing.
    std::string server_name{};
    int tick_rate = 0;
    PlayerSlot self = kNoSlot;                     ///< kNoSlot for a spectator.
    std::array<std::string, kMaxPlayers> names{};  ///< By slot. Empty for a free one.
    float rtt_ms = 0;
    int desyncs = 0;                   ///< That have been repaired.
    std::string server_key{};          ///< Keep it, to refuse any other server next time.
    std::string own_key{};             ///< By this a server recognises the player.
    std::vector<PlayerSlot> locals{};  ///< As Presentation::locals.
    Tick tick = 0;                     ///< The newest predicted one.
    MatchStatus match{};
    std::vector<std::string> scenes{};                           ///< That the server plays in turn.
    std::array<std::optional<PlayerLink>, kMaxPlayers> links{};  ///< By slot. A server's bot has none.
    bool server_silent = false;  ///< Nothing has come for 0.3 s, so `rtt_ms` is out of date.
    bool overloaded = false;     ///< For a second, the simulation has lacked the time to predict in full.
};

/// It logs to standard error, and writes the files that the options name. Call its methods from one thread.
class Client {
public:
    /// Starts to connect. `controller` and `presenter` (which may be null) are used on the simulation thread
    /// from now until `finish` or destruction. Throws if an option, the address or a file is unusable.
    Client(const GameDefinition& game, const ClientOptions& options, Controller& controller,
           Presenter* presenter);
    /// Finishes, and logs what that would throw.
    ~Client();

    /// The clock of a Presentation.
    static Micros now();

    /// False once the duration is over, the server has stopped, the connection has failed for good,
    /// or one of Backstep's `main` functions has caught a signal to stop.
    [[nodiscard]] bool running() const;
    /// Brings the status up to date.
    const ClientStatus& status();

    /// For the step of every machine, from us or from `companions[local - 1]`. We predict it, and the server
    /// stamps it with a tick or refuses it. Gives its number; or nothing if 64 are under way, or for a
    /// spectator. Throws std::invalid_argument if it is past a limit, as the next two do.
    std::optional<std::uint32_t> send_command(Payload command, std::size_t local = 0);
    /// To the clients of these players, or else to all; ours gets it too. False if 64 are still waiting: try
    /// later.
    bool send_message(Payload message, std::optional<Slots> to = {});
    /// The same for a line of chat, which is cut at kMaxChatBytes.
    bool say(std::string_view text, std::optional<Slots> to = {});
    /// Each gives what has come since the last call, up to the newest 1,024.
    std::vector<CommandOutcome> take_command_outcomes();
    std::vector<GameMessage> take_messages();
    /// With the server's notices, such as why it refused a line.
    std::vector<ChatLine> take_chat();
    /// Drops the chat of whoever has this name, from here on.
    void set_muted(const std::string& name, bool muted);
    [[nodiscard]] bool muted(const std::string& name) const;
    /// These two last for the present match. `scene` is a place in ClientStatus::scenes.
    void set_ready(bool ready);
    void vote(std::optional<std::size_t> scene);

    /// Flips one bit in the next tick to be confirmed.
    void inject_desync();
    /// Leaves, stops the threads and completes the files. Then throws, with a one-line reason, if the server
    /// did not answer, refused us or was lost, or what the game threw. A second call does nothing.
    void finish();

    /// Internal.
    struct Parts;
    [[nodiscard]] Parts& parts() const { return *parts_; }

private:
    std::unique_ptr<Parts> parts_;
};

/// A `main` as in program.hpp: it reads HOST[:PORT] and the options, and calls `play`.
int client_main(const GameDefinition& game, int argc, char** argv,
                const std::function<void(const ClientOptions&)>& play);

}  // namespace backstep
