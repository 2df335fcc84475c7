#pragma once

#include <map>

#include "netcode/server/host.hpp"

namespace backstep::netcode {

/// The snapshots that the host is packing. Each keeps copies of its states, which share their pages with the
/// history's, so that the tick's thread neither saves them nor lets another thread free them.
class SnapshotJobs {
public:
    SnapshotJobs(const Game& game, ServerHost& host) : game_(game), host_(host) {}

    SnapshotId start(const GameState& state, const GameState* agreed = nullptr, bool compare = false) {
        Copies& copies = jobs_[++last_];
        (copies.state = game_.new_state())->assign(state);
        if (agreed != nullptr) (copies.agreed = game_.new_state())->assign(*agreed);
        host_.compress_snapshot(RawSnapshot(last_, *copies.state, copies.agreed.get(), compare));
        return last_;
    }
    SnapshotId start_patch(std::shared_ptr<const SavedState> saved, PageList held) {
        jobs_.try_emplace(++last_);
        host_.compress_snapshot(RawSnapshot(last_, std::move(saved), std::move(held)));
        return last_;
    }
    void finish(SnapshotId id) { jobs_.erase(id); }
    [[nodiscard]] int size() const { return static_cast<int>(jobs_.size()); }

private:
    struct Copies {
        std::unique_ptr<GameState> state;
        std::unique_ptr<GameState> agreed;
    };

    const Game& game_;
    ServerHost& host_;
    std::map<SnapshotId, Copies> jobs_;
    SnapshotId last_ = 0;
};

}  // namespace backstep::netcode
