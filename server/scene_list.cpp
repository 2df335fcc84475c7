#include "scene_list.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <filesystem>
#include <mutex>
#include <set>

#include "netcode/protocol/text.hpp"
#include "runtime/program/log.hpp"
#include "toml/wording.hpp"

namespace backstep::server {
namespace {

namespace fs = std::filesystem;

std::string name_of(const std::string& scene) {
    return netcode::clean_name(fs::path(scene).stem().string());
}

}  // namespace

SceneList::SceneList(const GameDefinition& game, const Options& options)
    : game_(game), options_(options), scenes_(options.matches.scenes) {
    if (scenes_.empty()) scenes_.emplace_back();
    std::ranges::transform(scenes_, std::back_inserter(names_), name_of);
}

LoadedScene SceneList::check_all() const {
    LoadedScene first = load(scenes_.front(), 0, 1);
    std::set<std::string> checked{scenes_.front()};
    for (const std::string& scene : scenes_) {
        if (checked.insert(scene).second) static_cast<void>(load(scene, std::nullopt, 1));
    }
    return first;
}

LoadedScene SceneList::load_next(std::size_t place, std::uint32_t match) const {
    for (std::size_t skipped = 0; skipped < scenes_.size(); ++skipped) {
        const std::size_t next = (place + skipped) % scenes_.size();
        try {
            return load(scenes_[next], next, match);
        } catch (const std::exception& error) {
            runtime::log_warning(fmt::format("the scene '{}' no longer loads, and is skipped: {}",
                                             names_[next], error.what()));
        }
    }
    return {};
}

LoadedScene SceneList::load_chosen(const std::string& scene, std::uint32_t match) const {
    if (game_.scenes.empty()) throw UsageError("this game has no scenes");
    if (scene.empty()) throw UsageError("the scene's name is empty");
    const std::optional<std::size_t> place = place_of(scene);
    return load(place ? scenes_[*place] : scene, place, match);
}

bool SceneList::is_built_in(const std::string& scene) const {
    return std::ranges::count(game_.scenes, lower_case(scene), lower_case) > 0;
}

std::optional<std::size_t> SceneList::place_of(const std::string& scene) const {
    for (std::size_t place = 0; place < scenes_.size(); ++place) {
        std::error_code absent;
        if (lower_case(names_[place]) == lower_case(scene) || scenes_[place] == scene ||
            (!is_built_in(scenes_[place]) && fs::equivalent(scenes_[place], scene, absent)))
            return place;
    }
    return std::nullopt;
}

LoadedScene SceneList::load(const std::string& scene, std::optional<std::size_t> place,
                            std::uint32_t match) const {
    // Reading a pipe again would give nothing, or never end.
    if (std::error_code absent; match > 1 && !is_built_in(scene) && fs::is_other(scene, absent))
        throw UsageError(scene + " is a pipe or a device, which only the first match can use");
    const MatchOptions& matches = options_.matches;
    const MatchSetup setup{.scene = scene,
                           .tick_rate = options_.tick_rate,
                           .seed = match == 1 ? matches.seed : hash_chain(matches.seed, match),
                           .warn = [](const std::string& line) { runtime::log_warning(line); },
                           .settings = matches.settings,
                           .scenes = names_.size() > 1 ? names_ : std::vector<std::string>()};
    static std::mutex loading;  // An allocation has a list of its own.
    const std::scoped_lock lock(loading);
    return {name_of(scene), place, game_.load_match(setup)};
}

}  // namespace backstep::server
