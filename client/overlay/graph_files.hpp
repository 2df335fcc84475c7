// The graphs' data, for other tools.
#pragma once

#include "overlay/sample_log.hpp"

namespace backstep::client {

/// A row for each tick. One that the client passed over has only its verdict.
std::string graphs_csv(const SampleLog& log);
/// The phases of each pass, in the JSON of Chrome's trace events, which Perfetto opens.
std::string phase_trace(const SampleLog& log);

/// Writes both to new files in `folder`, and says where. Throws.
std::string save_graphs(const SampleLog& log, const std::string& folder);

}  // namespace backstep::client
