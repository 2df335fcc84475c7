#include "peers.hpp"

#include "runtime/platform/clock.hpp"

namespace backstep::server {

using Kind = runtime::NetworkEvent::Kind;

std::string ban_notice(const std::string& reason) {
    return "you are banned from this server" + (reason.empty() ? "" : ": " + reason);
}

void Peers::handle(const runtime::NetworkEvent& event) {
    if (event.kind == Kind::message) {
        // One who has been kicked cannot know it yet, so its packets are no fault.
        if (!peers_[event.peer].kicked)
            core_.receive(event.time, event.peer, event.message.channel, event.message.bytes());
    } else if (event.kind == Kind::connected) {
        connect(event);
    } else if (event.kind == Kind::moved) {
        const runtime::Address before = std::exchange(peers_[event.peer].address, event.address);
        log_.add_chatter("the client at " + before.str() + " is now at " + event.address.str());
    } else if (event.kind == Kind::refused) {
        ServerNews news;
        news.event.kind = netcode::ServerEvent::Kind::refused;
        news.event.reason = event.reason();
        news.address = event.address;
        log_.add(news);
    } else {
        const bool lost = peers_[event.peer].lost = event.kind == Kind::lost;
        core_.disconnected(event.time, event.peer,
                           lost ? netcode::DisconnectReason::lost : netcode::DisconnectReason::goodbye);
        peers_.erase(event.peer);
    }
}

void Peers::connect(const runtime::NetworkEvent& event) {
    peers_[event.peer] = {event.address, event.key};
    core_.connected(event.time, event.peer, event.address.host.origin(), event.key);
    if (const std::optional<runtime::Ban> ban = bans_.find(event.key, event.address.host))
        kick(event.peer, ban_notice(ban->reason));
}

void Peers::kick(netcode::PeerId id, const std::string& reason) {
    peers_.at(id).kicked = true;
    core_.kick(runtime::clock_now(), id, reason);
}

}  // namespace backstep::server
