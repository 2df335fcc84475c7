#include "scene/body_keys.hpp"

#include <backstep/math.hpp>

#include <algorithm>
#include <charconv>

#include "geometry/surface.hpp"
#include "toml/wording.hpp"

namespace backstep::scene {
namespace {

using physics::BodyDef;
using physics::BodyType;
using physics::ShapeKind;

// In the order of the enumeration.
constexpr auto kBodyTypes = words("dynamic", "static", "kinematic");

constexpr auto kAllBodyKeys =
    words("name", "type", "position", "rotation", "velocity", "angular_velocity", "density", "friction",
          "restitution", "rolling_resistance", "linear_damping", "angular_damping", "asleep", "sensor",
          "layers", "collides_with", "colour", "transparent", "visible", "mirror", "mass", "centre_of_mass",
          "shape_offset", "gravity_scale", "lock_position", "lock_rotation", "soft");

constexpr std::array<std::uint8_t, 3> kSceneryColour{0x8A, 0x92, 0x9E};
constexpr std::array<std::uint8_t, 3> kGlassColour{0xBF, 0xE3, 0xF2};
constexpr std::array<std::uint8_t, 3> kPropColour{0xC8, 0x93, 0x4F};

/// A value that the body's type would ignore is more likely a mistake than a wish.
void refuse_contradictions(const TomlTable& table, const BodyDef& def) {
    const char* moving = def.velocity != Vec3(0) ? "velocity" : nullptr;
    if (moving == nullptr && def.angular_velocity != Vec3(0)) moving = "angular_velocity";
    if (moving != nullptr && def.type == BodyType::fixed) {
        table.fail(moving, "a static body cannot move; make its type \"kinematic\" or \"dynamic\"");
    }
    if (moving != nullptr && def.asleep) table.fail(moving, "a body that starts asleep cannot be moving");
    if (def.type == BodyType::dynamic) return;
    if (def.asleep) table.fail("asleep", "needs a dynamic body");
    if (def.linear_damping != 0) table.fail("linear_damping", "needs a dynamic body");
    if (def.angular_damping != 0) table.fail("angular_damping", "needs a dynamic body");
}

/// One bit for each axis that the list names.
unsigned read_axes(TomlTable& table, std::string_view key) {
    unsigned bits = 0;
    for (const std::string& axis : table.texts(key)) {
        const std::size_t at =
            axis.size() == 1 ? std::string_view("xyzXYZ").find(axis[0]) : std::string_view::npos;
        if (at == std::string_view::npos)
            table.fail(key, "expected \"x\", \"y\" or \"z\", found " + in_quotes(axis));
        bits |= 1U << at % 3;
    }
    return bits;
}

void read_mass(TomlTable& table, BodyDef& def) {
    for (const char* key :
         {"mass", "centre_of_mass", "gravity_scale", "lock_position", "lock_rotation", "soft"}) {
        if (def.type != BodyType::dynamic && table.has(key)) table.fail(key, "needs a dynamic body");
    }
    if (table.has("mass") && table.has("density"))
        table.fail("mass", "takes the place of density; give only one");
    if (table.has("mass")) def.mass_kg = table.number("mass", 0, kAnyNumber);
    if (table.has("centre_of_mass")) def.centre_of_mass_m = table.vector("centre_of_mass", {}, kAnyNumber);
    def.shape_offset_m = table.vector("shape_offset", {}, kAnyNumber);
    def.gravity_scale = table.number("gravity_scale", def.gravity_scale, kAnyNumber);
    def.locks = static_cast<physics::Locks>(read_axes(table, "lock_position") |
                                            read_axes(table, "lock_rotation") << 3U);
    def.soft = table.flag("soft", def.soft);
}

BodyDef read_all_but_shape(TomlTable& table, int layers) {
    BodyDef def;
    def.type = static_cast<BodyType>(table.choice("type", kBodyTypes));
    if (!table.has("type") && names_surface(table)) def.type = BodyType::fixed;
    def.position_m = table.vector("position", {}, kInsideWorld);
    def.orientation = rotation_from_degrees(table.vector("rotation", {}, kAnyAngle));
    def.velocity = table.vector("velocity", {}, kAnyNumber);
    def.angular_velocity = table.vector("angular_velocity", {}, kAnyNumber);
    def.density = table.number("density", def.density, kAnyNumber);
    def.friction = table.number("friction", def.friction, kAnyNumber);
    def.restitution = table.number("restitution", def.restitution, kAnyNumber);
    def.rolling_resistance = table.number("rolling_resistance", def.rolling_resistance, kAnyNumber);
    def.linear_damping = table.number("linear_damping", def.linear_damping, kAnyNumber);
    def.angular_damping = table.number("angular_damping", def.angular_damping, kAnyNumber);
    def.asleep = table.flag("asleep", def.asleep);
    def.sensor = table.flag("sensor", def.sensor);
    def.layers = read_layers(table, "layers", def.layers, layers);
    def.collides_with = read_layers(table, "collides_with", def.collides_with, layers);
    read_mass(table, def);
    refuse_contradictions(table, def);
    return def;
}

std::array<std::uint8_t, 3> parse_colour(const TomlTable& table, const std::string& text) {
    std::uint32_t rgb = 0;
    const char* const end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, rgb, 16).ptr != end) {
        table.fail("colour", "expected six hex digits such as \"#c8934f\", found " + in_quotes(text));
    }
    return {static_cast<std::uint8_t>(rgb >> 16), static_cast<std::uint8_t>(rgb >> 8),
            static_cast<std::uint8_t>(rgb)};
}

}  // namespace

