#include "client/viewer.hpp"

#include "arena/client/client.hpp"
#include "arena/scene_file.hpp"
#include "arena/state.hpp"

namespace backstep::client {

netcode::MatchOptions arena_match(int tick_rate) {
    constexpr const char* kPitch = R"(
body = [{type = "static", half_extents = [80, 1, 80], position = [0, -1, 0]},
        {ball = true, shape = "sphere", radius = 1.2, position = [0, 1.2, 0], density = 225}]
goal = [{team = 0, position = [-30, 2, 0], half_extents = [2, 2, 5], mirror = true}]
spawn = [{team = 0, position = [-13, 0, 0], mirror = true}, {team = 0, position = [-16, 0, 4], mirror = true}]
)";
    netcode::MatchOptions options;
    options.server.tick_rate = tick_rate;
    options.make_game = [] { return arena::make_game(); };
    options.make_state = [=](Game&) {
        return std::make_unique<arena::ArenaState>(arena::parse_scene(kPitch, "pitch", tick_rate), 1);
    };
    return options;
}

Viewer::Viewer(netcode::TestMatch& match, const netcode::LinkProfile& link, const PlaySettings& initial,
               std::unique_ptr<Controller> controller)
    : VirtualClient(
          match,
          {.link = link,
           .game = arena::make_game(),
           .controller = controller ? std::move(controller)
                                    : std::make_unique<InputChannel>(arena::client_definition().map_input)}),
      settings(initial),
      test_match_(match) {
    match.scheduler().after(0, [this] { try_frame(); });
}

void Viewer::on_pass(const netcode::TickSample& pass) {
    const bool news = pass.tick != sample.tick || pass.rollback_ticks > 0;
    sample = pass;
    if (!news) return;
    test_match_.scheduler().after(step_cost * pass.steps, [this] {
        const netcode::Timeline& timeline = *core().timeline();
        views_.present({timeline.state_before_head(),
                        timeline.head_state(),
                        *timeline.confirmed_state(sample.confirmed_tick),
                        sample.tick,
                        welcome_.slot,
                        core().head_due_time(),
                        kSecond / welcome_.tick_rate,
                        local_time(),
                        {},
                        0,
                        false,
                        timeline.head_is_exact() ? std::nullopt : std::optional(sample.confirmed_tick)});
    });
}

void Viewer::try_frame() {
    const Micros now = local_time();
    Micros wait = std::max(pacer.wait(now, ticks(), settings.mode), frame_due_ - now);
    if (wait == 0) {
        frame_due_ = next_capped_frame(frame_due_ > 0 ? frame_due_ : now, now, kSecond / settings.max_fps);
        wait = frame_due_ - now;
        effects = views_.take_effects();
        pacer.note_frame(now, ticks(), settings.mode);
        view_at(ticks(), now, settings.motion(), view);
        if (after_each_frame) after_each_frame();
    }
    test_match_.scheduler().after(wait, [this] { try_frame(); });
}

}  // namespace backstep::client
