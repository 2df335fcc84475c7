#pragma once

#include "match_rotation.hpp"
#include "peers.hpp"
#include "runtime/admin/admin_listener.hpp"
#include "tick_calls.hpp"

namespace backstep::server {

/// Does what is asked over the admin socket. Files are read and written on the socket's thread, and only what
/// touches the match runs on the simulation's.
class AdminDesk {
public:
    /// All must outlive the desk. It uses the first three only through `calls`.
    struct Parts {
        netcode::ServerCore& core;
        Peers& peers;
        MatchRotation& rotation;
        TickCalls& calls;
        const SceneList& scenes;
        BanFile& bans;
    };

    explicit AdminDesk(const Parts& parts) : parts_(parts) {}
    ~AdminDesk() { close(); }
    AdminDesk(const AdminDesk&) = delete;
    AdminDesk& operator=(const AdminDesk&) = delete;

    /// Listens at `path`, and throws UsageError if it cannot. An empty one is that for `address` in the
    /// game's state folder, and then a failure is only a warning.
    void open(const std::string& path, const std::string& state_folder, const runtime::Address& address);
    /// Once the simulation's thread has stopped. Removes the socket.
    void close();

    /// Empty unless it listens.
    [[nodiscard]] const std::string& path() const { return path_; }

private:
    using Reply = runtime::AdminReply;
    using Request = runtime::AdminRequest;

    void listen(const std::string& path);

    // On the socket's thread. What they throw is the reason why it was not done.

    Reply answer(const Request& request);
    Reply ban(const std::string& whom, const std::string& reason);
    Reply unban(const std::string& whom);
    Reply list_bans();
    Reply change_scene(const std::string& scene);

    // On the simulation's, and the same.

    Reply act(const Request& request);
    [[nodiscard]] Reply list_players() const;
    Reply set_paused(bool paused);
    [[nodiscard]] netcode::PlayerStats client_named(const std::string& name) const;
    /// Gives how many.
    std::size_t kick_all_with(const std::string& target, const std::string& notice);

    Parts parts_;
    std::string path_;
    std::optional<runtime::AdminListener> listener_;
};

}  // namespace backstep::server
