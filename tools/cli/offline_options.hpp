#pragma once

#include "arena/arena.hpp"
#include "runtime/command_line.hpp"

namespace backstep::cli {

/// The options of every command that plays a match between bots without a network.
struct OfflineOptions {
    arena::MatchSetup setup{.scene = ""};
    Tick ticks = 0;
    int bots = 0;
    int threads = 1;

    /// This object must outlive the parsing.
    void add_to(runtime::CommandLine& command_line);
};

}  // namespace backstep::cli
