// What the client remembers between runs.
#pragma once

#include <backstep/payload.hpp>

#include <map>
#include <string>
#include <vector>

#include "settings/chosen_keys.hpp"
#include "settings/play_settings.hpp"

namespace backstep::client {

/// What it takes a new renderer to change.
struct Graphics {
    std::string quality = "auto";  ///< Or the name of a Quality.
    std::string gpu;               ///< Part of a device's name. Empty: the best one.
    int ui_percent = 100;          ///< On top of the display's own scale.

    bool operator==(const Graphics&) const = default;
};

struct SavedServer {
    std::string name;
    std::string invite;  ///< With its key, so that no other server passes for it.

    bool operator==(const SavedServer&) const = default;
};

struct Preferences {
    static constexpr std::size_t kMaxSavedServers = 16;
    static constexpr int kMaxBots = 15;
    static constexpr int kMaxMatchMinutes = 30;
    static constexpr int kMinUiPercent = 75;
    static constexpr int kMaxUiPercent = 200;
    static constexpr int kMinLookPercent = 25;
    static constexpr int kMaxLookPercent = 300;

    std::string name = "player";
    std::string address;  ///< As it stands in the menu's box.
    std::string scene;    ///< Empty: the first in the menu.
    int bots = 3;
    int match_minutes = 0;                       ///< Of a match of one's own. Zero: no limit.
    int players = 1;                             ///< Who share the window.
    std::map<std::string, std::string> choices;  ///< For a JoinChoice's name, the option's.
    bool fullscreen = false;
    int look_percent = 100;
    Graphics graphics;
    PlaySettings play;
    std::vector<SavedServer> servers;  ///< The latest first.
    bool invert_y = false;
    ChosenKeys controls;
    bool record = false;  ///< Every match that is played from now on.

    /// Puts it first. `typed` may be an invite already.
    void save_server(const std::string& server_name, const std::string& typed, const std::string& key);

    /// `choices` as the game has them now. One that it no longer offers gives the default.
    [[nodiscard]] Picks picks(std::span<const JoinChoice> offered) const;
    /// `picks` has an option for each of `offered`. Changes only the choices that they change.
    void remember(const Picks& picks, std::span<const JoinChoice> offered);

    /// For each axis, what a turn of the camera is multiplied by.
    [[nodiscard]] Vec2 look_factor() const {
        return Vec2(1, invert_y ? -1 : 1) * (static_cast<float>(look_percent) / 100);
    }
    /// The menu's box may have been left empty.
    [[nodiscard]] std::string name_or_default() const { return name.empty() ? Preferences().name : name; }

    bool operator==(const Preferences&) const = default;
};

/// FOLDER/settings.json under the XDG config folder. Empty for a user without a home.
std::string preferences_path(const std::string& folder);

/// Whatever is missing, or is no valid value, has its default.
Preferences load_preferences(const std::string& path);

/// Writes only what differs between the two and keeps the rest of the file, so that neither an option of the
/// command line nor a second client overwrites a choice. A file that is no JSON object is first copied,
/// with ".damaged" after its name. Throws.
void save_preferences(const std::string& path, const Preferences& before, const Preferences& after);

}  // namespace backstep::client
