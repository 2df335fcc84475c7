#pragma once

#include <backstep/fields.hpp>

namespace backstep {

/// 16 lower-case hex digits.
std::string hash_text(std::uint64_t hash);

}  // namespace backstep
