#pragma once

#include "netcode/server/config.hpp"
#include "scene_list.hpp"

namespace backstep::server {

/// The options as the core takes them. `server_key` is what a ticket must name.
netcode::ServerConfig config_of(const GameDefinition& game, const Options& options, const SceneList& scenes,
                                const std::string& server_key = {});

}  // namespace backstep::server
