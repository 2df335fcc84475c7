// A file as text: reading it, and refusing what a TOML parser should not be given.
#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace backstep {

inline constexpr std::size_t kMaxTomlBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxTomlValues = 2'000'000;
inline constexpr std::size_t kMaxTomlNesting = 8;
/// Of dots in keys, and of differently named tables. The parser's time grows with the square of either.
inline constexpr std::size_t kMaxTomlSubtables = 1000;

/// It stops reading just past `max_bytes`. `what` names the kind of file in a UsageError.
std::string read_text_file(const std::string& path, const std::string& what,
                           std::size_t max_bytes = kMaxTomlBytes);

/// Throws UsageError for text past a limit above, or in UTF-16. One pass, in constant memory.
void check_toml_limits(std::string_view text, const std::string& file);

/// Throws the UsageError "file: cause".
[[noreturn]] void refuse_file(const std::string& file, const std::string& cause);
/// Throws the UsageError "file:line: key: cause".
[[noreturn]] void refuse_line(const std::string& file, std::size_t line, std::string_view key,
                              const std::string& cause);
/// Throws for a parser's complaint about a line, in plainer words where the mistake is a common one.
[[noreturn]] void refuse_syntax(std::string_view text, const std::string& file, std::size_t line,
                                std::string_view complaint);

}  // namespace backstep
