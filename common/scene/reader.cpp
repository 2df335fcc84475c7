#include "scene/reader.hpp"

#include <backstep/error.hpp>

#include <algorithm>
#include <map>

#include "scene/actor_keys.hpp"
#include "scene/floor.hpp"
#include "scene/joint_keys.hpp"
#include "scene/layout.hpp"
#include "toml/text.hpp"
#include "toml/wording.hpp"

namespace backstep::scene {
namespace {

using physics::BodyId;
using physics::JointDef;
using physics::JointType;

constexpr auto kTopKeys = words("gravity", "sleep", "substeps", "body", "grid", "stack", "chain", "joint",
                                "character", "vehicle", "ragdoll");
constexpr auto kGridKeys = words("shapes");
constexpr auto kChainKeys = words("links", "gap", "joint", "hang_from", "net");
constexpr auto kLoneJointKeys = words("type", "bodies", "anchor", "anchor_b");

class SceneReader {
public:
    SceneReader(const std::string& file, const SceneFormat& format, Origin origin)
        : file_(file), format_(format), origin_(origin), shapes_(file, format, origin == Origin::built_in) {}

    SceneFile read(TomlTable& top, int tick_rate) {
        top.allow_only({kTopKeys, format_.keys});
        read_settings(top, tick_rate);
        if (origin_ == Origin::model) add_level();
        read_bodies(top);
        if (scene_.looks.empty()) top.fail("body", "the file describes no bodies");
        for (TomlTable& table : top.tables("joint")) read_joint(table);
        refuse_crowd(top);
        if (scene_.spawn_points_m.empty()) scene_.spawn_points_m = find_floor(scene_.start);
        if (format_.read_rest) format_.read_rest(top, scene_);
        return std::move(scene_);
    }

private:
    /// The first joint of a chain, which waits until every body has its name.
    struct Hanger {
        const TomlTable* table = nullptr;
        std::string from;
        JointDef joint;
    };

    void add_level() {
        const LoadedShape shape = shapes_.read_level(file_);
        // The game sees the table that this body would have.
        TomlTable table = TomlTable::parse("", file_);
        physics::BodyDef def{.type = physics::BodyType::fixed};
        std::optional<std::array<std::uint8_t, 3>> colour;
        if (format_.read_bodies) format_.read_bodies(table, def, colour);
        shape.apply_to(def);
        if (const auto problem = physics::find_problem(def))
            refuse_file(file_, "its " + std::string(problem->key) + ' ' + std::string(problem->reason));
        scene_.start.add_body(0, def);
        scene_.looks.push_back({colour.value_or(default_colour(def))});
        scene_.names.emplace_back("level");
        add_spawn_points(shape, {});
        if (format_.on_body) format_.on_body(table, 0);
    }

    void add_spawn_points(const LoadedShape& shape, const physics::Pose& pose) {
        for (const Vec3 local_m : shape.spawn_points_m) {
            const Vec3 at_m = pose.to_parent(local_m);
            if (scene_.spawn_points_m.size() == kMaxSpawnPoints) return;
            if (!physics::Aabb{}.grown(physics::kWorldExtentM).contains({at_m, at_m}))
                refuse_file(file_, "a spawn point lies outside the world");
            scene_.spawn_points_m.push_back(at_m);
        }
    }

    void refuse_crowd(const TomlTable& top) const {
        constexpr std::size_t kMaxWaitingBodies = 1000;
        const std::vector<BodyId> crowded = scene_.start.find_crowded();
        if (crowded.size() <= kMaxWaitingBodies) return;
        const std::string& name = scene_.names[crowded.front()];
        top.fail("position", "over " + std::to_string(kMaxWaitingBodies) +
                                 " bodies start in the same place as many others, such as " +
                                 (name.empty() ? "body " + std::to_string(crowded.front()) : name) +
                                 "; give them positions, or a spacing");
    }

    void read_settings(TomlTable& top, int tick_rate) {
        physics::Settings settings;
        settings.tick_rate_hz = static_cast<std::uint16_t>(tick_rate);
        settings.gravity = top.vector("gravity", settings.gravity, kAnyNumber);
        settings.sleep = top.flag("sleep", settings.sleep);
        settings.substeps = static_cast<std::uint8_t>(top.integer("substeps", 0, {1, physics::kMaxSubsteps}));
        refuse_problem(top, physics::find_problem(settings));
        scene_.start.set_settings(settings);
    }

