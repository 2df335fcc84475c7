#pragma once

#include <span>

namespace backstep::cli {

/// `backstep bench`: times the step, the save, the restore and the rollback of a scene.
int bench_command(std::span<char*> arguments);

}  // namespace backstep::cli
