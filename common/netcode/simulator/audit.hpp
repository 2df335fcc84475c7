#pragma once

#include "netcode/desync/desync_report.hpp"

namespace backstep::netcode {

/// A promise of the netcode was broken.
class AuditFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A client left the server's states by itself.
class DesyncFailure : public AuditFailure {
public:
    DesyncFailure(const std::string& what, DesyncReport its_report)
        : AuditFailure(what), report(std::move(its_report)) {}
    DesyncReport report;
};

inline void audit(bool holds, Tick tick, const std::string& otherwise) {
    if (!holds) throw AuditFailure("tick " + std::to_string(tick) + ": " + otherwise);
}

}  // namespace backstep::netcode
