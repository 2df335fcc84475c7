#pragma once

#include <backstep/program.hpp>

#include "described_state.hpp"

/// A copy keeps the game alive.
struct backstep_game {
    std::shared_ptr<const backstep::capi::Rules> rules;
    backstep::GameDefinition definition;
};

namespace backstep::capi {

static_assert(sizeof(backstep_input) == sizeof(Input) && BACKSTEP_NO_SLOT == kNoSlot);

/// From a callback that fills one.
inline Input input_from(const auto& fill) {
    backstep_input input{};
    fill(&input);
    return std::bit_cast<Input>(input);
}

}  // namespace backstep::capi
