// Meshes, height fields and compounds, cut into pieces that are culled and drawn one by one.
#pragma once

#include <backstep/scene_view.hpp>

#include <map>

#include "render/meshes.hpp"

namespace backstep::client {

/// Triangles of one material that lie close together.
struct ModelPiece {
    const Asset* model = nullptr;
    MeshSet::Range range;
    Vec3 centre_m{};
    float radius_m = 0;
    Vec3 colour{1};                  ///< Linear.
    const Asset* texture = nullptr;  ///< The model keeps it alive.
    bool cut_out = false;
    bool gridded = false;  ///< In place of a texture it has lines, which show slope and speed.
};

struct Model {
    /// A height field with more points a side is drawn with fewer.
    static constexpr std::uint32_t kMaxGridSide = 1025;

    explicit Model(AssetRef surface);
    [[nodiscard]] std::vector<Vertex> vertices() const;

    AssetRef asset;
    std::vector<std::uint32_t> indices;
    std::vector<ModelPiece> pieces;
};

/// The models of the latest view.
class Models {
public:
    void update(const SceneView& view);

    /// Null unless the view has it.
    [[nodiscard]] const Model* find(const Asset* asset) const;
    /// The number of a model's first piece. The others follow.
    [[nodiscard]] std::uint32_t first_piece(const Model& model) const {
        return first_pieces_.at(model.asset.get());
    }
    [[nodiscard]] const ModelPiece& piece(std::uint32_t number) const { return *pieces_[number]; }

private:
    std::vector<const Asset*> listed_;
    std::map<const Asset*, Model> models_;
    std::map<const Asset*, std::uint32_t> first_pieces_;
    std::vector<const ModelPiece*> pieces_;
};

}  // namespace backstep::client
