#include "trace.hpp"

#include <fmt/format.h>

namespace backstep::cli {
namespace {

/// Its name, in quotes where RFC 4180 needs them, or else its number.
std::string body_column(const arena::Scene& scene, arena::BodyId id) {
    if (id < scene.body_count() && scene.names[id].empty()) return std::to_string(id);
    std::string name = scene.name_of(id);
    if (name.find_first_of(",\"") == std::string::npos) return name;
    std::string quoted = "\"";
    for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
    return quoted + '"';
}

}  // namespace

void write_trace_header(runtime::OutputFile& file) {
    file.write("tick,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep\n");
}

void write_trace_rows(runtime::OutputFile& file, const arena::ArenaState& state) {
    fmt::memory_buffer row;
    state.world.motions().for_each([&](const physics::Motion& body) {
        if (!state.world.properties(body.id).dynamic()) return;
        const Vec3 p = body.position_m;
        const Quat q = body.orientation;
        const Vec3 v = body.velocity;
        const Vec3 w = body.angular_velocity;
        const std::array numbers{p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y, v.z, w.x, w.y, w.z};
        row.clear();
        fmt::format_to(std::back_inserter(row), "{},{},{},{:d}\n", state.match.tick,
                       body_column(state.scene(), body.id), fmt::join(numbers, ","), body.asleep);
        file.write({row.data(), row.size()});
    });
}

}  // namespace backstep::cli
