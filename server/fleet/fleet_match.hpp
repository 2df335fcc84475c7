#pragma once

#include "fleet/fleet_link.hpp"
#include "match_rotation.hpp"
#include "server_metrics.hpp"

namespace backstep::server {

/// The life of a server in a fleet: it waits for an allocation, plays the one match that this describes, and
/// ends.
class FleetMatch {
public:
    /// The references must outlive it.
    FleetMatch(const GameDefinition& game, const Options& options, const std::string& server_key,
               netcode::ServerCore& core, MatchRotation& rotation);

    /// On the simulation's thread, after each tick. False once the server is to end. Throws UsageError for an
    /// allocation that cannot be played.
    bool advance(const ServerMetrics& vitals);
    /// Once that thread has stopped, and the files are complete.
    void shut_down(const std::string& failure = {});

private:
    struct Allocated {
        netcode::ServerConfig terms;
        Micros empty_time = 0;
        LoadedScene scene;
    };

    [[nodiscard]] Allocated load(const Annotations& annotations) const;

    const GameDefinition& game_;
    const Options& options_;
    netcode::ServerCore& core_;
    MatchRotation& rotation_;
    FleetLink link_;
    std::future<Allocated> loading_;
    Micros empty_time_ = 0;
    Micros last_occupied_ = 0;
};

}  // namespace backstep::server
