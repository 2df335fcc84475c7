// How the 3D view can show what prediction and the physics are doing. It knows no game.
#pragma once

#include <array>
#include <span>

#include "overlay/palette.hpp"

namespace backstep::client {

enum class Colouring : std::uint8_t { scene, island, sleep, resimulation, count };

struct ViewOptions {
    bool ghosts = false;
    Colouring colouring = Colouring::scene;

    /// Goes round the colourings before `end`.
    void cycle_colouring(int steps, Colouring end = Colouring::count) {
        colouring = static_cast<Colouring>((static_cast<int>(colouring) + steps) % static_cast<int>(end));
    }
};

struct ColouringWords {
    const char* name;
    const char* help;
};

inline const ColouringWords& words_for(Colouring colouring) {
    static constexpr std::array<ColouringWords, static_cast<std::size_t>(Colouring::count)> kWords{{
        {"Scene", "Each body has its own colour."},
        {"Island",
         "Bodies that touch or are joined share a colour. An island sleeps, wakes and is simulated again as "
         "a whole."},
        {"Sleep", "A sleeping body costs nothing to step, save or hash."},
        {"Re-simulation",
         "A rollback simulates only the islands that a wrong guess can have reached, and reuses the other "
         "results."},
    }};
    return kWords[static_cast<std::size_t>(colouring)];
}

}  // namespace backstep::client
