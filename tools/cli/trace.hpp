// The trace: CSV with a row for each dynamic body on each traced tick. Floats read back as the same bits.
#pragma once

#include "arena/state.hpp"
#include "runtime/output_file.hpp"

namespace backstep::cli {

void write_trace_header(runtime::OutputFile& file);
void write_trace_rows(runtime::OutputFile& file, const arena::ArenaState& state);

}  // namespace backstep::cli
