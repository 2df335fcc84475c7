#include "render/models.hpp"

#include "geometry/surface.hpp"

namespace backstep::client {
namespace {

using geometry::HeightGrid;
using geometry::MeshData;

constexpr std::size_t kPieceTriangles = 1024;
constexpr std::uint32_t kPieceCells = 32;
constexpr float kGridLinesApartM = 2;

Vec2 grid_uv(Vec3 at_m) {
    return Vec2(at_m.x, at_m.z) / kGridLinesApartM;
}

/// Every so many points of a height field, and its last.
class CoarseGrid {
public:
    explicit CoarseGrid(const HeightGrid& grid)
        : grid_(grid), stride_((std::max(grid.columns(), grid.rows()) - 2) / (Model::kMaxGridSide - 1) + 1) {}

    [[nodiscard]] std::uint32_t columns() const { return (grid_.columns() - 2) / stride_ + 2; }
    [[nodiscard]] std::uint32_t rows() const { return (grid_.rows() - 2) / stride_ + 2; }
    [[nodiscard]] Vec3 point_m(std::uint32_t column, std::uint32_t row) const {
        return grid_.point_m(std::min(column * stride_, grid_.columns() - 1),
                             std::min(row * stride_, grid_.rows() - 1));
    }
    [[nodiscard]] Vertex vertex(std::uint32_t column, std::uint32_t row) const {
        const Vec3 at_m = point_m(column, row);
        const auto beside = [&](std::uint32_t other_column, std::uint32_t other_row) {
            const Vec3 other_m = point_m(other_column, other_row);
            return std::isnan(other_m.y) ? at_m : other_m;
        };
        const Vec3 along_x = beside(column + 1, row) - beside(std::max(column, 1U) - 1, row);
        const Vec3 along_z = beside(column, row + 1) - beside(column, std::max(row, 1U) - 1);
        return {
            .position = at_m, .normal = glm::normalize(glm::cross(along_z, along_x)), .uv = grid_uv(at_m)};
    }

private:
    const HeightGrid& grid_;
    std::uint32_t stride_;
};

/// Of the indices since the last piece.
void end_piece(Model& model, ModelPiece piece, const geometry::Bounds& bounds) {
    const MeshSet::Range last = model.pieces.empty() ? MeshSet::Range() : model.pieces.back().range;
    piece.range.first_index = last.first_index + last.index_count;
    piece.range.index_count = static_cast<std::uint32_t>(model.indices.size()) - piece.range.first_index;
    if (piece.range.index_count == 0) return;
    piece.model = model.asset.get();
    piece.centre_m = bounds.centre();
    piece.radius_m = glm::length(bounds.half_size());
    model.pieces.push_back(piece);
}

void cut_grid(const CoarseGrid& grid, Model& model) {
    const std::uint32_t columns = grid.columns();
    geometry::Bounds bounds;
    const auto add = [&](const std::array<std::uint32_t, 3>& corners) {
        std::array<Vec3, 3> corners_m{};
        std::ranges::transform(corners, corners_m.begin(), [&](std::uint32_t point) {
            return grid.point_m(point % columns, point / columns);
        });
        if (std::isnan(corners_m[0].y + corners_m[1].y + corners_m[2].y)) return;
        bounds.add(geometry::bounds_of(corners_m));
        model.indices.insert(model.indices.end(), corners.begin(), corners.end());
    };
    for (std::uint32_t top = 0; top + 1 < grid.rows(); top += kPieceCells) {
        for (std::uint32_t left = 0; left + 1 < columns; left += kPieceCells) {
            for (std::uint32_t cell = 0; cell < kPieceCells * kPieceCells; ++cell) {
                const std::uint32_t column = left + cell % kPieceCells;
                const std::uint32_t row = top + cell / kPieceCells;
                if (column + 1 >= columns || row + 1 >= grid.rows()) continue;
                const std::uint32_t here = row * columns + column;
                add({here, here + columns, here + columns + 1});
                add({here, here + columns + 1, here + 1});
            }
            end_piece(model, {.gridded = true}, std::exchange(bounds, {}));
        }
    }
}

void cut_mesh(const geometry::Surface& surface, Model& model) {
    const MeshData& mesh = surface.mesh();
    // A search of the whole tree lists neighbours together.
    std::vector<std::vector<std::uint32_t>> by_material(mesh.materials.size());
    surface.search(surface.bounds(), [&](const geometry::Triangle& triangle) {
        by_material[mesh.material_of(triangle.index)].push_back(triangle.index);
    });
    // The lines are for a level, and not for a table or a cup.
    const bool gridded =
        !mesh.is_painted() && glm::length(surface.bounds().half_size()) > 4 * kGridLinesApartM;
    for (std::size_t place = 0; place < by_material.size(); ++place) {
        const SurfaceMaterial& material = mesh.materials[place];
        for (std::span<const std::uint32_t> left = by_material[place]; !left.empty();) {
            const std::size_t count = std::min(left.size(), kPieceTriangles);
            geometry::Bounds bounds;
            for (const std::uint32_t triangle : left.first(count)) {
                bounds.add(geometry::bounds_of(mesh.corners_m(triangle)));
                model.indices.insert(model.indices.end(), mesh.triangles[triangle].begin(),
                                     mesh.triangles[triangle].end());
            }
            left = left.subspan(count);
            end_piece(model,
                      {.colour = material.colour,
                       .texture = material.texture.get(),
                       .cut_out = material.cut_out,
                       .gridded = gridded},
                      bounds);
        }
    }
}

}  // namespace

Model::Model(AssetRef surface) : asset(std::move(surface)) {
    const geometry::Surface& source = geometry::surface_of(*asset);
    if (source.is_grid()) {
        cut_grid(CoarseGrid(source.grid()), *this);
    } else {
        cut_mesh(source, *this);
    }
}

std::vector<Vertex> Model::vertices() const {
    const geometry::Surface& surface = geometry::surface_of(*asset);
    std::vector<Vertex> all;
    if (surface.is_grid()) {
        const CoarseGrid grid(surface.grid());
        all.reserve(std::size_t{grid.columns()} * grid.rows());
        for (std::uint32_t row = 0; row < grid.rows(); ++row) {
            for (std::uint32_t column = 0; column < grid.columns(); ++column)
                all.push_back(grid.vertex(column, row));
        }
        return all;
    }
    const MeshData& mesh = surface.mesh();
    const bool own_uvs = !mesh.uvs.empty() && mesh.is_painted();
    all.resize(mesh.positions_m.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i].position = mesh.positions_m[i];
        all[i].uv = own_uvs ? mesh.uvs[i] : grid_uv(mesh.positions_m[i]);
        if (!mesh.normals.empty())
            all[i].normal = Vec3(mesh.normals[i][0], mesh.normals[i][1], mesh.normals[i][2]) / 127.0F;
        if (!mesh.colours.empty()) all[i].colour = mesh.colours[i];
    }
    return all;
}

void Models::update(const SceneView& view) {
    const auto asset_of = [](const MeshView& mesh) { return mesh.asset.get(); };
    if (std::ranges::equal(view.meshes, listed_, {}, asset_of)) return;
    std::map<const Asset*, Model> before = std::exchange(models_, {});
    listed_.clear();
    first_pieces_.clear();
    pieces_.clear();
    for (const MeshView& mesh : view.meshes) {
        const bool drawn = mesh.asset != nullptr && geometry::is_surface(*mesh.asset);
        const Asset* asset = listed_.emplace_back(mesh.asset.get());
        if (!drawn || !first_pieces_.try_emplace(asset, pieces_.size()).second) continue;
        models_.insert(before.extract(asset));
        for (const ModelPiece& piece : models_.try_emplace(asset, mesh.asset).first->second.pieces)
            pieces_.push_back(&piece);
    }
}

const Model* Models::find(const Asset* asset) const {
    const auto found = models_.find(asset);
    return found != models_.end() ? &found->second : nullptr;
}

}  // namespace backstep::client
