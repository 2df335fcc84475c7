// Where the bodies of one table go: a figure (one body, a stack or a chain), and the places of its copies.
#pragma once

#include "scene/body_keys.hpp"

namespace backstep::scene {

extern const TomlTable::Words kRepeatKeys;
extern const TomlTable::Words kStackKeys;

/// Positions in the figure's own frame. Both readers refuse more than kMaxSceneBodies before making any.
using Figure = std::vector<Vec3>;

/// Reads kStackKeys. The stack stands on its origin, with its rows along x.
Figure read_stack(TomlTable& table, const physics::Aabb& cell);

struct Chain {
    Figure links;
    float pitch_m = 0;  ///< Link i hangs from the point i pitches below the origin.
};
/// Reads `links` and `gap`.
Chain read_chain(TomlTable& table, const physics::Aabb& cell);

/// The copies of a figure that kRepeatKeys and `mirror` ask for: along x, then z, then y, then mirrored.
class Copies {
public:
    Copies(TomlTable& table, const physics::Pose& origin);

    [[nodiscard]] std::uint64_t size() const { return unmirrored_ * (mirror_ ? 2 : 1); }
    [[nodiscard]] bool is_mirrored(std::uint64_t index) const { return index >= unmirrored_; }
    [[nodiscard]] physics::Pose frame(std::uint64_t index) const;
    /// The copies that come before this one along x and along z, where there are any.
    [[nodiscard]] std::vector<std::uint64_t> neighbours_before(std::uint64_t index) const;

private:
    physics::Pose origin_;
    std::array<std::uint64_t, 3> count_{1, 1, 1};
    std::uint64_t unmirrored_ = 1;
    Vec3 spacing_m_;
    Vec3 stagger_m_;
    Vec3 scatter_degrees_;
    bool mirror_;
};

/// Fails at `key` if `count` exceeds kMaxSceneBodies.
void limit_bodies(const TomlTable& table, std::string_view key, double count);

}  // namespace backstep::scene
