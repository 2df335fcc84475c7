// Scene files (docs/scenes.md) for any game: bodies, joints, characters and vehicles as a physics::World, and
// keys and tables of the game's own.
#pragma once

#include <backstep/physics.hpp>
#include <backstep/scene_view.hpp>
#include <backstep/toml.hpp>

namespace backstep {

/// A scene past one of these is refused.
inline constexpr std::size_t kMaxSceneBodies = 1'040'000;
inline constexpr std::size_t kMaxBodyNameBytes = 100;
/// A model's further ones are left out.
inline constexpr std::size_t kMaxSpawnPoints = 256;

struct BodyLook {
    std::array<std::uint8_t, 3> colour{};  ///< Red, green and blue, in sRGB.
    BodyFinish finish = BodyFinish::opaque;

    void apply_to(BodyView& body) const {
        body.colour = static_cast<std::uint32_t>(colour[0] << 16 | colour[1] << 8 | colour[2]);
        body.finish = finish;
    }
    static constexpr void fields(auto&& visit, auto&... look) {
        visit("colour", look.colour...);
        visit("finish", look.finish...);
    }
};

/// A look as an entry of a Table. A client has no files, so a State keeps these beside its World.
struct SceneLook {
    physics::BodyId id = 0;
    BodyLook look;

    static constexpr std::uint32_t kPageLimit = physics::kBodyIdLimit / 64;
    static std::uint32_t page_of(physics::BodyId key) { return key / 64; }
    [[nodiscard]] physics::BodyId key() const { return id; }
    static constexpr void fields(auto&& visit, auto&... entry) {
        visit("id", entry.id...);
        visit("look", entry.look...);
    }
};

/// A name as an entry of a Table, likewise.
struct SceneName {
    physics::BodyId id = 0;
    std::array<std::uint8_t, kMaxBodyNameBytes> letters{};  ///< Zeros follow the last.

    static constexpr std::uint32_t kPageLimit = SceneLook::kPageLimit;
    static std::uint32_t page_of(physics::BodyId key) { return SceneLook::page_of(key); }
    [[nodiscard]] physics::BodyId key() const { return id; }
    static constexpr void fields(auto&& visit, auto&... entry) {
        visit("id", entry.id...);
        visit("name", entry.letters...);
    }
};

/// What every scene file says.
struct SceneFile {
    physics::World start;            ///< Its bodies have the ids from 0 up, in the file's order.
    std::vector<std::string> names;  ///< By id. Empty for a body without a name.
    std::vector<BodyLook> looks;     ///< By id.
    /// Where players can stand: the models' empty nodes named "spawn...", by name; or else, in a scene with a
    /// static mesh or height field, some places on its floor.
    std::vector<Vec3> spawn_points_m;

    [[nodiscard]] Table<SceneLook> look_table() const;
    [[nodiscard]] Table<SceneName> name_table() const;
};

/// For a game's `view`: gives the bodies the colours and finishes of their scene.
void apply_looks(const Table<SceneLook>& looks, SceneView& view);
/// For a game's `body_name`. Empty for a body without a name.
std::string name_in(const Table<SceneName>& names, physics::BodyId id);

/// A scene that a program holds as text; or the bytes of a file that such a scene names. The CMake function
/// `backstep_embed` makes a list of them.
struct BuiltInScene {
    std::string_view name;
    std::string_view text;
};

/// What a game adds to the format. Each part is optional. The functions refuse a value with TomlTable::fail.
struct SceneFormat {
    std::span<const BuiltInScene> built_in{};
    std::vector<std::string_view> keys{};       ///< More keys and tables at the top.
    std::vector<std::string_view> body_keys{};  ///< More keys in a table of bodies.
    int layers = 32;                            ///< How many collision layers a file may name.
    /// Once for each table of bodies. It may change their definition, and give them a default colour. Of a
    /// character, a vehicle or a ragdoll it may change the pose, velocity, mass and layers.
    std::function<void(TomlTable&, physics::BodyDef&, std::optional<std::array<std::uint8_t, 3>>& colour)>
        read_bodies{};
    /// For each body, with the table that it came from.
    std::function<void(TomlTable&, physics::BodyId)> on_body{};
    /// At the end, for `keys`.
    std::function<void(TomlTable& top, const SceneFile&)> read_rest{};
    std::span<const BuiltInScene> built_in_files{};  ///< The folder of the built-in scenes.
    std::function<void(const std::string&)> warn{};  ///< As MatchSetup::warn.
};

/// Takes time that is linear in the scene's size, and gives the same bits on every platform. `file` is the
/// name for messages, and the files that the text names lie beside it. Throws UsageError, with the one line
/// "file:line: key: cause".
SceneFile parse_scene(std::string_view text, const std::string& file, int tick_rate,
                      const SceneFormat& format = {});
/// The same for the built-in scene of that name, or else the file at that path. A glTF or OBJ file is a scene
/// of one static mesh, called "level".
SceneFile load_scene(const std::string& name_or_path, int tick_rate, const SceneFormat& format = {});

/// The triangles of a .glb, .gltf or .obj file, for build_mesh. Throws UsageError.
MeshDef load_model(const std::string& path);

/// Why a body cannot have this name, or null if it can.
const char* find_body_name_problem(std::string_view name);

/// Half a turn about the world's y axis, as the key `mirror` makes.
inline Vec3 mirrored(Vec3 v) {
    return {-v.x, v.y, -v.z};
}

}  // namespace backstep
