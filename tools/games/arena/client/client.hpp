// What Arena gives the standard client.
#pragma once

#include <backstep/standard_client.hpp>

namespace backstep::arena {

ClientDefinition client_definition();

// Its parts.

/// Team colours, the markings of the pitch, and the celebration of a goal.
class PitchDecorator {
public:
    void operator()(SceneView& view, float elapsed_s, Decoration& out);

private:
    void celebrate(const SceneView& view, float elapsed_s, Decoration& out);

    std::optional<Vec3> goal_m_;  ///< Where the ball went in, while that is celebrated.
    float goal_age_s_ = 0;
};

void draw_hud(Hud& hud);
std::vector<PlayerGroup> teams_of(const SceneView& view);
std::string score_of(const SceneView& view, PlayerSlot slot);
std::string goal_between(const SceneView& before, const SceneView& after);

struct TeamLook {
    const char* name;
    std::uint32_t colour;
};
/// Takes any number, since a recording may hold any.
TeamLook team_look(int team);

}  // namespace backstep::arena
