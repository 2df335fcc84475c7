#pragma once

#include <optional>
#include <span>

#include "render/quality.hpp"
#include "runtime/client_options.hpp"
#include "view/play_settings.hpp"

namespace backstep::client {

struct Options {
    runtime::ClientOptions session{.address = "127.0.0.1", .adjustable_link = true};
    bool autoplay = false;
    bool validate = false;
    std::string replay_path;  ///< Empty: join a server.
    std::string screenshot_path;
    int window_width = 1280;
    int window_height = 720;
    const Quality* quality = nullptr;  ///< Null: what suits the device.
    PlaySettings play;
};

/// Empty if it printed the help or the version. Throws UsageError.
std::optional<Options> parse_options(std::span<char*> arguments);

}  // namespace backstep::client
