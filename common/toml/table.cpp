#include <backstep/toml.hpp>

#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
#define TOML_ENABLE_WINDOWS_COMPAT 0
// toml++ asserts, or in a release build assumes, things about its input that a malformed file can break.
// It reports those files properly once the assumptions are gone.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "toml/text.hpp"
#include "toml/wording.hpp"

namespace backstep {
namespace {

struct Document {
    std::string file;
    toml::table top;
};

std::string describe(const toml::node& node) {
    if (const auto* text = node.as_string()) return "the text " + in_quotes(text->get());
    if (node.is_number()) return "a number";
    if (node.is_boolean()) return "true or false";
    if (node.is_array()) return "a list";
    return node.is_table() ? "a table" : "a date or time";
}

}  // namespace

struct TomlTable::Source {
    std::shared_ptr<const Document> document;
    const toml::table* table = nullptr;
    std::vector<const toml::node*> read;

    const toml::node* take(std::string_view key) {
        const toml::node* node = table->get(key);
        if (node != nullptr) read.push_back(node);
        return node;
    }

    [[noreturn]] void fail(const toml::node& node, std::string_view key, const std::string& cause) const {
        refuse_line(document->file, std::max<std::size_t>(node.source().begin.line, 1), key, cause);
    }
    [[noreturn]] void wrong_type(const toml::node& node, std::string_view key, const char* wanted) const {
        fail(node, key, std::string("expected ") + wanted + ", found " + describe(node));
    }

    [[nodiscard]] double number(const toml::node& node, std::string_view key, Range range) const {
        double value = 0;
        if (const auto* whole = node.as_integer()) {
            value = static_cast<double>(whole->get());
        } else if (const auto* real = node.as_floating_point()) {
            value = real->get();
        } else {
            wrong_type(node, key, "a number");
        }
        if (!std::isfinite(value)) fail(node, key, "must be a finite number");
        // A limit that is held as a float must admit the decimal that it was written as.
        const double rounded = std::abs(value) < 1e30 ? static_cast<float>(value) : value;
        if (std::max(value, rounded) < range.low || std::min(value, rounded) > range.high) {
            fail(node, key,
                 "must be from " + number_text(range.low) + " to " + number_text(range.high) + ", not " +
                     number_text(value));
        }
        return value;
    }

    [[nodiscard]] int integer(const toml::node& node, std::string_view key, Range range) const {
        const double value = number(node, key, range);
        if (value != std::floor(value)) fail(node, key, "must be a whole number, not " + number_text(value));
        return static_cast<int>(value);
    }

    [[nodiscard]] const toml::array& number_list(const toml::node& node, std::string_view key,
                                                 std::optional<std::size_t> count) const {
        const toml::array* list = node.as_array();
        if (list == nullptr) wrong_type(node, key, "a list of numbers in [ ]");
        if (count && list->size() != *count) {
            fail(node, key,
                 "expected " + std::to_string(*count) + " numbers, found " + std::to_string(list->size()) +
                     (list->size() > *count ? " (write decimals with a point, not a comma)" : ""));
        }
        return *list;
    }

    [[nodiscard]] Vec3 vector(const toml::node& node, std::string_view key, Range range) const {
        const toml::array& list = number_list(node, key, 3);
        Vec3 vector{};
        for (int axis = 0; axis < 3; ++axis) {
            vector[axis] = static_cast<float>(number(list[static_cast<std::size_t>(axis)], key, range));
        }
        return vector;
    }

