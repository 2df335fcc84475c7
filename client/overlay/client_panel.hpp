#pragma once

#include <backstep/client.hpp>

#include "overlay/diagnoser.hpp"
#include "overlay/sidebar.hpp"

namespace backstep::client {

/// The sidebar, joined to a Client: it logs the client's events, and carries out what the user asks for. The
/// public Overlay and the standard client both draw this.
class ClientPanel {
public:
    /// The client must outlive it, and has one at a time.
    explicit ClientPanel(Client& client);
    ~ClientPanel();
    ClientPanel(const ClientPanel&) = delete;
    ClientPanel& operator=(const ClientPanel&) = delete;

    /// As of the client's latest `status`.
    [[nodiscard]] const MatchLog& log() const { return log_; }
    /// Within an ImGui frame.
    Sidebar::Requests draw(const Fonts& fonts, Sidebar::Host host);

private:
    void save(const SampleLog& samples);

    Client& client_;
    Conditions conditions_;
    MatchLog log_;
    Sidebar sidebar_;
    Diagnoser diagnoser_;
};

}  // namespace backstep::client
