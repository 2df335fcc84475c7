// The keys that give a body its shape, and the files that they name.
#pragma once

#include <backstep/scene_file.hpp>

#include <map>
#include <set>

#include "model/model.hpp"

namespace backstep::scene {

/// For a key whose range the physics checks.
inline constexpr Range kAnyNumber{-1e15, 1e15};
inline constexpr Range kInsideWorld{-physics::kWorldExtentM, physics::kWorldExtentM};
inline constexpr Range kAnyAngle{-36'000, 36'000};

extern const TomlTable::Words kShapeKeys;

/// A shape, with what it points at.
struct LoadedShape {
    physics::PartDef def;
    std::shared_ptr<const physics::Hull> hull{};
    AssetRef geometry{};
    std::vector<Vec3> spawn_points_m{};  ///< In the body's frame.

    void apply_to(physics::BodyDef& body) const;
};

/// Reads the shapes of one scene, and each of its files once.
class ShapeReader {
public:
    /// With `built_in`, files come from the format and not from beside `scene_path`.
    ShapeReader(std::string scene_path, const SceneFormat& format, bool built_in)
        : scene_path_(std::move(scene_path)), format_(format), built_in_(built_in) {}

    /// Reads kShapeKeys.
    LoadedShape read(TomlTable& table);
    /// A whole file as a mesh.
    LoadedShape read_level(const std::string& path);

private:
    LoadedShape read_convex(TomlTable& table, ShapeKind kind);
    void read_compound(TomlTable& table, LoadedShape& shape);
    void read_mesh(TomlTable& table, LoadedShape& shape);
    void read_height_field(TomlTable& table, LoadedShape& shape) const;
    const model::Model& model_of(TomlTable& table);
    [[nodiscard]] model::File open(TomlTable& table) const;
    /// What is wrong with the scene's assets, if anything, once they include this one.
    const char* count(const AssetRef& asset);

    std::string scene_path_;
    const SceneFormat& format_;
    bool built_in_;
    std::map<std::string, model::Model> models_;
    /// By file and scale, for those without materials of the scene's.
    std::map<std::pair<std::string, std::array<float, 3>>, AssetRef> meshes_;
    std::set<AssetId> assets_;
    std::size_t asset_bytes_ = 0;
};

/// Whether its `shape` is one that cannot be dynamic.
bool names_surface(TomlTable& table);

/// Fails at the key that the physics names.
void refuse_problem(const TomlTable& table, const std::optional<physics::Problem>& problem);

}  // namespace backstep::scene
