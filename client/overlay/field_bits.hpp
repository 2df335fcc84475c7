// The bits of a field's value, for comparing two that print almost alike.
#pragma once

#include <backstep/fields.hpp>

namespace backstep::client {

/// 32 or 64 for floats. For integers 8, 16, 32 or 64, whichever holds both.
int bit_count(const FieldDifference& difference);
/// Padded with zeros to `bit_count` bits.
std::string hex_text(const FieldValue& value, int bit_count);
/// A float's sign, exponent and fraction have spaces between them, as have an integer's bytes.
std::string binary_text(const FieldValue& value, int bit_count);

}  // namespace backstep::client
