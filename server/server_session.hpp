#pragma once

#include <functional>

#include "scene_list.hpp"
#include "server_metrics.hpp"

namespace backstep::server {

/// Serves match after match, beginning with `first`, until the duration is over, a stop signal comes, or a
/// fleet's match has ended. The calling thread writes the log, and gives `watch` fresh figures many times a
/// second.
void run_server(const GameDefinition& game, const Options& options, const SceneList& scenes,
                LoadedScene first, const std::function<void(const ServerMetrics&)>& watch);

}  // namespace backstep::server
