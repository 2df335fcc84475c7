// A scene as text: finding it, and refusing what a TOML parser should not be given.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace backstep::arena {

inline constexpr std::size_t kMaxSceneBytes = std::size_t{16} << 20;
inline constexpr std::size_t kMaxSceneValues = 2'000'000;
inline constexpr std::size_t kMaxSceneNesting = 8;
/// Of dots in keys, and of differently named tables. The parser's time grows with the square of either.
inline constexpr std::size_t kMaxSceneSubtables = 1000;

struct BuiltInScene {
    std::string_view name;
    std::string_view text;
};

/// The files of scenes/, which the build embeds.
std::span<const BuiltInScene> built_in_scenes();

/// The text of the built-in scene of that name, or else of the file at that path. Throws UsageError.
std::string read_scene_text(const std::string& name_or_path);
/// It stops reading just past kMaxSceneBytes. `what` names the kind of file in a UsageError.
std::string read_text_file(const std::string& path, const std::string& what);

/// Throws UsageError for text past a limit above, or in UTF-16. One pass, in constant memory.
void screen_scene_text(std::string_view text, const std::string& file);

/// Throws the UsageError "file:line: key: cause".
[[noreturn]] void refuse_line(const std::string& file, std::size_t line, std::string_view key,
                              const std::string& cause);
/// Throws for a parser's complaint about a line, in plainer words where the mistake is a common one.
[[noreturn]] void refuse_syntax(std::string_view text, const std::string& file, std::size_t line,
                                std::string_view complaint);

}  // namespace backstep::arena
