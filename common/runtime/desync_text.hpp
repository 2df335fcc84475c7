#pragma once

#include <backstep/fields.hpp>

namespace backstep::runtime {

/// The shortest text that reads back as the same value.
std::string value_text(const FieldValue& value);
/// For example "ball velocity.x is 1.5000001 on the client and 1.5 on the server".
std::string difference_text(const FieldDifference& difference);

}  // namespace backstep::runtime
