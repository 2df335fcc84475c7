#include "settings/preferences.hpp"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>

#include "base/text.hpp"
#include "render/quality.hpp"
#include "runtime/output/output_file.hpp"
#include "runtime/platform/state_folder.hpp"
#include "runtime/program/log.hpp"

namespace backstep::client {
namespace {

using Json = nlohmann::json;

/// A longer file counts as damaged.
constexpr std::size_t kMaxFileBytes = 16 * 1024;
constexpr std::size_t kMaxTextBytes = 320;

/// Each key of the file, with the range of a number. Keys may be added, but none renamed or given a new
/// meaning.
void fields(auto& all, const auto& visit) {
    visit("name", all.name);
    visit("address", all.address);
    visit("scene", all.scene);
    visit("bots", all.bots, 0, Preferences::kMaxBots);
    visit("match_minutes", all.match_minutes, 0, Preferences::kMaxMatchMinutes);
    visit("players", all.players, 1, int{kMaxLocalPlayers});
    visit("choices", all.choices);
    visit("fullscreen", all.fullscreen);
    visit("look_percent", all.look_percent, Preferences::kMinLookPercent, Preferences::kMaxLookPercent);
    visit("invert_y", all.invert_y);
    visit("keys", all.controls.keys);
    visit("buttons", all.controls.buttons);
    visit("record", all.record);
    visit("quality", all.graphics.quality);
    visit("gpu", all.graphics.gpu);
    visit("ui_percent", all.graphics.ui_percent, Preferences::kMinUiPercent, Preferences::kMaxUiPercent);
    visit("view", all.play.mode);
    visit("smoothing", all.play.smoothing);
    visit("vsync", all.play.vsync);
    visit("max_fps", all.play.max_fps, 0, PlaySettings::kHighestFpsCap);
    visit("volume", all.play.volume, 0, 1);
    visit("servers", all.servers);
}

void take(const Json& json, std::string& value) {
    if (json.is_string()) value = clean_text(json.get_ref<const std::string&>(), kMaxTextBytes);
}

void take(const Json& json, bool& value) {
    if (json.is_boolean()) value = json.get<bool>();
}

void take(const Json& json, ViewMode& value) {
    if (json.is_string()) value = find_view_mode(json.get_ref<const std::string&>()).value_or(value);
}

void take(const Json& json, std::vector<SavedServer>& servers) {
    if (!json.is_array()) return;
    for (Json entry : json) {
        if (!entry.is_object() || servers.size() == Preferences::kMaxSavedServers) continue;
        SavedServer server;
        take(entry["name"], server.name);
        take(entry["invite"], server.invite);
        if (!server.invite.empty()) servers.push_back(std::move(server));
    }
}

void take(const Json& json, std::map<std::string, std::string>& choices) {
    if (!json.is_object()) return;
    for (const auto& [name, option] : json.items()) {
        if (option.is_string()) take(option, choices[name]);
    }
}

template <class Number>
void take(const Json& json, Number& value, double lowest, double highest) {
    if (json.is_number() && json >= lowest && json <= highest) value = json.get<Number>();
}

Json to_object(const Preferences& preferences) {
    Json object;
    fields(preferences, [&]<class T>(const char* key, const T& value, auto... /*range*/) {
        if constexpr (std::is_same_v<T, ViewMode>) {
            object[key] = words_for(value).key;
        } else if constexpr (std::is_same_v<T, std::vector<SavedServer>>) {
            object[key] = Json::array();
            for (const SavedServer& server : value)
                object[key].push_back({{"name", server.name}, {"invite", server.invite}});
        } else {
            object[key] = value;
        }
    });
    return object;
}

/// Empty if the file is missing or damaged. `cause` then gets why.
std::optional<Json> read_object(const std::string& path, std::string& cause) {
    std::string text(kMaxFileBytes, ' ');
    std::ifstream(path).read(text.data(), kMaxFileBytes);
    try {
        Json json = Json::parse(text);
        if (json.is_object()) return std::make_optional(std::move(json));
        cause = "it is no JSON object";
    } catch (const Json::exception& error) {
        cause = clean_text(error.what());
    }
    return std::nullopt;
}

}  // namespace

void Preferences::save_server(const std::string& server_name, const std::string& typed,
                              const std::string& key) {
    const SavedServer server{server_name, typed.substr(0, typed.find('/')) + '/' + key};
    std::erase_if(servers, [&](const SavedServer& other) { return other.invite == server.invite; });
    servers.insert(servers.begin(), server);
    if (servers.size() > kMaxSavedServers) servers.pop_back();
}

Picks Preferences::picks(std::span<const JoinChoice> offered) const {
    Picks picks;
    for (const JoinChoice& choice : offered) {
        const auto saved = choices.find(choice.name);
        const auto option =
            saved != choices.end() ? std::ranges::find(choice.options, saved->second) : choice.options.end();
        picks.options.push_back(
            static_cast<std::uint8_t>(option != choice.options.end() ? option - choice.options.begin() : 0));
    }
    return picks;
}

void Preferences::remember(const Picks& picks, std::span<const JoinChoice> offered) {
    const Picks before = this->picks(offered);
    for (std::size_t i = 0; i < offered.size(); ++i) {
        if (picks.options.at(i) != before.options[i])
            choices[offered[i].name] = offered[i].options.at(picks.options[i]);
    }
}

std::string preferences_path(const std::string& folder) {
    const std::filesystem::path base = runtime::user_folder(runtime::UserFolder::config);
    return base.empty() ? "" : (base / folder / "settings.json").string();
}

Preferences load_preferences(const std::string& path) {
    std::string cause;
    Json object = read_object(path, cause).value_or(Json::object());
    if (std::error_code error; !cause.empty() && std::filesystem::exists(path, error))
        runtime::log_warning("the settings in " + path + " cannot be read, so the defaults hold: " + cause);
    Preferences preferences;
    fields(preferences,
           [&](const char* key, auto& value, auto... range) { take(object[key], value, range...); });
    if (find_quality(preferences.graphics.quality) == nullptr) preferences.graphics.quality = "auto";
    return preferences;
}

void save_preferences(const std::string& path, const Preferences& before, const Preferences& after) {
    if (path.empty()) return;
    std::string cause;
    const std::optional<Json> found = read_object(path, cause);
    if (!found && std::filesystem::is_regular_file(path)) {
        std::filesystem::copy_file(path, runtime::create_unused(path + ".damaged", "").path,
                                   std::filesystem::copy_options::overwrite_existing);
    }

    Json object = found.value_or(Json::object());
    const Json old_values = to_object(before);
    const Json new_values = to_object(after);
    for (const auto& [key, value] : new_values.items()) {
        if (value.is_object() && object.contains(key) && object[key].is_object()) {
            for (const auto& entry : value.items()) {
                if (entry.value() != old_values[key].value(entry.key(), Json()))
                    object[key][entry.key()] = entry.value();
            }
            for (const auto& entry : old_values[key].items()) {
                if (!value.contains(entry.key())) object[key].erase(entry.key());
            }
        } else if (value != old_values[key]) {
            object[key] = value;
        }
    }
    runtime::make_private_folders(runtime::final_target(path).parent_path());
    runtime::OutputFile file({"the settings in", path, runtime::OutputFile::Mode::settings});
    file.write(object.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
    file.close();
}

}  // namespace backstep::client
