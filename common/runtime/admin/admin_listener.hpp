#pragma once

#include <functional>
#include <list>
#include <thread>

#include "runtime/admin/admin.hpp"
#include "runtime/platform/local_socket.hpp"

namespace backstep::runtime {

/// A server's end of its admin socket, on a thread of its own. It answers one request at a time, and never
/// waits for a client.
class AdminListener {
public:
    /// One more takes the place of the oldest.
    static constexpr std::size_t kMaxClients = 32;
    /// For a client's whole request, and for it to take more of its reply.
    static constexpr Micros kPatience = 5 * kSecond;

    /// What it throws becomes a reply that is not `done`.
    using Handler = std::function<AdminReply(const AdminRequest&)>;

    /// Throws as LocalListener does.
    AdminListener(const std::filesystem::path& path, Handler handler);
    /// Waits for the handler, if that is running.
    ~AdminListener();

private:
    struct Client {
        LocalStream stream;
        Micros deadline = 0;
        netcode::Bytes request{};
        netcode::Bytes reply{};  ///< Empty until the request is whole.
        std::size_t sent = 0;
    };

    void run(const std::stop_token& stop);
    void wait() const;
    /// False once it is done with the client.
    bool serve(Client& client) const;
    [[nodiscard]] AdminReply answer(const Client& client) const;

    LocalListener socket_;
    Handler handler_;
    WakeEvent stop_event_;
    std::list<Client> clients_;
    std::jthread thread_;
};

}  // namespace backstep::runtime