const TomlTable::Words kBodyKeys = kAllBodyKeys;

std::uint32_t read_layers(TomlTable& table, std::string_view key, std::uint32_t fallback, int layers) {
    if (!table.has(key)) return fallback;
    std::uint32_t mask = 0;
    for (const int layer : table.integers(key, std::nullopt, {1, static_cast<double>(layers)}))
        mask |= 1U << (layer - 1);
    return mask;
}

std::vector<BodyLook> read_looks(TomlTable& table, const BodyDef& def,
                                 const std::optional<std::array<std::uint8_t, 3>>& colour) {
    BodyFinish finish = table.flag("transparent", def.sensor) ? BodyFinish::transparent : BodyFinish::opaque;
    if (!table.flag("visible", true)) finish = BodyFinish::invisible;
    std::vector<BodyLook> looks;
    for (const std::string& text : table.texts("colour"))
        looks.push_back({parse_colour(table, text), finish});
    if (!looks.empty()) return looks;
    if (table.has("colour")) table.fail("colour", "the list is empty");
    if (colour) return {{*colour, finish}};
    if (finish == BodyFinish::transparent) return {{kGlassColour, finish}};
    return {{default_colour(def), finish}};
}

BodyPattern::BodyPattern(TomlTable& table, const SceneFormat& format, ShapeReader& shapes)
    : common_(read_all_but_shape(table, format.layers)), name_(table.text("name")) {
    std::optional<std::array<std::uint8_t, 3>> colour;
    if (format.read_bodies) format.read_bodies(table, common_, colour);

    if (table.has("shapes")) {
        for (const std::string_view key : kShapeKeys) {
            if (table.has(key)) table.fail(key, "belongs in an entry of `shapes`");
        }
        for (TomlTable& entry : table.tables("shapes")) {
            entry.allow_only({kShapeKeys});
            add_shape(entry, table, shapes);
        }
        if (shapes_.empty()) table.fail("shapes", "the list is empty");
    } else {
        add_shape(table, table, shapes);
    }
    looks_ = read_looks(table, body(0), colour);
}

void BodyPattern::add_shape(TomlTable& table, const TomlTable& owner, ShapeReader& shapes) {
    shapes_.push_back(shapes.read(table));
    const auto problem = physics::find_problem(body(shapes_.size() - 1));
    refuse_problem(problem && owner.has(problem->key) ? owner : table, problem);
}

BodyDef BodyPattern::body(std::size_t index) const {
    BodyDef def = common_;
    shape(index).apply_to(def);
    return def;
}

BodyLook BodyPattern::look(std::size_t index) const {
    return looks_[index % looks_.size()];
}

std::array<std::uint8_t, 3> default_colour(const BodyDef& def) {
    if (def.shape == ShapeKind::mesh && geometry::surface_of(*def.geometry).mesh().is_painted())
        return {0xFF, 0xFF, 0xFF};
    return def.type == BodyType::fixed ? kSceneryColour : kPropColour;
}

}  // namespace backstep::scene
