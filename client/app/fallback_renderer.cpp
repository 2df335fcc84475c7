#include "app/fallback_renderer.hpp"

#include <backstep/error.hpp>

#include <fmt/format.h>

#include "device/window.hpp"
#include "render/renderer.hpp"
#include "runtime/platform/clock.hpp"
#include "runtime/program/log.hpp"

namespace backstep::client {
namespace {

/// A renderer that fails sooner is to blame itself. After that, it may be a driver's reset.
constexpr Micros kProbation = 5 * kSecond;
constexpr Micros kResetTime = kSecond;
/// What the panels and menus need, on an ordinary screen. Text grows only as far as it leaves that.
constexpr Vec2 kLeastRoom{640, 360};
/// Making the fonts anew takes the time of several frames.
constexpr Micros kNewLettersInterval = kSecond;

/// In a player's words, where Vulkan has only a code.
std::string reason_of(const std::runtime_error& error) {
    const auto* vulkan = dynamic_cast<const vk::SystemError*>(&error);
    switch (vulkan != nullptr ? vulkan->code().value() : 0) {
        case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "Vulkan failed: out of graphics memory";
        case VK_ERROR_INITIALIZATION_FAILED: return "Vulkan failed: the driver did not start";
        case VK_ERROR_DEVICE_LOST: return "Vulkan failed: the graphics device was lost";
        default: return error.what();
    }
}

}  // namespace

FallbackRenderer::FallbackRenderer(const Window& window, Gui& gui, Graphics& wanted, bool gpu_required,
                                   ValidationLog* validation)
    : window_(window),
      gui_(gui),
      wanted_(wanted),
      required_gpu_(gpu_required ? wanted.gpu : ""),
      validation_(validation) {
    facts_.gpus = Renderer::gpus(window);
    make_plan();
    while (!renderer_) start_next();
    if (!first_failure_.empty() || renderer_->device().is_called(wanted.gpu)) return;
    const std::string problem =
        fmt::format("no graphics device is called '{}', only: {}", wanted.gpu, fmt::join(facts_.gpus, "; "));
    if (gpu_required) throw UsageError(problem);
    runtime::log_warning(problem);
}

FallbackRenderer::~FallbackRenderer() = default;

bool FallbackRenderer::is_software() const {
    return renderer_ && renderer_->device().is_software();
}

float FallbackRenderer::wanted_scale() const {
    const Vec2 room = window_.size() / kLeastRoom;
    // Fonts of over three times the size would not fit into a texture of every device.
    const float largest = std::clamp(std::floor(4 * std::min(room.x, room.y)) / 4, 1.0F, 3.0F);
    return std::min(window_.text_scale() * static_cast<float>(wanted_.ui_percent) / 100, largest);
}

void FallbackRenderer::make_plan() {
    planned_for_ = wanted_;
    first_failure_.clear();
    plan_ = {wanted_, {"low", wanted_.gpu}};
    if (!required_gpu_.empty() && wanted_.gpu == required_gpu_) return;
    for (const std::string& gpu : facts_.gpus) plan_.insert(plan_.end(), {{"auto", gpu}, {"low", gpu}});
}

void FallbackRenderer::start_next() {
    const Graphics graphics = plan_.front();
    started_at_ = runtime::clock_now();
    frames_ = 0;
    gui_.set_scale(wanted_scale());
    try {
        renderer_ =
            std::make_unique<Renderer>(window_, find_quality(graphics.quality), graphics.gpu, validation_);
    } catch (const std::runtime_error& error) {
        return note_failure(reason_of(error));
    }
    facts_.gpu = renderer_->device().properties().deviceName;
    facts_.quality = renderer_->quality().name;
}

void FallbackRenderer::note_failure(const std::string& reason) {
    const Micros now = runtime::clock_now();
    const bool had_worked = frames_ > kFramesInFlight;
    renderer_.reset();
    if (first_failure_.empty()) first_failure_ = reason;
    if (had_worked) runtime::log_warning(reason + "; starting the renderer again");

    const bool to_blame = !had_worked || now - started_at_ <= kProbation;
    if (to_blame && proven_ && (wanted_.gpu != proven_->gpu || wanted_.quality != proven_->quality)) {
        facts_.graphics_trouble = "That choice does not work, and is undone. " + reason + '.';
        runtime::log_warning(facts_.graphics_trouble);
        wanted_ = *proven_;
        make_plan();
    } else if (to_blame && plan_.size() > 1) {
        plan_.pop_front();
    } else if (proven_) {
        next_attempt_ = now + kResetTime;
        make_plan();
    } else {
        throw std::runtime_error(first_failure_);
    }
}

bool FallbackRenderer::needs_new_fonts() {
    if (const Micros now = runtime::clock_now(); now >= next_letters_ && gui_.finds_new_letters()) {
        next_letters_ = now + kNewLettersInterval;
        return true;
    }
    return std::abs(wanted_scale() - gui_.fonts().scale) >= 0.05F;
}

bool FallbackRenderer::begin_frame(bool vsync) {
    if (!window_.minimized() && wanted_ != planned_for_) {
        renderer_.reset();
        facts_.graphics_trouble.clear();
        make_plan();
    }
    if (!renderer_ && runtime::clock_now() >= next_attempt_) start_next();
    if (!renderer_) return false;
    try {
        if (!window_.minimized() && needs_new_fonts())
            renderer_->change_fonts([this] { gui_.set_scale(wanted_scale()); });
        renderer_->set_vsync(vsync);
        return renderer_->begin_frame();
    } catch (const std::runtime_error& error) {
        note_failure(reason_of(error));
        return false;
    }
}

void FallbackRenderer::draw(const FrameContent& content) {
    try {
        renderer_->draw(content);
    } catch (const std::runtime_error& error) {
        return note_failure(reason_of(error));
    }
    // This frame has waited for the first one.
    if (++frames_ != kFramesInFlight + 1) return;
    proven_ = planned_for_;
    if (first_failure_.empty()) return;
    facts_.graphics_trouble =
        fmt::format("{}. Drawing at {} quality on {} instead.", first_failure_, facts_.quality, facts_.gpu);
    runtime::log_warning(facts_.graphics_trouble);
}

Picture FallbackRenderer::capture(const FrameContent& content) {
    if (!renderer_) throw std::runtime_error("no graphics device works, so there is no screenshot");
    return renderer_->capture(content);
}

}  // namespace backstep::client
