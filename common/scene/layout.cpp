#include "scene/layout.hpp"

#include <backstep/math.hpp>

#include "toml/wording.hpp"

namespace backstep::scene {
namespace {

constexpr auto kAllRepeatKeys = words("count", "spacing", "stagger", "scatter");
constexpr auto kAllStackKeys = words("pattern", "columns", "rows", "depth", "gap");
constexpr auto kPatterns = words("wall", "pyramid");

constexpr Range kCount{1, kMaxSceneBodies};
constexpr Range kGapM{0, physics::kMaxSizeM};

/// Where item `index` of `count` lies in a row that is centred on zero, in steps.
template <class Count>
float centred(Count index, Count count) {
    return static_cast<float>(index) - static_cast<float>(count - 1) / 2;
}

Vec3 centre_of(const physics::Aabb& box) {
    return (box.low + box.high) * 0.5F;
}

}  // namespace

const TomlTable::Words kRepeatKeys = kAllRepeatKeys;
const TomlTable::Words kStackKeys = kAllStackKeys;

void limit_bodies(const TomlTable& table, std::string_view key, double count) {
    if (count <= kMaxSceneBodies) return;
    table.fail(key, "this makes " + number_text(count) + " bodies, and a scene may have at most " +
                        std::to_string(kMaxSceneBodies));
}

Figure read_stack(TomlTable& table, const physics::Aabb& cell) {
    const bool pyramid = kPatterns[table.choice("pattern", kPatterns)] == "pyramid";
    const int columns = table.integer("columns", 1, kCount);
    const int rows = table.integer("rows", pyramid ? columns : 1, kCount);
    const int depth = table.integer("depth", 1, kCount);
    const float gap_m = table.number("gap", 0, kGapM);
    if (pyramid && rows > columns) table.fail("rows", "a pyramid cannot have more rows than columns");
    const double mean_width = pyramid ? columns - (rows - 1) / 2.0 : columns;
    limit_bodies(table, "columns", mean_width * rows * depth);

    const Vec3 step_m = cell.high - cell.low + Vec3(gap_m, 0, gap_m);
    Figure figure;
    for (int row = 0; row < rows; ++row) {
        const int width = pyramid ? columns - row : columns;
        for (int z = 0; z < depth; ++z) {
            for (int x = 0; x < width; ++x) {
                const Vec3 steps{centred(x, width), static_cast<float>(row) + 0.5F, centred(z, depth)};
                figure.push_back(steps * step_m - centre_of(cell));
            }
        }
    }
    return figure;
}

Chain read_chain(TomlTable& table, const physics::Aabb& cell) {
    table.require("links");
    const int links = table.integer("links", 1, kCount);
    Chain chain{.pitch_m =
                    cell.high.y - cell.low.y + table.number("gap", 0, {-physics::kMaxSizeM, kGapM.high})};
    if (chain.pitch_m <= 0) table.fail("gap", "links cannot overlap by their whole length");
    for (int link = 0; link < links; ++link) {
        chain.links.push_back(Vec3(0, -(static_cast<float>(link) + 0.5F) * chain.pitch_m, 0) -
                              centre_of(cell));
    }
    return chain;
}

Copies::Copies(TomlTable& table, const physics::Pose& origin)
    : origin_(origin),
      spacing_m_(table.vector("spacing", {}, kInsideWorld)),
      stagger_m_(table.vector("stagger", {}, kInsideWorld)),
      scatter_degrees_(table.vector("scatter", {}, {0, 180})),
      mirror_(table.flag("mirror", false)) {
    const std::vector<int> counts = table.integers("count", 3, kCount);
    for (std::size_t axis = 0; axis < counts.size(); ++axis) {
        count_[axis] = static_cast<std::uint64_t>(counts[axis]);
        unmirrored_ *= count_[axis];
        if (counts[axis] > 1 && spacing_m_[static_cast<int>(axis)] == 0) {
            table.fail("spacing", std::string("needs a distance along ") + "xyz"[axis] +
                                      ", or the copies would lie in one place");
        }
    }
    if (counts.empty() && table.has("spacing")) table.fail("spacing", "needs a count");
    if (count_[1] == 1 && stagger_m_ != Vec3(0))
        table.fail("stagger", "needs a count of two or more along y");
}

std::vector<std::uint64_t> Copies::neighbours_before(std::uint64_t index) const {
    std::vector<std::uint64_t> neighbours;
    if (index % count_[0] > 0) neighbours.push_back(index - 1);
    if (index / count_[0] % count_[2] > 0) neighbours.push_back(index - count_[0]);
    return neighbours;
}

physics::Pose Copies::frame(std::uint64_t index) const {
    const std::uint64_t copy = index % unmirrored_;
    const std::uint64_t layer = copy / count_[0] / count_[2];
    const Vec3 steps{centred(copy % count_[0], count_[0]), static_cast<float>(layer),
                     centred(copy / count_[0] % count_[2], count_[2])};
    physics::Pose frame = origin_;
    frame.position_m += steps * spacing_m_;
    if (layer % 2 == 1) frame.position_m += stagger_m_;
    if (scatter_degrees_ != Vec3(0)) {
        Random random(0, 0, copy);
        Vec3 degrees = scatter_degrees_;
        for (int axis = 0; axis < 3; ++axis) degrees[axis] *= random.between(-1, 1);
        frame.orientation = glm::normalize(rotation_from_degrees(degrees) * frame.orientation);
    }
    if (is_mirrored(index)) frame = {mirrored(frame.position_m), Quat(0, 0, 1, 0) * frame.orientation};
    return frame;
}

}  // namespace backstep::scene
