#pragma once

#include "overlay/view_options.hpp"
#include "world/body_names.hpp"
#include "world/camera.hpp"

namespace backstep::client {

/// What the debugging views need beyond the picture. A part that ViewOptions did not ask for is stale.
struct Insight {
    ViewOptions options;  ///< What it was filled for.
    SceneView confirmed;
    std::vector<std::uint32_t> islands;  ///< By body id, as is the next.
    std::vector<bool> resimulated;
    std::shared_ptr<const BodyNames::List> names;  ///< As of just after the desync with this number.
    std::size_t names_for = 0;
};

/// A body that a desync names.
struct Highlight {
    std::string name;
    BodyView body;
    float radius_m = 0;
    bool gone = false;  ///< It no longer exists, and `body` is how it was seen last.
};

/// The bodies of the objects in `differences`, each once and in that order, as `view` has them. One that is
/// not there is taken from `earlier`. Scenery is left out: the ground is party to most contacts.
std::vector<Highlight> find_highlights(std::span<const FieldDifference> differences, const BodyNames& names,
                                       const SceneView& view, std::span<const Highlight> earlier = {});

/// For the lab's faults: a few dynamic bodies that the camera sees, and that are no projectiles. Its own
/// avatar comes first, and then whatever is awake and nearest to that.
std::vector<std::uint32_t> lasting_bodies_in_sight(const SceneView& view, const Camera& camera, float aspect);

struct LegendEntry {
    std::uint32_t colour;
    const char* text;
};

/// Turns one frame's view into a debugging view, and keeps what is to be drawn on top of it.
class Marks {
public:
    /// While `inspecting`, the highlighted bodies take the colour of a desync, and the others turn grey.
    /// Otherwise they keep theirs, by which a player tells them apart.
    void apply(const Insight& insight, std::vector<Highlight> highlights, bool inspecting, SceneView& view);

    /// Their meshes are those of the view.
    [[nodiscard]] std::span<const BodyView> ghosts() const { return ghosts_; }
    /// From a ghost to its body.
    [[nodiscard]] std::span<const std::array<Vec3, 2>> threads() const { return threads_; }
    [[nodiscard]] std::span<const Highlight> highlights() const { return highlights_; }
    [[nodiscard]] std::span<const LegendEntry> legend() const { return legend_; }

private:
    void find_ghosts(const SceneView& confirmed, const SceneView& view);

    std::vector<BodyView> ghosts_;
    std::vector<std::array<Vec3, 2>> threads_;
    std::vector<Highlight> highlights_;
    std::vector<LegendEntry> legend_;
};

}  // namespace backstep::client