    /// In the order of the file, whatever the kinds of table, so that bodies are numbered as they are read.
    void read_bodies(TomlTable& top) {
        using Read = void (SceneReader::*)(TomlTable&);
        std::vector<std::pair<TomlTable, Read>> tables;
        const auto gather = [&](std::string_view key, Read read_one) {
            for (TomlTable& table : top.tables(key)) tables.emplace_back(std::move(table), read_one);
        };
        gather("body", &SceneReader::read_body);
        gather("grid", &SceneReader::read_grid);
        gather("stack", &SceneReader::read_stacks);
        gather("chain", &SceneReader::read_chains);
        gather("character", &SceneReader::read_actors<ActorKind::character>);
        gather("vehicle", &SceneReader::read_actors<ActorKind::vehicle>);
        gather("ragdoll", &SceneReader::read_actors<ActorKind::ragdoll>);
        std::ranges::sort(tables, {}, [](const auto& entry) { return entry.first.place(); });
        for (auto& [table, read_one] : tables) (this->*read_one)(table);

        for (Hanger& hanger : hangers_) {
            hanger.joint.a = body_named(*hanger.table, "hang_from", hanger.from);
            add_joint(*hanger.table, hanger.joint);
        }
    }

    void read_body(TomlTable& table) {
        table.allow_only({kBodyKeys, kShapeKeys, format_.body_keys});
        add_bodies(table, BodyPattern(table, format_, shapes_), {Vec3(0)});
    }

    void read_grid(TomlTable& table) {
        table.allow_only({kBodyKeys, kShapeKeys, format_.body_keys, kRepeatKeys, kGridKeys});
        table.require("count");
        add_bodies(table, BodyPattern(table, format_, shapes_), {Vec3(0)});
    }

    void read_stacks(TomlTable& table) {
        table.allow_only({kBodyKeys, kShapeKeys, format_.body_keys, kRepeatKeys, kStackKeys});
        const BodyPattern pattern(table, format_, shapes_);
        add_bodies(table, pattern, read_stack(table, physics::bounds_of(pattern.body(0))));
    }

    void read_chains(TomlTable& table) {
        table.allow_only({kBodyKeys, kShapeKeys, format_.body_keys, kRepeatKeys, kChainKeys, kJointKeys});
        const BodyPattern pattern(table, format_, shapes_);
        const Chain chain = read_chain(table, physics::bounds_of(pattern.body(0)));
        const JointDef kind = read_joint_kind(table, "joint");
        if (kind.type == JointType::distance || kind.type == JointType::wheel)
            table.fail("joint", "must be \"hinge\", \"ball\", \"weld\" or \"slider\"");
        const std::string hang_from = table.text("hang_from");
        const bool net = table.flag("net", false);
        if (net && !table.has("count")) table.fail("net", "needs a count");

        auto link_id = static_cast<BodyId>(scene_.looks.size());
        const Copies copies = add_bodies(table, pattern, chain.links);
        table.refuse_unread(joint_phrase(kind.type));
        for (std::uint64_t copy = 0; copy < copies.size(); ++copy) {
            const physics::Pose frame = copies.frame(copy);
            for (std::size_t link = 0; link < chain.links.size(); ++link, ++link_id) {
                JointDef joint = kind;
                joint.a = link_id - 1;
                joint.b = link_id;
                joint.anchor_m = frame.to_parent({0, -static_cast<float>(link) * chain.pitch_m, 0});
                joint.axis = frame.orientation * kind.axis;
                if (kind.cone_axis) joint.cone_axis = frame.orientation * *kind.cone_axis;
                if (link > 0) add_joint(table, joint);
                if (link == 0 && table.has("hang_from")) hangers_.push_back({&table, hang_from, joint});
                if (!net) continue;
                for (const std::uint64_t neighbour : copies.neighbours_before(copy)) {
                    joint.a = link_id - static_cast<BodyId>((copy - neighbour) * chain.links.size());
                    joint.anchor_m = 0.5F * (scene_.start.motion(joint.a).position_m +
                                             scene_.start.motion(joint.b).position_m);
                    add_joint(table, joint);
                }
            }
        }
    }

    /// A ragdoll's pelvis has its name, and the other limbs add theirs to that.
    template <ActorKind Kind>
    void read_actors(TomlTable& table) {
        const ActorPattern pattern(table, Kind, format_, shapes_);
        const Copies copies(table, pattern.pose());
        const auto count = static_cast<double>(copies.size());
        limit_bodies(table, "count", static_cast<double>(scene_.looks.size()) + count * pattern.body_count());
        limit_joints(table, "count", count * (pattern.body_count() - 1));
        for (std::uint64_t copy = 0; copy < copies.size(); ++copy) {
            const auto first = static_cast<BodyId>(scene_.looks.size());
            pattern.add(table, copies.frame(copy), copies.is_mirrored(copy), {first, joint_count_},
                        scene_.start);
            joint_count_ += pattern.body_count() - 1;
            const std::string name = table.text("name") + (count > 1 ? '-' + std::to_string(copy + 1) : "");
            for (std::uint32_t limb = 0; limb < pattern.body_count(); ++limb) {
                scene_.looks.push_back(pattern.look(copy));
                add_name(
                    table,
                    limb == 0 ? name : name + '-' + std::string(name_of(static_cast<physics::Limb>(limb))),
                    first + limb);
                if (format_.on_body) format_.on_body(table, first + limb);
            }
        }
    }

