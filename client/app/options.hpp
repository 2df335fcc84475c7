#pragma once

#include <backstep/standard_client.hpp>

#include <optional>
#include <span>

#include "runtime/session/client_options.hpp"
#include "settings/preferences.hpp"

namespace backstep::client {

struct Options {
    const GameDefinition& game;
    const ClientDefinition& client;                  ///< With its defaults filled in.
    std::string settings_path;                       ///< Empty for a user without a home.
    ClientOptions session{.adjustable_link = true};  ///< Without an address: the menu.
    bool autoplay = false;
    bool validate = false;
    std::string replay_path;  ///< Empty: join a server.
    std::string screenshot_path;
    int window_width = 1280;
    int window_height = 720;
    Preferences preferences;          ///< The saved ones, under those of the command line.
    bool gpu_required = false;        ///< The command line named it.
    std::string recordings_folder{};  ///< Empty for a user without a home.
};

/// Empty if it printed the help or the version. Throws UsageError.
std::optional<Options> parse_options(const GameDefinition& game, const ClientDefinition& client,
                                     std::span<char*> arguments);

}  // namespace backstep::client
