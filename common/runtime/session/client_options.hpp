#pragma once

#include <backstep/client.hpp>

namespace backstep::runtime {

class CommandLine;

/// Declares the options that every client has, but for the address.
void add_client_options(CommandLine& command_line, const GameDefinition& game, ClientOptions& options);

/// The ticket's, so that no other server gets to see it; or else `server_key`. Throws UsageError.
std::string trusted_server_key(const ClientOptions& options);

/// For options that no command line has checked. Throws UsageError.
void require_in_range(const ClientOptions& options);

}  // namespace backstep::runtime
