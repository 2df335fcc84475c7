#include "commands/trace.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "netcode/desync/player_names.hpp"

namespace backstep::commands {
namespace {

/// Whether a spreadsheet would evaluate a cell that starts with `text`, once it has dropped the `padding`.
bool is_formula(std::string_view text, std::string_view padding) {
    const std::size_t start = text.find_first_not_of(padding);
    return start != std::string_view::npos &&
           std::string_view("=+-@").find(text[start]) != std::string_view::npos;
}

/// Its name, or else its number. What a spreadsheet would take for a formula gets an apostrophe in front. In
/// many countries a spreadsheet splits at semicolons, and then does not see our quotes, which open in the
/// middle of its cell; so a cell may start after each semicolon too.
std::string body_column(std::string_view typed, std::uint32_t id) {
    if (typed.empty()) return std::to_string(id);
    const std::string clean = clean_text(typed);
    std::string name = is_formula(clean, " ") ? "'" : "";
    for (std::size_t at = 0; at < clean.size(); ++at) {
        name += clean[at];
        if (clean[at] == ';' && is_formula(std::string_view(clean).substr(at + 1), " \"")) name += '\'';
    }
    if (name.find_first_of(",;\"") == std::string::npos) return name;
    std::string quoted = "\"";
    for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

void append_row(std::string& rows, Tick tick, const std::string& column, const BodyView& body) {
    const Vec3 p =
        body.origin_m == Vec3(0) ? body.position_m : body.position_m + body.orientation * body.origin_m;
    const Quat q = body.orientation;
    const Vec3 v = body.velocity;
    const Vec3 w = body.angular_velocity;
    const std::array numbers{p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z};
    fmt::format_to(std::back_inserter(rows), "{},{},{},{:d}\n", tick, column, fmt::join(numbers, ","),
                   body.asleep);
}

}  // namespace

std::string trace_rows(const netcode::PoseCursor& poses, const netcode::Roster& roster) {
    std::string rows;
    for (std::size_t i = 0; i < poses.view().bodies.size(); ++i) {
        const BodyView& body = poses.view().bodies[i];
        if (body.dynamic)
            append_row(rows, poses.tick(),
                       body_column(netcode::with_player_names(poses.name(i), roster), body.id), body);
    }
    return rows;
}

std::string trace_rows(Tick tick, const SceneView& view, const SceneViewer& viewer, const GameState& state,
                       const netcode::Roster& roster) {
    std::string rows;
    for (const BodyView& body : view.bodies) {
        if (!body.dynamic) continue;
        std::string name;
        viewer.append_name(state, body.id, name);
        append_row(rows, tick, body_column(netcode::with_player_names(name, roster), body.id), body);
    }
    return rows;
}

}  // namespace backstep::commands
