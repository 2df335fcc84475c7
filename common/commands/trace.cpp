#include "commands/trace.hpp"

#include <fmt/format.h>

namespace backstep::commands {
namespace {

/// Its name, or else its number. A name that a spreadsheet would take for a formula gets an apostrophe in
/// front; one with a separator, which in some countries is the semicolon, gets quotes.
std::string body_column(std::string name, std::uint32_t id) {
    if (name.empty()) return std::to_string(id);
    const std::size_t start = name.find_first_not_of(' ');
    if (start != std::string::npos && start == name.find_first_of("=+-@")) name.insert(0, 1, '\'');
    if (name.find_first_of(",;\"") == std::string::npos) return name;
    std::string quoted = "\"";
    for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

void append_row(std::string& rows, Tick tick, const std::string& column, const BodyPose& body) {
    const Vec3 p = body.position_m;
    const Quat q = body.orientation;
    const Vec3 v = body.velocity;
    const Vec3 w = body.angular_velocity;
    const std::array numbers{p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z};
    fmt::format_to(std::back_inserter(rows), "{},{},{},{:d}\n", tick, column, fmt::join(numbers, ","),
                   body.asleep);
}

}  // namespace

Tracer::Tracer(Stage stage, PoseFunction fill_poses) : stage_(std::move(stage)), fill_poses_(fill_poses) {
    frame_.bodies.resize(stage_.bodies.size());
}

std::string Tracer::rows(Tick tick, const GameState& state) {
    fill_poses_(state, frame_);
    return trace_rows(tick, stage_, frame_);
}

std::string trace_rows(Tick tick, const Stage& stage, const PoseFrame& frame) {
    std::string rows;
    for (std::size_t i = 0; i < stage.bodies.size(); ++i) {
        const StageBody& body = stage.bodies[i];
        if (body.dynamic && frame.bodies[i].present)
            append_row(rows, tick, body_column(body.name, body.id), frame.bodies[i]);
    }
    return rows;
}

}  // namespace backstep::commands
