#pragma once

#include "netcode/client/timeline.hpp"
#include "netcode/protocol/pages.hpp"

namespace backstep::netcode {

/// The client's side of what comes before a patch: the server's outline, and the answer to it.
class Comparison {
public:
    Comparison(SnapshotOutline outline, std::size_t message_bytes)
        : outline_(std::move(outline)), bytes_(message_bytes) {}

    /// Call it before each pass. It answers once, from the best state that the timeline has or will have
    /// within `patience` ticks; without a timeline, from `earlier`, which may be null.
    void answer_when_ready(const Timeline* timeline, Tick patience, const GameState* earlier,
                           ClientHost& host) {
        if (base_) return;
        const GameState* state = earlier;
        if (timeline != nullptr) {
            const Tick missing = outline_.tick - timeline->confirmed_tick();
            if (outline_.repair && missing > 0 && missing <= patience) return;
            state = timeline->confirmed_state(outline_.tick);
            if (state == nullptr) state = timeline->confirmed_state(timeline->confirmed_tick());
        }
        host.on_phase(PassPhase::snapshot);
        Bytes saved;
        if (state != nullptr) state->save(saved);
        for (PageList& list : base_.emplace(std::move(saved), outline_).answer()) {
            const Bytes message = encode(std::move(list));
            bytes_ += message.size();
            host.send(Channel::control, message);
        }
    }

    /// Null until it has answered.
    [[nodiscard]] const PatchBase* base() const { return base_ ? &*base_ : nullptr; }
    /// Of its messages, both ways.
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    SnapshotOutline outline_;
    std::size_t bytes_;
    std::optional<PatchBase> base_;
};

}  // namespace backstep::netcode
