// backstep-client: joins a Screen, on this thread, to a session that simulates on a thread of its own.
#include <fmt/core.h>

#include "arena/arena.hpp"
#include "runtime/clock.hpp"
#include "runtime/log.hpp"
#include "runtime/output_file.hpp"
#include "runtime/program.hpp"
#include "runtime/stop_signal.hpp"
#include "screen.hpp"
#include "view/view_channel.hpp"

namespace backstep::client {
namespace {

/// A software renderer has no display to wait for, and would take the processor from the simulation.
constexpr int kSoftwareFps = 30;

class HumanController final : public Controller {
public:
    explicit HumanController(InputChannel& channel) : channel_(channel) {}
    Input next_input(const GameState& /*state*/, PlayerSlot /*self*/) override {
        return arena::to_input(channel_.next_controls());
    }

private:
    InputChannel& channel_;
};

Micros frame_period(const Options& options, const Device& device) {
    if (options.max_fps > 0) return kSecond / options.max_fps;
    return device.is_software() ? kSecond / kSoftwareFps : 0;
}

void play(const Options& options, ValidationLog* validation) {
    Screen screen(options, validation);
    runtime::OutputFile screenshot(options.screenshot_path);

    InputChannel input;
    ViewChannel views;
    const std::unique_ptr<Game> game = arena::make_game();
    const Micros start = runtime::clock_now();
    const std::unique_ptr<Controller> controller = options.autoplay
                                                       ? arena::make_bot(static_cast<std::uint64_t>(start))
                                                       : std::make_unique<HumanController>(input);
    runtime::ClientSession session(options.session, *game, *controller, &views);

    const Micros period = frame_period(options, screen.renderer().device());
    const auto take_events = [&] {
        for (runtime::SessionEvent event; session.poll(event);) screen.note(event);
    };
    while (session.running() && !runtime::stop_requested() && !screen.close_requested()) {
        const Micros frame_start = runtime::clock_now();
        take_events();
        const Screen::Wishes wishes = screen.begin_frame();
        const TickPair& ticks = views.newest();
        if (!ticks.empty()) {  // What was pressed while connecting is not saved up for the match.
            input.send(wishes.intent);
            if (wishes.overlay.inject_desync) session.inject_desync();
        }
        screen.end_frame(ticks);
        runtime::sleep_until(frame_start + period);
    }
    const double seconds = static_cast<double>(runtime::clock_now() - start) / kSecond;

    // The server is told first, and the picture is saved even if the connection failed.
    std::exception_ptr failure;
    try {
        session.finish();
    } catch (const std::exception&) {
        failure = std::current_exception();
    }
    take_events();
    if (screenshot.is_open()) screenshot.write(encode_png(screen.capture(views.newest())));
    if (failure) std::rethrow_exception(failure);
    screenshot.close();
    runtime::log_info(fmt::format("drew {:.1f} frames a second at {} quality on {}",
                                  static_cast<double>(screen.frames_drawn()) / seconds,
                                  screen.renderer().quality().name,
                                  screen.renderer().device().properties().deviceName));
}

int run(std::span<char*> arguments) {
    const std::optional<Options> options = parse_options(arguments);
    if (!options) return 0;
    ValidationLog validation;
    play(*options, options->validate ? &validation : nullptr);
    if (const int count = validation.messages; count > 0) {
        throw std::runtime_error(fmt::format("Vulkan's validation layers reported {} {}", count,
                                             count == 1 ? "message" : "messages"));
    }
    if (options->validate) runtime::log_info("Vulkan's validation layers reported nothing");
    return 0;
}

}  // namespace
}  // namespace backstep::client

int main(int argc, char** argv) {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    return backstep::runtime::run_program("backstep-client",
                                          [&] { return backstep::client::run(arguments); });
}
