#pragma once

#include "netcode/client/timeline.hpp"
#include "netcode/snapshot.hpp"

namespace backstep::netcode {

/// A snapshot on its way in. For a desync it pins the client's own states of that tick and the one before, so
/// that they can be compared however long the transfer takes.
class IncomingSnapshot {
public:
    explicit IncomingSnapshot(const SnapshotBegin& begin) : receiver_(begin) {}

    [[nodiscard]] SnapshotReceiver& receiver() { return receiver_; }
    [[nodiscard]] const SnapshotBegin& begin() const { return receiver_.begin(); }

    /// Call it before each pass, until the snapshot is adopted.
    void pin_evidence(const Game& game, const Timeline& timeline, const InputLog& inputs);
    /// Once it is complete. Throws if the bytes do not give the announced state.
    [[nodiscard]] std::unique_ptr<GameState> load(const Game& game);
    /// For a desync, after `load`.
    [[nodiscard]] DesyncReport report(Micros now, const Game& game, const GameState& servers);

private:
    SnapshotReceiver receiver_;
    Bytes raw_;
    std::optional<Micros> bad_tick_confirmed_at_;
    std::unique_ptr<GameState> ours_;
    std::unique_ptr<GameState> agreed_;
    TickInputs inputs_;
};

}  // namespace backstep::netcode
