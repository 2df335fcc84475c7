#pragma once

#include <backstep/archive.hpp>

#include "base/text.hpp"

namespace backstep::netcode {

inline constexpr std::size_t kMaxNameBytes = 48;
/// Of an object's or a field's name.
inline constexpr std::size_t kMaxFieldNameBytes = 200;
/// Of the line that says how a program was built.
inline constexpr std::size_t kMaxBuildBytes = 400;

inline std::string clean_name(std::string_view name) {
    return clean_text(name, kMaxNameBytes);
}

/// Reads a string, and cleans it. Throws DecodeError.
inline std::string read_text(Reader& reader, std::size_t max_bytes) {
    std::string text;
    reader(text);
    return clean_text(text, max_bytes);
}

inline FieldName clean_field_name(const FieldName& name) {
    return {clean_text(name.object, kMaxFieldNameBytes), clean_text(name.field, kMaxFieldNameBytes)};
}

}  // namespace backstep::netcode
