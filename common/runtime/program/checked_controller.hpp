#pragma once

#include <backstep/game.hpp>

#include <algorithm>
#include <functional>
#include <stdexcept>

namespace backstep::runtime {

/// Only GameIdentity::held_bytes of an input travel. This throws where a game would silently lose the others.
class CheckedController final : public Controller {
public:
    CheckedController(Controller& controller, std::size_t held_bytes)
        : controller_(controller), held_bytes_(held_bytes) {}
    CheckedController(std::unique_ptr<Controller> owned, std::size_t held_bytes)
        : owned_(std::move(owned)), controller_(*owned_), held_bytes_(held_bytes) {}

    Input next_input(const GameState& state, PlayerSlot self) override {
        const Input input = controller_.next_input(state, self);
        if (std::ranges::any_of(std::span(input.held).subspan(held_bytes_), std::identity{})) {
            throw std::logic_error(
                "a controller uses more of Input::held than the game's held_bytes, which is " +
                std::to_string(held_bytes_));
        }
        return input;
    }
    void add_commands(const GameState& state, PlayerSlot self, std::vector<Payload>& out) override {
        controller_.add_commands(state, self, out);
    }

private:
    std::unique_ptr<Controller> owned_;
    Controller& controller_;
    std::size_t held_bytes_;
};

}  // namespace backstep::runtime
