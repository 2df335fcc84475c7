#pragma once

#include <backstep/standard_client.hpp>

#include "input/key_names.hpp"
#include "settings/chosen_keys.hpp"

namespace backstep::client {

/// The client's own. The game's actions follow them.
enum class Control : std::uint8_t {
    forward,
    back,
    left,
    right,
    turn_left,
    turn_right,
    face_interest,
    scoreboard,
    chat,
    graphs,
    count
};

struct Binding {
    std::string name;  ///< In the settings file.
    std::string label;
    std::array<std::vector<const KeyName*>, 2> keys{};  ///< By InputDevice.
    const char* on_gamepad = nullptr;                   ///< If set, it has this there, and no button.

    [[nodiscard]] std::span<const KeyName* const> on(InputDevice device) const {
        return keys[static_cast<std::size_t>(device)];
    }
    /// The label of the first, or of all; or "none".
    [[nodiscard]] std::string first_label(InputDevice device) const;
    [[nodiscard]] std::string labels(InputDevice device) const;
};

/// Which keys and buttons do what in a match.
class KeyMap {
public:
    /// Throws std::logic_error for too many actions, and for a name that is no key or button of a game's. A
    /// choice without any known name is passed over.
    explicit KeyMap(const ClientDefinition& client, const ChosenKeys& chosen = {});

    [[nodiscard]] std::span<const Binding> all() const { return all_; }
    [[nodiscard]] const Binding& operator[](Control control) const {
        return all_[static_cast<std::size_t>(control)];
    }
    [[nodiscard]] std::span<const Binding> actions() const {
        return all().subspan(static_cast<std::size_t>(Control::count));
    }
    /// Whether any binding has it.
    [[nodiscard]] bool uses(InputDevice device, int code) const;
    /// Such as "WASD".
    [[nodiscard]] std::string move_label() const;

    /// Makes `key` the only one of `all()[index]` in `chosen`. Another binding that had it loses it; if that
    /// leaves it none, the two swap.
    void rebind(std::size_t index, InputDevice device, const KeyName& key, ChosenKeys& chosen) const;

private:
    std::vector<Binding> all_;
};

}  // namespace backstep::client
