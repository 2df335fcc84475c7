// ENet, for the reliable messages of one connection. Its datagrams come out of a pipe, and are then sealed
// and sent.
#pragma once

#include <memory>

#include "netcode/protocol/protocol.hpp"
#include "runtime/platform/enet_pipe.hpp"

namespace backstep::runtime {

class ReliableChannel {
public:
    /// None may destroy the channel.
    class Listener {
    public:
        virtual ~Listener() = default;
        virtual void on_datagram(netcode::ByteView datagram) = 0;
        virtual void on_connected() = 0;
        virtual void on_message(netcode::ByteView message) = 0;
        virtual void on_closed(bool goodbye) = 0;
    };

    /// It waits for the other side to connect, unless `connect` is called.
    ReliableChannel(const EnetPipe& pipe, Listener& listener);

    // These only queue.
    void connect();
    void send(netcode::ByteView message);
    /// After what was sent has arrived.
    void say_goodbye();

    /// Takes a datagram, which may be empty, and does all that is due.
    void service(Micros now, netcode::ByteView datagram = {});
    [[nodiscard]] bool has_queued() const { return queued_; }
    [[nodiscard]] bool is_due(Micros now) const { return queued_ || now >= due_; }
    /// Tells the other side, once, that the connection is lost.
    void abort();

private:
    void drain();

    const EnetPipe& pipe_;
    Listener& listener_;
    std::unique_ptr<_ENetHost, void (*)(_ENetHost*)> host_;
    bool queued_ = false;
    Micros due_ = 0;
};

}  // namespace backstep::runtime
