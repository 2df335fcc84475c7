#pragma once

#include <backstep/client.hpp>

namespace backstep::runtime {

class CommandLine;

/// Declares the options that every client has, but for the address.
void add_client_options(CommandLine& command_line, ClientOptions& options);

}  // namespace backstep::runtime