    Copies add_bodies(TomlTable& table, const BodyPattern& pattern, const Figure& figure) {
        const physics::BodyDef first = pattern.body(0);
        if (first.asleep && !scene_.start.settings().sleep)
            table.fail("asleep", "the scene has sleep = false");
        const Copies copies(table, {first.position_m, first.orientation});
        const double count = static_cast<double>(copies.size()) * static_cast<double>(figure.size());
        limit_bodies(table, "count", static_cast<double>(scene_.looks.size()) + count);

        std::size_t index = 0;
        for (std::uint64_t copy = 0; copy < copies.size(); ++copy) {
            const physics::Pose frame = copies.frame(copy);
            for (const Vec3 local_m : figure) {
                physics::BodyDef def = pattern.body(index);
                def.position_m = frame.to_parent(local_m);
                def.orientation = frame.orientation;
                if (copies.is_mirrored(copy)) {
                    def.velocity = mirrored(def.velocity);
                    def.angular_velocity = mirrored(def.angular_velocity);
                }
                refuse_problem(table, physics::find_problem(def));
                const auto id = static_cast<BodyId>(scene_.looks.size());
                scene_.start.add_body(id, def);
                scene_.looks.push_back(pattern.look(index));
                add_spawn_points(pattern.shape(index), {def.position_m, def.orientation});
                ++index;
                add_name(table, count > 1 ? pattern.name() + '-' + std::to_string(index) : pattern.name(),
                         id);
                if (format_.on_body) format_.on_body(table, id);
            }
        }
        return copies;
    }

    void add_name(const TomlTable& table, const std::string& name, BodyId id) {
        scene_.names.emplace_back();
        if (!table.has("name")) return;
        if (const char* problem = find_body_name_problem(name))
            table.fail("name", in_quotes(name) + ' ' + problem);
        if (!ids_.emplace(name, id).second)
            table.fail("name", "an earlier body is also called " + in_quotes(name));
        scene_.names.back() = name;
    }

    [[nodiscard]] BodyId body_named(const TomlTable& table, std::string_view key,
                                    const std::string& name) const {
        if (const auto found = ids_.find(name); found != ids_.end()) return found->second;
        std::vector<std::string_view> names;
        names.reserve(ids_.size());
        for (const auto& entry : ids_) names.emplace_back(entry.first);
        const std::string hint =
            names.empty() ? "" : "; the nearest name is " + in_quotes(nearest_word(name, names));
        table.fail(key, "no body is called " + in_quotes(name) + hint);
    }

    void read_joint(TomlTable& table) {
        table.allow_only({kLoneJointKeys, kJointKeys});
        JointDef joint = read_joint_kind(table, "type");
        const std::vector<std::string> names = table.texts("bodies");
        if (names.size() != 2) table.fail("bodies", "expected the names of two bodies");
        joint.a = body_named(table, "bodies", names[0]);
        joint.b = body_named(table, "bodies", names[1]);
        const Vec3 a_m = scene_.start.motion(joint.a).position_m;
        const Vec3 b_m = scene_.start.motion(joint.b).position_m;
        if (joint.type == JointType::distance) {
            joint.anchor_m = table.vector("anchor", a_m, kInsideWorld);
            joint.anchor_b_m = table.vector("anchor_b", b_m, kInsideWorld);
        } else {
            if (joint.type == JointType::hinge || joint.type == JointType::ball) table.require("anchor");
            const bool b_moves = scene_.start.properties(joint.b).dynamic();
            joint.anchor_m = table.vector("anchor", b_moves ? b_m : a_m, kInsideWorld);
        }
        table.refuse_unread(joint_phrase(joint.type));
        add_joint(table, joint);
    }

    void limit_joints(const TomlTable& table, std::string_view key, double added) const {
        if (joint_count_ + added <= physics::kJointIdLimit) return;
        table.fail(key, "a scene may have at most " + std::to_string(physics::kJointIdLimit) +
                            (key == "joint" ? "" : " joints"));
    }

    void add_joint(const TomlTable& table, const JointDef& joint) {
        limit_joints(table, "joint", 1);
        refuse_problem(table, scene_.start.find_problem(joint));
        scene_.start.add_joint(joint_count_++, joint);
    }

    const std::string& file_;
    const SceneFormat& format_;
    Origin origin_;
    ShapeReader shapes_;
    SceneFile scene_;
    std::map<std::string, BodyId> ids_;
    std::vector<Hanger> hangers_;
    physics::JointId joint_count_ = 0;
};

}  // namespace

SceneFile read_scene(std::string_view text, const std::string& file, int tick_rate, const SceneFormat& format,
                     Origin origin) {
    if (tick_rate < kMinTickRate || tick_rate > kMaxTickRate) {
        throw UsageError("the tick rate must be from " + std::to_string(kMinTickRate) + " to " +
                         std::to_string(kMaxTickRate) + ", not " + std::to_string(tick_rate));
    }
    const StandardFloatMode float_mode;
    TomlTable top = TomlTable::parse(text, file);
    return SceneReader(file, format, origin).read(top, tick_rate);
}

}  // namespace backstep::scene