    [[nodiscard]] const std::string& text(const toml::node& node, std::string_view key) const {
        const auto* text = node.as_string();
        if (text == nullptr) wrong_type(node, key, "text in quotes");
        return text->get();
    }
};

TomlTable::TomlTable(std::unique_ptr<Source> source) : source_(std::move(source)) {}
TomlTable::TomlTable(TomlTable&& other) noexcept = default;
TomlTable& TomlTable::operator=(TomlTable&& other) noexcept = default;
TomlTable::~TomlTable() = default;

TomlTable TomlTable::parse(std::string_view text, std::string file) {
    check_toml_limits(text, file);
    auto document = std::make_shared<Document>();
    document->file = std::move(file);
    try {
        document->top = toml::parse(text);
    } catch (const toml::parse_error& error) {
        refuse_syntax(text, document->file, error.source().begin.line, error.description());
    }
    return TomlTable(std::make_unique<Source>(Source{document, &document->top}));
}

void TomlTable::allow_only(std::initializer_list<Words> lists) const {
    for (const auto& entry : *source_->table) {
        const std::string_view key = entry.first.str();
        const auto lists_it = [key](Words list) { return std::ranges::find(list, key) != list.end(); };
        if (std::ranges::any_of(lists, lists_it)) continue;
        std::vector<std::string_view> known;
        for (const Words list : lists) known.insert(known.end(), list.begin(), list.end());
        fail(key, "unknown key; the nearest known one is " + in_quotes(nearest_word(key, known)));
    }
}

void TomlTable::refuse_unread(std::string_view subject) const {
    for (const auto& entry : *source_->table) {
        if (std::ranges::find(source_->read, &entry.second) == source_->read.end()) {
            fail(entry.first.str(), "has no meaning for " + std::string(subject));
        }
    }
}

void TomlTable::require(std::string_view key) const {
    if (!has(key)) fail(key, "missing from this table");
}

void TomlTable::fail(std::string_view key, const std::string& cause) const {
    const toml::node* node = source_->table->get(key);
    source_->fail(node != nullptr ? *node : *source_->table, key, cause);
}

bool TomlTable::has(std::string_view key) const {
    return source_->table->contains(key);
}

std::uint64_t TomlTable::place() const {
    const toml::source_position start = source_->table->source().begin;
    return std::uint64_t{start.line} << 32 | start.column;
}

bool TomlTable::flag(std::string_view key, bool fallback) {
    const toml::node* node = source_->take(key);
    if (node == nullptr) return fallback;
    const auto* flag = node->as_boolean();
    if (flag == nullptr) source_->wrong_type(*node, key, "true or false");
    return flag->get();
}

float TomlTable::number(std::string_view key, float fallback, Range range) {
    const toml::node* node = source_->take(key);
    return node == nullptr ? fallback : static_cast<float>(source_->number(*node, key, range));
}

int TomlTable::integer(std::string_view key, int fallback, Range range) {
    const toml::node* node = source_->take(key);
    return node == nullptr ? fallback : source_->integer(*node, key, range);
}

double TomlTable::precise_number(std::string_view key, double fallback, Range range) {
    const toml::node* node = source_->take(key);
    return node == nullptr ? fallback : source_->number(*node, key, range);
}

std::int64_t TomlTable::large_integer(std::string_view key, std::int64_t fallback, Range range) {
    const toml::node* node = source_->take(key);
    if (node == nullptr) return fallback;
    const double value = source_->number(*node, key, range);
    if (const auto* whole = node->as_integer()) return whole->get();
    if (value != std::floor(value) || std::abs(value) > 0x1p53)
        fail(key, "must be a whole number, not " + number_text(value));
    return static_cast<std::int64_t>(value);
}

Vec3 TomlTable::vector(std::string_view key, Vec3 fallback, Range range) {
    const toml::node* node = source_->take(key);
    return node == nullptr ? fallback : source_->vector(*node, key, range);
}

Vec3 TomlTable::vector_or_number(std::string_view key, Vec3 fallback, Range range) {
    const toml::node* node = source_->table->get(key);
    return node != nullptr && node->is_number() ? Vec3(number(key, 0, range)) : vector(key, fallback, range);
}

std::string TomlTable::text(std::string_view key) {
    const toml::node* node = source_->take(key);
    return node == nullptr ? std::string() : source_->text(*node, key);
}

std::size_t TomlTable::choice(std::string_view key, Words choices) {
    if (!has(key)) return 0;
    const std::string given = text(key);
    const auto found = std::ranges::find(choices, lower_case(given));
    if (found == choices.end())
        fail(key, "expected " + alternatives(choices) + ", found " + in_quotes(given));
    return static_cast<std::size_t>(found - choices.begin());
}

std::vector<float> TomlTable::numbers(std::string_view key, std::optional<std::size_t> count, Range range) {
    std::vector<float> values;
    if (const toml::node* node = source_->take(key)) {
        for (const toml::node& item : source_->number_list(*node, key, count)) {
            values.push_back(static_cast<float>(source_->number(item, key, range)));
        }
    }
    return values;
}

std::vector<int> TomlTable::integers(std::string_view key, std::optional<std::size_t> count, Range range) {
    std::vector<int> values;
    if (const toml::node* node = source_->take(key)) {
        for (const toml::node& item : source_->number_list(*node, key, count)) {
            values.push_back(source_->integer(item, key, range));
        }
    }
    return values;
}

std::vector<Vec3> TomlTable::vectors(std::string_view key, Range range) {
    std::vector<Vec3> values;
    if (const toml::node* node = source_->take(key)) {
        for (const toml::node& item : source_->number_list(*node, key, std::nullopt)) {
            values.push_back(source_->vector(item, key, range));
        }
    }
    return values;
}

std::vector<std::vector<float>> TomlTable::rows(std::string_view key, Range range) {
    std::vector<std::vector<float>> rows;
    const toml::node* node = source_->take(key);
    if (node == nullptr) return rows;
    std::optional<std::size_t> length;
    for (const toml::node& row : source_->number_list(*node, key, std::nullopt)) {
        std::vector<float>& values = rows.emplace_back();
        for (const toml::node& item : source_->number_list(row, key, length)) {
            const bool is_nan = std::isnan(item.value_exact<double>().value_or(0));
            values.push_back(is_nan ? NAN : static_cast<float>(source_->number(item, key, range)));
        }
        length = values.size();
    }
    return rows;
}

std::vector<std::string> TomlTable::texts(std::string_view key) {
    const toml::node* node = source_->take(key);
    if (node == nullptr) return {};
    const toml::array* list = node->as_array();
    if (list == nullptr) return {source_->text(*node, key)};
    std::vector<std::string> values;
    for (const toml::node& item : *list) values.push_back(source_->text(item, key));
    return values;
}

std::vector<TomlTable> TomlTable::tables(std::string_view key) {
    const toml::node* node = source_->take(key);
    if (node == nullptr) return {};
    const toml::array* list = node->as_array();
    if (list == nullptr) {
        fail(key,
             "expected a list of tables, each under [[" + std::string(key) + "]], found " + describe(*node));
    }
    std::vector<TomlTable> tables;
    for (const toml::node& item : *list) {
        if (!item.is_table()) source_->wrong_type(item, key, "a table");
        tables.push_back(TomlTable(std::make_unique<Source>(Source{source_->document, item.as_table()})));
    }
    return tables;
}

}  // namespace backstep
