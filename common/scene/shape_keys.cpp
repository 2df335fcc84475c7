#include "scene/shape_keys.hpp"

#include <filesystem>

#include "model/image.hpp"
#include "toml/text.hpp"
#include "toml/wording.hpp"

namespace backstep::scene {
namespace {

// In the order of the enumeration.
constexpr auto kShapeKinds =
    words("box", "sphere", "capsule", "hull", "cylinder", "compound", "mesh", "heightfield");
constexpr auto kAllShapeKeys = words("shape", "half_extents", "radius", "half_height", "points", "file",
                                     "scale", "parts", "materials", "heights", "height", "size");
constexpr auto kPartKeys = words("position", "rotation", "relative_density");
constexpr auto kMaterialKeys = words("name", "friction", "restitution");

constexpr float kDefaultHeightM = 10;
/// A game needs some of each limit for assets of its own.
constexpr std::size_t kMaxSceneAssets = kMaxAssets - 96;
constexpr std::size_t kMaxSceneAssetBytes = kMaxTotalAssetBytes - kMaxAssetBytes;

bool has_meaning(std::string_view key, ShapeKind kind, bool has_file) {
    using enum ShapeKind;
    if (key == "half_extents") return kind == box;
    if (key == "radius") return kind == sphere || kind == capsule || kind == cylinder;
    if (key == "half_height") return kind == capsule || kind == cylinder;
    if (key == "points") return kind == hull;
    if (key == "file") return kind == hull || is_surface(kind);
    if (key == "scale") return kind == mesh || (kind == hull && has_file);
    if (key == "parts") return kind == compound;
    if (key == "materials") return kind == mesh;
    return key == "shape" || kind == height_field;
}

ShapeKind read_kind(TomlTable& table) {
    const std::size_t choice = table.choice("shape", kShapeKinds);
    const auto kind = static_cast<ShapeKind>(choice);
    for (const std::string_view key : kAllShapeKeys) {
        if (table.has(key) && !has_meaning(key, kind, table.has("file")))
            table.fail(key, "has no meaning for the shape " + in_quotes(kShapeKinds[choice]));
    }
    return kind;
}

/// Whether the shape comes from `file`, and not from `key`.
bool uses_file(const TomlTable& table, std::string_view key) {
    if (!table.has("file")) table.require(key);
    if (table.has("file") && table.has(key)) table.fail(key, "give either this or a file");
    return table.has("file");
}

Vec3 read_scale(TomlTable& table) {
    const Vec3 scale = table.vector_or_number("scale", Vec3(1), {-1e6, 1e6});
    if (scale.x == 0 || scale.y == 0 || scale.z == 0) table.fail("scale", "must not be zero");
    return scale;
}

void read_materials(TomlTable& owner, std::vector<SurfaceMaterial>& materials) {
    for (TomlTable& table : owner.tables("materials")) {
        table.allow_only({kMaterialKeys});
        table.require("name");
        const std::string name = table.text("name");
        std::vector<std::string_view> names;
        for (SurfaceMaterial& material : materials) {
            if (!material.name.empty()) names.emplace_back(material.name);
            if (material.name != name) continue;
            if (table.has("friction"))
                material.friction = table.number("friction", 0, {0, physics::kMaxFriction});
            if (table.has("restitution")) material.restitution = table.number("restitution", 0, {0, 1});
        }
        if (std::ranges::find(names, name) != names.end()) continue;
        table.fail("name",
                   "the model has no material called " + in_quotes(name) +
                       (names.empty() ? "" : "; the nearest is " + in_quotes(nearest_word(name, names))));
    }
}

std::string phrase(const Problem& problem) {
    return "its " + std::string(problem.key) + ' ' + std::string(problem.reason);
}

void refuse_model(TomlTable& table, const std::optional<Problem>& problem) {
    if (problem) table.fail("file", in_quotes(table.text("file")) + ": " + phrase(*problem));
}

}  // namespace

const TomlTable::Words kShapeKeys = kAllShapeKeys;

void LoadedShape::apply_to(physics::BodyDef& body) const {
    body.shape = def.shape;
    body.half_extents_m = def.half_extents_m;
    body.radius_m = def.radius_m;
    body.half_height_m = def.half_height_m;
    body.hull = hull.get();
    body.geometry = geometry.get();
}

LoadedShape ShapeReader::read(TomlTable& table) {
    const ShapeKind kind = read_kind(table);
    if (!is_composite(kind)) return read_convex(table, kind);
    LoadedShape shape{{.shape = kind}};
    if (kind == ShapeKind::compound) read_compound(table, shape);
    if (kind == ShapeKind::mesh) read_mesh(table, shape);
    if (kind == ShapeKind::height_field) read_height_field(table, shape);
    if (const char* problem = count(shape.geometry)) table.fail("shape", problem);
    return shape;
}

LoadedShape ShapeReader::read_level(const std::string& path) {
    model::File file = model::File::open(path, format_.warn);
    model::Model model = model::read_model(file);
    LoadedShape shape{.def = {.shape = ShapeKind::mesh}, .spawn_points_m = std::move(model.spawn_points_m)};
    if (const auto problem = build_mesh(model.mesh, shape.geometry)) file.refuse(phrase(*problem));
    if (const char* problem = count(shape.geometry)) file.refuse(problem);
    return shape;
}

LoadedShape ShapeReader::read_convex(TomlTable& table, ShapeKind kind) {
    LoadedShape shape{{.shape = kind}};
    physics::PartDef& def = shape.def;
    def.half_extents_m = table.vector("half_extents", def.half_extents_m, kAnyNumber);
    def.radius_m = table.number("radius", def.radius_m, kAnyNumber);
    def.half_height_m = table.number("half_height", def.half_height_m, kAnyNumber);
    if (kind != ShapeKind::hull) return shape;
    if (uses_file(table, "points")) {
        std::vector<Vec3> points_m = model_of(table).mesh.positions_m;
        const Vec3 scale = read_scale(table);
        for (Vec3& point_m : points_m) point_m *= scale;
        refuse_model(table, physics::build_hull(points_m, shape.hull));
    } else {
        refuse_problem(table, physics::build_hull(table.vectors("points", kAnyNumber), shape.hull));
    }
    def.hull = shape.hull.get();
    return shape;
}

void ShapeReader::read_compound(TomlTable& table, LoadedShape& shape) {
    table.require("parts");
    std::vector<LoadedShape> owners;
    std::vector<physics::PartDef> parts;
    for (TomlTable& entry : table.tables("parts")) {
        entry.allow_only({kShapeKeys, kPartKeys});
        const ShapeKind kind = read_kind(entry);
        if (is_composite(kind))
            entry.fail("shape", "a part must be a box, a sphere, a capsule, a cylinder or a hull");
        physics::PartDef& part = parts.emplace_back(owners.emplace_back(read_convex(entry, kind)).def);
        part.position_m = entry.vector("position", {}, kInsideWorld);
        part.orientation = rotation_from_degrees(entry.vector("rotation", {}, kAnyAngle));
        part.relative_density = entry.number("relative_density", 1, kAnyNumber);
        refuse_problem(entry, physics::find_problem(part));
        if (parts.size() > physics::kMaxCompoundParts) break;
    }
    refuse_problem(table, physics::build_compound(parts, shape.geometry));
}

void ShapeReader::read_mesh(TomlTable& table, LoadedShape& shape) {
    table.require("file");
    const model::Model& model = model_of(table);
    const Vec3 scale = read_scale(table);
    for (const Vec3 point_m : model.spawn_points_m) shape.spawn_points_m.push_back(point_m * scale);
    AssetRef& asset =
        table.has("materials") ? shape.geometry : meshes_[{table.text("file"), {scale.x, scale.y, scale.z}}];
    if (asset == nullptr) {
        MeshDef mesh{.materials = model.mesh.materials};
        glm::dmat4 transform(1);
        for (int axis = 0; axis < 3; ++axis) transform[axis][axis] = scale[axis];
        model::append(mesh, model.mesh, transform);
        read_materials(table, mesh.materials);
        refuse_model(table, build_mesh(mesh, asset));
    }
    shape.geometry = asset;
}

void ShapeReader::read_height_field(TomlTable& table, LoadedShape& shape) const {
    table.require("size");
    const std::vector<float> size_m = table.numbers("size", 2, kAnyNumber);
    HeightFieldDef def{.size_m = {size_m[0], size_m[1]}};
    if (uses_file(table, "heights")) {
        model::read_heights(open(table), table.number("height", kDefaultHeightM, kInsideWorld), def);
    } else {
        if (table.has("height")) table.fail("height", "is that of a file's white; `heights` are in metres");
        for (const std::vector<float>& row : table.rows("heights", kInsideWorld)) {
            def.columns = static_cast<std::uint32_t>(row.size());
            def.heights_m.insert(def.heights_m.end(), row.begin(), row.end());
        }
    }
    const auto problem = build_height_field(def, shape.geometry);
    if (problem && !table.has(problem->key)) refuse_model(table, problem);
    refuse_problem(table, problem);
}

const model::Model& ShapeReader::model_of(TomlTable& table) {
    const auto [entry, is_new] = models_.try_emplace(table.text("file"));
    if (is_new) {
        model::File file = open(table);
        entry->second = model::read_model(file);
    }
    return entry->second;
}

model::File ShapeReader::open(TomlTable& table) const {
    std::string name = table.text("file");
    for (const BuiltInScene& file : format_.built_in_files) {
        if (built_in_ && file.name == name) return {name, std::string(file.text), format_.warn};
    }
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path path = std::filesystem::path(scene_path_).parent_path() / name;
    if (std::error_code error; name.empty() || !std::filesystem::is_regular_file(path, error))
        table.fail("file", "there is no file \"" + printable(path.string(), 1000) + '"');
    return model::File::open(path.string(), format_.warn);
}

const char* ShapeReader::count(const AssetRef& asset) {
    for (const AssetRef& part : with_needs(std::span(&asset, 1))) {
        if (assets_.insert(part->id()).second) asset_bytes_ += part->bytes().size();
    }
    if (assets_.size() > kMaxSceneAssets)
        return "a scene may have at most 4,000 distinct meshes, height fields, compounds and textures";
    return asset_bytes_ > kMaxSceneAssetBytes ? "a scene's geometry and textures may have at most 392 MiB"
                                              : nullptr;
}

bool names_surface(TomlTable& table) {
    return is_surface(static_cast<ShapeKind>(table.choice("shape", kShapeKinds)));
}

void refuse_problem(const TomlTable& table, const std::optional<physics::Problem>& problem) {
    if (problem) table.fail(problem->key, std::string(problem->reason));
}

}  // namespace backstep::scene
