#include "runtime/admin/ban_list.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <iomanip>
#include <sstream>

#include "netcode/protocol/text.hpp"
#include "netcode/secure/keys.hpp"
#include "runtime/platform/address.hpp"

namespace backstep::runtime {
namespace {

constexpr std::size_t kMaxQuotedBytes = 80;

/// Takes the first line off `text`, with its ending: LF, CR LF or CR.
std::string_view take_line(std::string_view& text) {
    std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
    if (text.substr(end).starts_with("\r\n")) ++end;
    const std::string_view line = text.substr(0, end + 1);
    text.remove_prefix(line.size());
    return line;
}

std::string_view take_byte_order_mark(std::string_view& text) {
    if (!text.starts_with(kByteOrderMark)) return {};
    text.remove_prefix(kByteOrderMark.size());
    return kByteOrderMark;
}

/// Reads `name="..."` or `reason="..."`. One word needs no quotes.
void read_field(std::istream& words, Ban& ban) {
    std::string field;
    std::getline(words, field, '=');
    const std::string_view key = trimmed(field);
    if (words.eof() || (key != "name" && key != "reason")) {
        throw UsageError(fmt::format(R"(expected name="...", reason="..." or a # comment, not '{}')",
                                     clean_text(key, kMaxQuotedBytes)));
    }
    std::string& value = key == "name" ? ban.name : ban.reason;
    if (!value.empty()) throw UsageError(fmt::format("{} is given twice", key));
    if (!(words >> std::quoted(value)))
        throw UsageError(fmt::format("{} needs a text between two quotes", key));
    value = clean_text(value, key == "name" ? netcode::kMaxNameBytes : kMaxBanReasonBytes);
}

/// Throws UsageError with the cause alone.
std::optional<Ban> parse_line(std::string_view line) {
    line = trimmed(line);
    if (line.empty() || line.starts_with('#')) return std::nullopt;
    const std::string_view typed = line.substr(0, line.find_first_of(" \t#"));
    const std::optional<std::string> target = ban_target(typed);
    if (!target) {
        throw UsageError(fmt::format(
            "'{}' is not a key of 64 hexadecimal digits, an address without a port, or an IPv6 /64",
            clean_text(typed, kMaxQuotedBytes)));
    }
    Ban ban{*target};
    std::istringstream words{std::string(line.substr(typed.size()))};
    while (!(words >> std::ws).eof() && words.peek() != '#') read_field(words, ban);
    return ban;
}

}  // namespace

std::string ban_target(const netcode::IpAddress& address) {
    if (address.is_v4() || address.is_link_local()) return address_text(address);
    netcode::IpAddress prefix;
    std::copy_n(address.bytes.begin(), 8, prefix.bytes.begin());
    return address_text(prefix) + "/64";
}

std::optional<std::string> ban_target(std::string_view typed) {
    if (typed.find('\0') != std::string_view::npos) return std::nullopt;
    if (const auto key = netcode::parse_key(typed)) return netcode::key_text(*key);
    const std::string host(typed.substr(0, typed.find('/')));
    const std::optional<netcode::IpAddress> address = parse_address(host);
    if (!address) return std::nullopt;
    // Any other range would silently ban fewer or more than was meant.
    const std::string_view range = typed.substr(host.size());
    const std::string_view ours = address->is_v4() ? "/32" : address->is_link_local() ? "/128" : "/64";
    if (!range.empty() && range != ours) return std::nullopt;
    return ban_target(*address);
}

std::vector<Ban> parse_bans(std::string_view text, const std::string& file) {
    if (text.size() > kMaxBanFileBytes)
        throw UsageError(fmt::format("{}: a ban file may have at most {} MiB", file, kMaxBanFileBytes >> 20));
    take_byte_order_mark(text);
    std::vector<Ban> bans;
    for (std::size_t number = 1; !text.empty(); ++number) {
        try {
            const std::string_view line = take_line(text);
            if (line.find('\0') != std::string_view::npos)
                throw UsageError("this is UTF-16, or not text; save the file as UTF-8");
            if (std::optional<Ban> ban = parse_line(line)) bans.push_back(std::move(*ban));
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("{}:{}: {}", file, number, error.what()));
        }
    }
    return bans;
}

std::string with_ban(std::string text, const Ban& ban) {
    const char* ending = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    std::ostringstream line;
    if (!text.empty() && !text.ends_with('\n')) line << ending;
    line << ban.target;
    if (!ban.name.empty()) line << " name=" << std::quoted(netcode::clean_name(ban.name));
    if (!ban.reason.empty()) line << " reason=" << std::quoted(clean_text(ban.reason, kMaxBanReasonBytes));
    return text.append(line.str()).append(ending);
}

std::string without_bans(std::string_view text, const std::function<bool(const Ban&)>& lifted) {
    std::string kept(take_byte_order_mark(text));
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        if (const std::optional<Ban> ban = parse_line(line); !ban || !lifted(*ban)) kept += line;
    }
    return kept;
}

}  // namespace backstep::runtime
