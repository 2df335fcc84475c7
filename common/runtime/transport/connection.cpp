#include "runtime/transport/connection.hpp"

#include <utility>

namespace backstep::runtime {

using netcode::Channel;

Connection::Connection(const Setup& setup, netcode::ConnectionId connection_id, Micros now)
    : id(connection_id), setup_(setup), reliable_(setup.pipe, *this), now_(now), last_heard_(now) {}

netcode::Bytes Connection::exchange_greeting(Micros now, netcode::ByteView greeting) {
    greeting_.emplace();
    reliable_.service(now, greeting);
    return *std::exchange(greeting_, std::nullopt);
}

netcode::Bytes Connection::greet(Micros now) {
    reliable_.connect();
    return exchange_greeting(now, {});
}

netcode::Bytes Connection::open(Micros now, netcode::ByteView greeting) {
    open_ = true;
    now_ = last_heard_ = now;
    if (setup_.on_server) return exchange_greeting(now, greeting);
    reliable_.service(now, greeting);
    return {};
}

void Connection::receive(Micros now, Channel channel, netcode::ByteView bytes) {
    now_ = now;
    if (channel != Channel::control) {
        deliver(channel, bytes);
    } else if (!setup_.on_server || datagrams_.take(now)) {
        reliable_.service(now, bytes);
    } else {
        setup_.owner.on_rejected();
    }
}

void Connection::deliver(Channel channel, netcode::ByteView message) {
    if (peer == 0 || aborting_ || ending_) return;
    last_heard_ = now_;
    const bool flood = setup_.on_server && !messages_.take(now_);
    if (flood) setup_.owner.on_rejected();
    if ((flood || !setup_.owner.on_message(peer, channel, message)) && channel == Channel::control) cut_off();
}

void Connection::send(Micros now, Channel channel, netcode::ByteView message) {
    if (channel == Channel::control) return reliable_.send(message);
    // They leave in the order in which they were sent, so that a chunk follows its announcement.
    if (reliable_.has_queued()) reliable_.service(now);
    setup_.end.send(id, channel, message);
}

std::optional<NetworkEvent::Kind> Connection::service(Micros now) {
    if (!open_) return std::nullopt;
    now_ = now;
    if (reliable_.is_due(now)) reliable_.service(now);
    // ENet's own timeout fires only at a retransmission, whose pauses double; this one is punctual.
    if (!ending_ && (aborting_ || now - last_heard_ > netcode::kTimeout)) {
        reliable_.abort();
        ending_ = NetworkEvent::Kind::lost;
    }
    return ending_;
}

void Connection::on_datagram(netcode::ByteView datagram) {
    // A greeting is small. Whatever more a client provokes with its own, ENet will repeat.
    constexpr std::size_t kMaxGreetingBytes = 256;
    if (!greeting_) {
        setup_.end.send(id, Channel::control, datagram);
    } else if (greeting_->empty() && datagram.size() <= kMaxGreetingBytes) {
        greeting_->assign(datagram.begin(), datagram.end());
    }
}

void Connection::on_connected() {
    if (peer == 0) peer = setup_.owner.on_connected(*this);
    if (peer == 0) cut_off();
}

void Connection::on_closed(bool goodbye) {
    ending_ = goodbye ? NetworkEvent::Kind::closed : NetworkEvent::Kind::lost;
}

}  // namespace backstep::runtime
