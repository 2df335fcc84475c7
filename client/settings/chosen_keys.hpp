#pragma once

#include <map>
#include <string>

namespace backstep::client {

/// What a player has changed: for the name of a Binding, those of its keys or buttons, with commas between.
struct ChosenKeys {
    std::map<std::string, std::string> keys;
    std::map<std::string, std::string> buttons;

    bool operator==(const ChosenKeys&) const = default;
};

}  // namespace backstep::client
