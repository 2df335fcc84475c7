#pragma once

#include <backstep/client.hpp>

#include "base/triple_buffer.hpp"
#include "runtime/session/lab_game.hpp"
#include "world/marks.hpp"

namespace backstep::client {

/// Passes each tick on to another Presenter, and carries an Insight into it to the window's thread. The
/// simulation pays only for what is asked for.
class InsightChannel final : public Presenter {
public:
    /// Both must outlive it.
    InsightChannel(const GameDefinition& game, Presenter& next) : game_(game), next_(next) {}

    void present(const Presentation& presentation) override;
    void effect(const EffectEvent& event) override { next_.effect(event); }

    // For the window's thread.

    /// `rules` are what the simulation steps. `desync` is the number of the newest.
    void want(runtime::LabGame& rules, ViewOptions options, std::size_t desync) {
        rules_ = &rules;
        options_ = options;
        desync_ = desync;
    }
    /// The result is unchanged until the next call.
    const Insight& newest() {
        buffer_.refresh();
        return buffer_.front().insight;
    }

private:
    struct Buffer {
        Insight insight;
        std::uint32_t match = 0;
        std::unique_ptr<SceneViewer> confirmed;  ///< Only the simulation thread uses it.
    };

    const GameDefinition& game_;
    Presenter& next_;
    std::atomic<runtime::LabGame*> rules_ = nullptr;
    std::atomic<ViewOptions> options_;
    std::atomic<std::size_t> desync_ = 0;
    std::shared_ptr<const BodyNames::List> names_;
    std::size_t names_for_ = 0;
    std::uint32_t match_ = 0;
    TripleBuffer<Buffer> buffer_;
};

}  // namespace backstep::client
