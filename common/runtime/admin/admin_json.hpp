#pragma once

#include "runtime/admin/admin.hpp"

namespace backstep::runtime {

/// What `admin --json` prints. Scripts rely on its keys; docs/server.md lists them.
std::string to_json(const AdminReply& reply);

}  // namespace backstep::runtime
