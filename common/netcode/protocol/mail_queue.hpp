#pragma once

#include <deque>
#include <memory>

#include "netcode/protocol/protocol.hpp"

namespace backstep::netcode {

/// Messages for one peer. Only a few are under way at once, so that they never hold up what the match needs
/// of the reliable channel, and a slow peer costs no memory past the queue.
class MailQueue {
public:
    static constexpr std::size_t kWindow = 16;

    explicit MailQueue(std::size_t capacity) : capacity_(capacity) {}

    /// False if it is full.
    [[nodiscard]] bool push(std::shared_ptr<const Bytes> message) {
        if (waiting_.size() == capacity_) return false;
        waiting_.push_back(std::move(message));
        return true;
    }
    [[nodiscard]] std::size_t waiting() const { return waiting_.size(); }

    /// Calls `send(bytes)` for those that may go now.
    template <class Send>
    void flush(const Send& send) {
        for (; !waiting_.empty() && under_way_ < kWindow; ++under_way_, waiting_.pop_front())
            send(*waiting_.front());
    }
    /// False if so many are not under way.
    [[nodiscard]] bool acknowledge(std::size_t count) {
        if (count > under_way_) return false;
        under_way_ -= count;
        return true;
    }
    /// For a new connection. Those that were under way may have arrived, and are not sent again.
    void restart() { under_way_ = 0; }

private:
    std::size_t capacity_;
    std::deque<std::shared_ptr<const Bytes>> waiting_;
    std::size_t under_way_ = 0;
};

}  // namespace backstep::netcode
