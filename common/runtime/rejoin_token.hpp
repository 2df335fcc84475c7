#pragma once

#include <optional>

#include "netcode/secrets.hpp"
#include "runtime/address.hpp"
#include "runtime/descriptor.hpp"

namespace backstep::runtime {

/// A player's token for one server, kept in a file so that it survives a restart of the client. The file is
/// locked while in use, so that two clients of one name on one machine are two players.
class RejoinToken {
public:
    /// With an empty or unusable folder, the token lasts as long as this object.
    RejoinToken(const std::string& folder, Address server, const std::string& name);

    [[nodiscard]] const netcode::Token& value() const { return token_; }

private:
    bool claim(const std::string& path);

    netcode::Token token_{};
    std::optional<Descriptor> file_;
};

}  // namespace backstep::runtime
