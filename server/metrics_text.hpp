// A server's figures, for a person and for Prometheus.
#pragma once

#include <string>

#include "server_metrics.hpp"

namespace backstep::server {

/// About the time between two readings.
std::string status_line(const ServerMetrics& before, const ServerMetrics& now);
/// Version 0.0.4 of the text format. It holds no name, so players cannot add to it.
std::string metrics_text(const ServerMetrics& vitals);

}  // namespace backstep::server
