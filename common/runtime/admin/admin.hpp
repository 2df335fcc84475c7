// What `admin` and a host's menu ask of a running server, over a local socket that only its user can open.
#pragma once

#include <backstep/match.hpp>

namespace backstep::runtime {

struct AdminRequest {
    enum class Action : std::uint8_t {
        players,
        kick,
        ban,
        unban,
        bans,
        mute,
        unmute,
        say,
        pause,
        resume,
        scene,
        count
    };

    Action action = Action::players;
    /// A player's name; for `ban` and `unban` also a key or an address. The line to say. The scene.
    std::string argument{};
    std::string reason{};  ///< For `kick` and `ban`. The player is told.
};

struct AdminPlayer {
    std::string name;
    PlayerSlot slot = kNoSlot;  ///< kNoSlot for a spectator.
    bool bot = false;
    bool muted = false;
    int rtt_ms = 0;
    std::string key{};      ///< A server's bot has none,
    std::string address{};  ///< nor this. It has no port.
};

struct Ban {
    std::string target;    ///< A key or an address, as `ban_target` writes it.
    std::string name{};    ///< Of the player who had it; may be empty.
    std::string reason{};  ///< What a banned peer is told; may be empty.

    bool operator==(const Ban&) const = default;
};

struct AdminReply {
    bool done = false;
    std::string text{};  ///< What was done, or why not.
    std::vector<AdminPlayer> players{};
    std::vector<Ban> bans{};
};

/// Waits for the reply, which for `scene` comes once that has loaded. Throws std::runtime_error if no server
/// answers there.
AdminReply ask_server(const std::string& socket_path, const AdminRequest& request);

}  // namespace backstep::runtime
