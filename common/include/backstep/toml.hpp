// Strict reading of TOML that people type. Every fault is a UsageError of one line, "file:line: key: cause".
#pragma once

#include <backstep/math.hpp>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace backstep {

/// The numbers that a key may hold, both ends included.
struct Range {
    double low = 0;
    double high = 0;
};

template <class... Text>
constexpr auto words(Text... text) {
    return std::array{std::string_view(text)...};
}

/// One table of a document. A getter gives `fallback` for an absent key, and refuses a wrong type or range.
class TomlTable {
public:
    using Words = std::span<const std::string_view>;

    /// The top table of `text`. `file` is the name for messages.
    static TomlTable parse(std::string_view text, std::string file);

    TomlTable(TomlTable&& other) noexcept;
    TomlTable& operator=(TomlTable&& other) noexcept;
    ~TomlTable();

    /// Refuses any key that is in none of the lists, and suggests the nearest that is.
    void allow_only(std::initializer_list<Words> lists) const;
    /// Refuses any key that no getter has asked for, as having no meaning for `subject`, such as "a sphere".
    void refuse_unread(std::string_view subject) const;
    void require(std::string_view key) const;
    /// Blames the line of `key`, or the table's own if there is no such key.
    [[noreturn]] void fail(std::string_view key, const std::string& cause) const;

    [[nodiscard]] bool has(std::string_view key) const;
    /// Rises in the order of the file.
    [[nodiscard]] std::uint64_t place() const;

    bool flag(std::string_view key, bool fallback);
    float number(std::string_view key, float fallback, Range range);
    int integer(std::string_view key, int fallback, Range range);
    double precise_number(std::string_view key, double fallback, Range range);
    /// Exact over all of TOML's integers.
    std::int64_t large_integer(std::string_view key, std::int64_t fallback, Range range);
    Vec3 vector(std::string_view key, Vec3 fallback, Range range);
    /// As `vector`, but one number does for all three.
    Vec3 vector_or_number(std::string_view key, Vec3 fallback, Range range);
    std::string text(std::string_view key);
    /// The index of the key's value among `choices`, whatever its letter case; 0 if the key is absent.
    std::size_t choice(std::string_view key, Words choices);

    // Lists, which are empty for an absent key.

    /// `count`, if given, is the length that the list must have.
    std::vector<float> numbers(std::string_view key, std::optional<std::size_t> count, Range range);
    std::vector<int> integers(std::string_view key, std::optional<std::size_t> count, Range range);
    std::vector<Vec3> vectors(std::string_view key, Range range);
    /// Lists of numbers, all of one length. Here `nan` is allowed.
    std::vector<std::vector<float>> rows(std::string_view key, Range range);
    /// A lone string counts as a list of one.
    std::vector<std::string> texts(std::string_view key);
    std::vector<TomlTable> tables(std::string_view key);

private:
    struct Source;
    explicit TomlTable(std::unique_ptr<Source> source);

    std::unique_ptr<Source> source_;
};

}  // namespace backstep
