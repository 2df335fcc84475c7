#pragma once

#include <cstddef>

namespace backstep::testing {

/// How often operator new has been called, on any thread. Linking this replaces that operator.
std::size_t allocation_count();

}  // namespace backstep::testing
