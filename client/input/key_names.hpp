// Keys and buttons by the names that games and the settings file use, which are those of a US keyboard and an
// Xbox pad. The numbers are those of Window and Gamepad.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace backstep::client {

enum class InputDevice : std::uint8_t { keyboard, gamepad };

struct KeyName {
    std::string name;
    std::vector<int> codes;  ///< Two for such as Shift.
};

/// All that a player can choose. Esc, F11, the right mouse button and Start are not among them.
std::span<const KeyName> key_names(InputDevice device);
/// These give null for any other. Capitals and spaces around a name do not count.
const KeyName* find_key(InputDevice device, std::string_view name);
const KeyName* find_key(InputDevice device, int code);

/// What is printed on it, on this player's keyboard.
std::string label_of(InputDevice device, const KeyName& key);

}  // namespace backstep::client
