#include "config_file.hpp"

#include <algorithm>

#include "toml/text.hpp"
#include "toml/wording.hpp"

namespace backstep::server {

ConfigFile::ConfigFile(const std::string& path, std::vector<std::string> scenes)
    : scenes_(std::move(scenes)),
      folder_(std::filesystem::path(path).parent_path()),
      table_(TomlTable::parse(read_text_file(path, "config"), path)) {}

std::string ConfigFile::key_of(const std::string& option) {
    const std::string with_dashes = option.substr(2);
    std::string key = with_dashes;
    std::ranges::replace(key, '-', '_');
    if (key != with_dashes && table_.has(with_dashes)) {
        if (table_.has(key)) table_.fail(with_dashes, "is also given as " + key);
        key = with_dashes;
    }
    return known_keys_.emplace_back(key);
}

void ConfigFile::flag(const std::string& name, bool& value, const std::string& /*help*/) {
    value = table_.flag(key_of(name), value);
}

void ConfigFile::text(const std::string& name, const std::string& value_name, std::string& value,
                      const std::string& /*help*/) {
    const std::string key = key_of(name);
    if (!table_.has(key)) return;
    value = resolved(key, value_name, table_.text(key));
    if (value.empty() && name == "--password-file")
        table_.fail(key, "is empty; for an open server, leave it out");
}

void ConfigFile::texts(const std::string& name, const std::string& value_name,
                       std::vector<std::string>& values, const std::string& /*help*/) {
    const std::string key = key_of(name);
    if (!table_.has(key)) return;
    values = table_.texts(key);
    for (std::string& value : values) value = resolved(key, value_name, value);
}

std::string ConfigFile::resolved(const std::string& key, const std::string& value_name,
                                 std::string value) const {
    if (value.find('\0') != std::string::npos) table_.fail(key, "must not hold a zero byte");
    const auto names_it = [&](const std::string& scene) { return lower_case(scene) == lower_case(value); };
    const bool is_path = value_name.starts_with("FILE") || value_name == "DIR" ||
                         (value_name == "NAME|FILE" && std::ranges::none_of(scenes_, names_it));
    if (is_path && !value.empty()) value = (folder_ / value).string();
    return value;
}

void ConfigFile::refuse_unknown_keys() const {
    const std::vector<std::string_view> keys(known_keys_.begin(), known_keys_.end());
    table_.allow_only({keys});
}

}  // namespace backstep::server
