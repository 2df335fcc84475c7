#pragma once

#include "netcode/server/config.hpp"

namespace backstep::netcode {

/// The phases of a server's matches, and which scene follows.
class MatchFlow {
public:
    /// What the players want.
    struct Census {
        int players = 0;
        Slots ready{};
        std::vector<std::uint16_t> votes{};  ///< For each scene.
    };

    /// The first match begins. `config` must outlive this.
    explicit MatchFlow(const ServerConfig& config);
    void begin_next(const std::string& scene, std::optional<std::size_t> place);

    void set_census(Census census);
    /// Before the tick after `tick`. True if that one is stepped.
    bool advance(Tick tick);
    /// It has been. True if the time is up.
    bool note_step();

    void set_paused(bool paused);
    void end(const MatchResult& result);

    [[nodiscard]] const MatchStatus& status() const { return status_; }
    [[nodiscard]] bool has_ended() const { return status_.phase >= MatchPhase::ended; }
    [[nodiscard]] std::size_t next_scene() const;

private:
    void begin(Tick tick, const std::string& scene);
    void enter(MatchPhase phase);

    const ServerConfig& config_;
    MatchStatus status_;
    Census census_;
    Tick tick_ = 0;  ///< The newest.
    Tick steps_ = 0;
    std::size_t place_ = 0;  ///< In the list, of the latest scene that has one.
    std::optional<std::size_t> chosen_;
};

}  // namespace backstep::netcode
