#include "toml/text.hpp"

#include <backstep/error.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>
#include <system_error>
#include <vector>

#include "toml/wording.hpp"

namespace backstep {
namespace {

constexpr std::size_t kMaxPathBytes = 4096;

std::string_view line_of(std::string_view text, std::size_t line) {
    if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
    for (; line > 1 && text.find('\n') != std::string_view::npos; --line)
        text.remove_prefix(text.find('\n') + 1);
    return text.substr(0, text.find('\n'));
}

/// The key or table that a line starts with, as far as one can tell without parsing it.
std::string_view key_of(std::string_view line) {
    line = trimmed(line.substr(0, line.find('#')), " \t\r");
    if (line.starts_with("password:")) return "password";  // and not the part of it before an equals sign
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos && !line.starts_with("[[")) return "syntax";
    const std::string_view key = trimmed(line.substr(0, equals), " \t[]{");
    return key.empty() ? "syntax" : key;
}

bool has_decimal_comma(std::string_view line) {
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) return false;
    const std::string_view value = trimmed(line.substr(equals + 1), " \t+-");
    const std::size_t comma = value.find_first_not_of("0123456789");
    return comma > 0 && comma < value.size() - 1 && value[comma] == ',' && value[comma + 1] >= '0' &&
           value[comma + 1] <= '9';
}

/// The index of the last character of the string that opens at `start`.
std::size_t string_end(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const std::string triple(3, quote);
    const bool multiline = text.substr(start).starts_with(triple);
    for (std::size_t at = start + (multiline ? 3 : 1); at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"') {
            ++at;
        } else if (!multiline && (text[at] == quote || text[at] == '\n')) {
            return at;
        } else if (multiline && text.substr(at).starts_with(triple)) {
            return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
        }
    }
    return text.size() - 1;
}

/// Follows just enough of TOML to count its brackets, values and keys.
class LimitScanner {
public:
    LimitScanner(std::string_view text, const std::string& file) : text_(text), file_(file) {}

    void run() {
        if (text_.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
        for (; at_ < text_.size(); ++at_) {
            switch (text_[at_]) {
                case '#': at_ = std::min(text_.find('\n', at_), text_.size()) - 1; break;
                case '"':
                case '\'': skip_string(); break;
                case '\n': in_key_ = in_key_ || open_.empty(); break;
                case '[':
                case '{': open(); break;
                case ']':
                case '}': close(); break;
                case '=':
                case ',': next_value(); break;
                case '.': limit(dots_ += in_key_ ? 1U : 0U, kMaxTomlSubtables, "dots in keys"); break;
                default: require_ascii(at_, "only plain ASCII may stand outside quotes and comments"); break;
            }
        }
    }

private:
    /// Asked whether a letter such as é is a space, toml++ 3.3 runs into undefined behaviour. It asks outside
    /// strings, and after a backslash that ends a line.
    void require_ascii(std::size_t at, const char* otherwise) const {
        if (at < text_.size() && static_cast<unsigned char>(text_[at]) > 0x7F) refuse_at(at, otherwise);
    }
    void skip_string() {
        const std::size_t end = string_end(text_, at_);
        for (std::size_t at = at_; text_[at_] == '"' && at < end; ++at) {
            if (text_[at] != '\\') continue;
            require_ascii(text_.find_first_not_of(" \t\r\n\v\f", ++at),
                          "a backslash may be followed only by plain ASCII");
        }
        at_ = end;
    }
    void open() {
        if (open_.empty() && in_key_) header_start_ = at_;
        open_ += text_[at_];
        in_key_ = in_key_ || text_[at_] == '{';
        limit(open_.size(), kMaxTomlNesting, "levels of nesting");
        limit(++values_, kMaxTomlValues, "values");
    }
    void close() {
        if (open_.empty()) return;
        open_.pop_back();
        if (open_.empty() && in_key_ && text_[at_] == ']') {
            headers_.insert(text_.substr(header_start_, at_ - header_start_));
            limit(headers_.size(), kMaxTomlSubtables, "kinds of table");
        }
        in_key_ = in_key_ && text_[at_] == ']';
    }
    void next_value() {
        in_key_ = text_[at_] == ',' && open_.ends_with('{');
        limit(++values_, kMaxTomlValues, "values");
    }
    void limit(std::size_t count, std::size_t most, const char* what) const {
        if (count > most) refuse_at(at_, "a file may have at most " + std::to_string(most) + ' ' + what);
    }
    [[noreturn]] void refuse_at(std::size_t at, const std::string& cause) const {
        const auto line = static_cast<std::size_t>(std::ranges::count(text_.substr(0, at), '\n')) + 1;
        refuse_line(file_, line, key_of(line_of(text_, line)), cause);
    }

    std::string_view text_;
    const std::string& file_;
    std::size_t at_ = 0;
    bool in_key_ = true;
    std::string open_;  ///< The brackets that are not yet closed.
    std::size_t header_start_ = 0;
    std::set<std::string_view> headers_;
    std::size_t values_ = 0;
    std::size_t dots_ = 0;
};

}  // namespace

std::string read_text_file(const std::string& path, const std::string& what, std::size_t max_bytes) {
    std::ifstream file(std::filesystem::path(path), std::ios::binary);
    std::string text;
    std::array<char, 1 << 14> block{};
    while (file && text.size() <= max_bytes)
        text.append(block.data(),
                    static_cast<std::size_t>(file.read(block.data(), std::ssize(block)).gcount()));
    if (!file.is_open() || file.bad()) {
        const int cause = errno;
        refuse_file(path, "cannot read the " + what + ": " + std::generic_category().message(cause));
    }
    return text;
}

void check_toml_limits(std::string_view text, const std::string& file) {
    if (text.size() > kMaxTomlBytes) {
        refuse_file(file, "a file may have at most " + std::to_string(kMaxTomlBytes >> 20) + " MiB");
    }
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
        text.substr(0, 4).find('\0') != std::string_view::npos) {
        refuse_line(file, 1, "encoding", "this is UTF-16, or not text; save the file as UTF-8");
    }
    LimitScanner(text, file).run();
}

void refuse_file(const std::string& file, const std::string& cause) {
    throw UsageError(printable(file, kMaxPathBytes) + ": " + cause);
}

void refuse_line(const std::string& file, std::size_t line, std::string_view key, const std::string& cause) {
    throw UsageError(printable(file, kMaxPathBytes) + ':' + std::to_string(line) + ": " + printable(key) +
                     ": " + cause);
}

void refuse_syntax(std::string_view text, const std::string& file, std::size_t line,
                   std::string_view complaint) {
    const std::string_view typed = line_of(text, line);
    if (complaint.find("utf-8") != std::string_view::npos) {
        refuse_line(file, line, "encoding", "this is not UTF-8; save the file as UTF-8");
    }
    // The parser's complaint may quote the value, and ours ends up in a log.
    if (lower_case(key_of(typed)).ends_with("password")) {
        refuse_line(file, line, "password", R"(write it once, as password = "..." or password = '...')");
    }
    if (has_decimal_comma(typed))
        refuse_line(file, line, key_of(typed), "write decimals with a point, not a comma");
    // The parser starts with "Error while parsing ...: ", which says nothing that the key does not.
    if (const std::size_t colon = complaint.find(": "); colon != std::string_view::npos) {
        complaint.remove_prefix(colon + 2);
    }
    refuse_line(file, line, key_of(typed), printable(complaint, 200));
}

}  // namespace backstep
