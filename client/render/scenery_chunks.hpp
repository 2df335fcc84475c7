#pragma once

#include <span>

#include <backstep/scene_view.hpp>

namespace backstep::client {

/// The bodies that never move, grouped by place, so that one test culls many.
class SceneryChunks {
public:
    static constexpr float kSideMetres = 32;

    struct Chunk {
        Vec3 centre_m{};
        float radius_m = 0;                 ///< Of a sphere that holds all of its bodies.
        std::vector<std::uint32_t> pieces;  ///< For `body_index`.
    };

    /// Groups anew only if the scenery is another than last time, and then gives true.
    bool update(const SceneView& view);
    [[nodiscard]] std::span<const Chunk> chunks() const { return chunks_; }
    /// Among the bodies of the last view.
    [[nodiscard]] std::size_t body_index(std::uint32_t piece) const { return pieces_[piece].body_index; }

private:
    struct Piece {
        std::size_t body_index = 0;
        Vec3 position_m{};
        float radius_m = 0;

        bool operator==(const Piece&) const = default;
    };

    std::vector<Piece> pieces_;
    std::vector<Piece> newest_;
    std::vector<Chunk> chunks_;
};

}  // namespace backstep::client
