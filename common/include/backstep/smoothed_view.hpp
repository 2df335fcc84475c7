// What to draw at any moment, for a renderer of your own: the game's SceneView between its two newest ticks,
// with the corrections of rollbacks faded out.
#pragma once

#include <backstep/client.hpp>
#include <backstep/scene_view.hpp>

namespace backstep {

/// What a frame shows between two ticks.
enum class ViewMode : std::uint8_t {
    interpolate,  ///< Smooth, and one tick behind.
    extrapolate,  ///< One tick earlier, and it overshoots at each impact.
    latest_tick,  ///< Each tick as it is.
    count
};

struct Smoothing {
    ViewMode mode = ViewMode::interpolate;
    bool fade_corrections = true;  ///< Otherwise they snap.
};

class TickChannel;

/// Give it to a Client as its Presenter. Its other methods are for one other thread, and never wait.
class SmoothedView final : public Presenter {
public:
    /// Throws std::logic_error if the game has no `make_viewer`.
    explicit SmoothedView(const GameDefinition& game);
    ~SmoothedView() override;

    /// Overwrites `view` with the scene as it should look at `now`, which is on `Client::now()`. False, with
    /// an empty view, until the first tick. A paused match stands still, and nothing fades into a new one.
    bool view_at(Micros now, SceneView& view, const Smoothing& smoothing = {});
    /// The effects since the last call, valid until the next. Those that have waited half a second are
    /// dropped.
    std::span<const EffectEvent> take_effects();

    void present(const Presentation& presentation) override;
    void effect(const EffectEvent& event) override;

    /// Internal.
    [[nodiscard]] TickChannel& channel() { return *channel_; }

private:
    std::unique_ptr<TickChannel> channel_;
};

}  // namespace backstep
