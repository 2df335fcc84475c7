#include "input/key_map.hpp"

#include <sstream>
#include <stdexcept>

#include "input/input_channel.hpp"

namespace backstep::client {
namespace {

using Keys = std::vector<const KeyName*>;

Keys keys_in(InputDevice device, const std::string& list) {
    Keys keys;
    std::istringstream names(list);
    for (std::string name; std::getline(names, name, ',');) {
        if (const KeyName* key = find_key(device, name)) keys.push_back(key);
    }
    return keys;
}

std::string joined(std::span<const KeyName* const> keys, const auto& text_of) {
    std::string list;
    for (const KeyName* key : keys) list += (list.empty() ? "" : ", ") + text_of(*key);
    return list;
}

/// A game's defaults keep off those of the client.
Keys game_keys(InputDevice device, const std::vector<std::string>& names) {
    const bool pad = device == InputDevice::gamepad;
    const Keys allowed = keys_in(
        device,
        pad ? "A,B,X,LB,RB,LT,RT"
            : "Space,Enter,Click,Shift,Ctrl,Alt,0,1,2,3,4,5,6,7,8,9,B,F,H,I,J,K,L,M,N,O,P,R,T,U,X,Y,Z");
    Keys keys;
    for (const std::string& name : names) {
        const auto found = std::ranges::find(allowed, name, &KeyName::name);
        if (found == allowed.end())
            throw std::logic_error("a PlayerAction cannot have the " +
                                   std::string(pad ? "button '" : "key '") + name + "'");
        keys.push_back(*found);
    }
    return keys;
}

Binding own(const char* name, std::string label, const char* keys, const char* buttons,
            const char* stick = nullptr) {
    return {name,
            std::move(label),
            {keys_in(InputDevice::keyboard, keys), keys_in(InputDevice::gamepad, buttons)},
            stick};
}

auto& choices_for(InputDevice device, auto& chosen) {
    return device == InputDevice::keyboard ? chosen.keys : chosen.buttons;
}

}  // namespace

std::string Binding::first_label(InputDevice device) const {
    return on(device).empty() ? labels(device) : label_of(device, *on(device).front());
}

std::string Binding::labels(InputDevice device) const {
    if (device == InputDevice::gamepad && on_gamepad != nullptr) return on_gamepad;
    if (on(device).empty()) return "none";
    return joined(on(device), [&](const KeyName& key) { return label_of(device, key); });
}

KeyMap::KeyMap(const ClientDefinition& client, const ChosenKeys& chosen) {
    if (client.actions.size() > kMaxActions)
        throw std::logic_error("a ClientDefinition may have at most 16 actions");
    const bool game_has_enter = std::ranges::any_of(client.actions, [](const PlayerAction& action) {
        return std::ranges::count(action.keys, "Enter") > 0;
    });
    all_ = {own("forward", "forward", "W,Up", "", "left stick"),
            own("back", "back", "S,Down", "", "left stick"),
            own("left", "left", "A,Left", "", "left stick"),
            own("right", "right", "D,Right", "", "left stick"),
            own("look left", "look left", "Q", "", "right stick"),
            own("look right", "look right", "E", "", "right stick"),
            own("face", "face the " + client.interest_name, "C", "Y"),
            own("scoreboard", "scoreboard", "Tab", "Back"),
            own("chat", "chat", game_has_enter ? "F2" : "Enter,F2", "", ""),
            own("graphs", "netcode graphs", "F1", "Pad right")};
    for (const PlayerAction& action : client.actions) {
        all_.push_back({"action " + action.name,
                        action.name,
                        {game_keys(InputDevice::keyboard, action.keys),
                         game_keys(InputDevice::gamepad, action.buttons)}});
    }
    for (const InputDevice device : {InputDevice::keyboard, InputDevice::gamepad}) {
        for (Binding& binding : all_) {
            const auto choice = choices_for(device, chosen).find(binding.name);
            if (choice == choices_for(device, chosen).end()) continue;
            if (Keys keys = keys_in(device, choice->second); !keys.empty() || choice->second.empty())
                binding.keys[static_cast<std::size_t>(device)] = std::move(keys);
        }
    }
}

bool KeyMap::uses(InputDevice device, int code) const {
    const KeyName* key = find_key(device, code);
    return std::ranges::any_of(
        all_, [&](const Binding& binding) { return std::ranges::count(binding.on(device), key) > 0; });
}

std::string KeyMap::move_label() const {
    std::string close;
    std::string spaced;
    for (const Control control : {Control::forward, Control::left, Control::back, Control::right}) {
        const std::string label = (*this)[control].first_label(InputDevice::keyboard);
        close += label;
        spaced += (spaced.empty() ? "" : " ") + label;
    }
    return close.size() == 4 ? close : close == "UpLeftDownRight" ? "Arrows" : spaced;
}

void KeyMap::rebind(std::size_t index, InputDevice device, const KeyName& key, ChosenKeys& chosen) const {
    const auto choose = [&](const Binding& binding, const Keys& keys) {
        choices_for(device, chosen)[binding.name] = joined(keys, [](const KeyName& one) { return one.name; });
    };
    const Binding& changed = all_.at(index);
    for (const Binding& other : all_) {
        Keys left(other.on(device).begin(), other.on(device).end());
        if (&other == &changed || std::erase(left, &key) == 0) continue;
        if (left.empty() && !changed.on(device).empty() && changed.on(device).front() != &key)
            left = {changed.on(device).front()};
        choose(other, left);
    }
    choose(changed, {&key});
}

}  // namespace backstep::client
