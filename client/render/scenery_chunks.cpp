#include "render/scenery_chunks.hpp"

#include <algorithm>
#include <map>

#include "view/bodies.hpp"

namespace backstep::client {

bool SceneryChunks::update(const SceneView& view) {
    newest_.clear();
    for (std::size_t i = 0; i < view.bodies.size(); ++i) {
        const BodyView& body = view.bodies[i];
        if (body.style == BodyStyle::scenery)
            newest_.push_back({i, body.position_m, bounding_radius_m(view, body)});
    }
    if (newest_ == pieces_) return false;
    std::swap(pieces_, newest_);

    // What is larger than a cell, like the ground, would keep its neighbours from ever being culled.
    std::map<std::tuple<float, float, float, bool>, Chunk> cells;
    for (std::uint32_t piece = 0; piece < pieces_.size(); ++piece) {
        const BodyView& body = view.bodies[body_index(piece)];
        const float radius_m = pieces_[piece].radius_m;
        const Vec3 cell = glm::round(body.position_m / kSideMetres);
        Chunk& chunk = cells[{cell.x, cell.y, cell.z, radius_m > kSideMetres}];
        chunk.centre_m = cell * kSideMetres;
        chunk.radius_m = std::max(chunk.radius_m, glm::distance(chunk.centre_m, body.position_m) + radius_m);
        chunk.pieces.push_back(piece);
    }
    chunks_.clear();
    for (auto& [cell, chunk] : cells) chunks_.push_back(std::move(chunk));
    return true;
}

}  // namespace backstep::client
