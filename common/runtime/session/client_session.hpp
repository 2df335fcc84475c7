#pragma once

#include <backstep/client.hpp>

#include <memory>
#include <variant>

#include "netcode/protocol/link_model.hpp"
#include "netcode/protocol/telemetry.hpp"
#include "netcode/secure/keys.hpp"
#include "runtime/session/health_watch.hpp"
#include "runtime/session/lab_game.hpp"
#include "runtime/session/requests.hpp"

namespace backstep::runtime {

/// The match that the server let us into.
struct Joined {
    std::string server_name;
    int tick_rate = 0;
    Tick tick = 0;
    PlayerSlot self = kNoSlot;
    std::string server_build;
    bool rejoined = false;  ///< The server knew our token, and gave us our seat back.
    /// We were in a match before, and this may not be the same one: the server has gone on to the next,
    /// restarted, or forgotten us.
    bool another_match = false;
    netcode::PublicKey server_key{};
    netcode::PublicKey own_key{};
    std::vector<PlayerSlot> locals{};
    std::string scene{};
    bool same_connection = false;  ///< The server has gone on to its next match.
};

/// The server has begun its next match. A Joined follows once that is loaded.
struct LoadingMatch {};

struct SceneList {
    std::vector<std::string> names;
};

/// The connection is lost, and the session is reconnecting. If it gets in, a Joined follows.
struct Reconnecting {};

/// Each repair is soon followed by another desync.
struct Diverging {};

/// The report of the desync at `tick` has been written. It follows that Desync.
struct Reported {
    Tick tick = 0;
    std::string path;
    std::string command;  ///< That explains it, as a shell takes it.
};

using SessionEvent = std::variant<netcode::TickSample, netcode::VerdictRange, netcode::Injection,
                                  netcode::Desync, Reported, netcode::Spread, netcode::Standing, Joined,
                                  Reconnecting, Diverging, std::shared_ptr<const netcode::Roster>,
                                  LoadingMatch, MatchStatus, SceneList, GameMessage, CommandOutcome, Health>;

/// How far the first connection, or the loading of a later match, has come.
struct JoinProgress {
    enum class Step : std::uint16_t { connecting, handshake, loading };
    Step step = Step::connecting;
    /// The size of the world and its assets while they are loading, and how much of them has arrived.
    std::uint16_t tenths_of_mb = 0;
    float share = 0;
};

/// A client with its simulation, network and worker threads. It logs, and writes the files that the options
/// name. Call its methods from one thread.
class ClientSession {
public:
    /// Starts to connect. `definition`, `game`, `controller` and `presenter` (which may be null) are used on
    /// the simulation thread from now until `finish` or destruction. Throws if the address or a file is
    /// unusable.
    ClientSession(const GameDefinition& definition, const ClientOptions& options, LabGame& game,
                  Controller& controller, Presenter* presenter);
    ~ClientSession();

    /// False once the duration is over, the server has stopped, or the connection has failed for
    /// good.
    [[nodiscard]] bool running() const;
    [[nodiscard]] JoinProgress join_progress() const;
    [[nodiscard]] int desyncs() const;
    /// Takes the oldest event. For a caller that does not ask, about a minute of them is kept. After that the
    /// measurements are lost, and of every other kind the newest 64 are kept.
    [[nodiscard]] bool poll(SessionEvent& event);
    /// Flips one bit in the next tick to be confirmed.
    void inject_desync();
    /// For what the player sends.
    [[nodiscard]] Requests& requests();
    /// Needs ClientOptions::adjustable_link.
    void set_link(const netcode::LinkProfile& profile);
    /// Makes each step take this much longer, to rehearse overload.
    void set_step_load(Micros time);
    /// As ClientOptions::record_dir, from now on.
    void set_record_dir(std::string folder);
    /// False if none is wanted, or if a file could not be made.
    [[nodiscard]] bool recording() const;
    /// Leaves, stops the threads and completes the files. Then throws, with a one-line reason, if the server
    /// did not answer, refused us or was lost.
    void finish();

private:
    class Threads;
    std::unique_ptr<Threads> threads_;
};

}  // namespace backstep::runtime
