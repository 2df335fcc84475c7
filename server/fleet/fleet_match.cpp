#include "fleet/fleet_match.hpp"

#include <backstep/error.hpp>

#include <fmt/format.h>

#include "base/text.hpp"
#include "core_config.hpp"
#include "runtime/program/log.hpp"

namespace backstep::server {
namespace {

constexpr std::string_view kPrefix = "backstep/";
constexpr std::string_view kSetting = "set.";
/// After three missed Healths, Agones removes the server anyway.
constexpr Micros kShutdownPatience = 20 * kSecond;

/// "backstep/scene: park" is --scene=park, and "backstep/set.goals: 3" is --set=goals=3.
std::vector<std::string> options_in(const Annotations& annotations) {
    std::vector<std::string> words;
    for (const auto& [key, value] : annotations) {
        if (!key.starts_with(kPrefix)) continue;
        std::string name = key.substr(kPrefix.size());
        if (name.starts_with(kSetting)) {
            name[kSetting.size() - 1] = '=';
        } else {
            std::ranges::replace(name, '_', '-');
        }
        words.push_back(fmt::format("--{}={}", name, trimmed(value)));
    }
    return words;
}

}  // namespace

FleetMatch::FleetMatch(const GameDefinition& game, const Options& options, const std::string& server_key,
                       netcode::ServerCore& core, MatchRotation& rotation)
    : game_(game),
      options_(options),
      core_(core),
      rotation_(rotation),
      link_(options.sidecar_port.value_or(0), server_key, options.max_players - options.bots) {}

FleetMatch::Allocated FleetMatch::load(const Annotations& annotations) const {
    const std::vector<std::string> words = options_in(annotations);
    runtime::log_info(fmt::format("allocated{}{}", words.empty() ? "" : ", with ", fmt::join(words, " ")));
    try {
        Options options = with_match_options(game_, options_, words);
        if (options.matches.scenes.size() > 1) options.matches.scenes.resize(1);
        const SceneList scenes(game_, options);
        Allocated allocated{config_of(game_, options, scenes),
                            static_cast<Micros>(options.matches.empty_s * kSecond), scenes.check_all()};
        allocated.terms.rules.vote = false;
        allocated.scene.place.reset();
        return allocated;
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("the allocation's {} annotations: {}", kPrefix, error.what()));
    }
}

bool FleetMatch::advance(const ServerMetrics& vitals) {
    const int players = vitals.totals.players - options_.bots;
    link_.note_tick(vitals.time, players);
    if (std::optional<Annotations> annotations = link_.take_allocation())
        loading_ =
            std::async(std::launch::async, [this, given = std::move(*annotations)] { return load(given); });
    if (loading_.valid() && loading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        Allocated allocated = loading_.get();
        core_.abandon_match(allocated.terms);
        rotation_.finish_with(std::move(allocated.scene));
        empty_time_ = allocated.empty_time;
    }
    if (players > 0 || !rotation_.is_finishing()) last_occupied_ = vitals.time;
    if (empty_time_ > 0 && vitals.time - last_occupied_ > empty_time_)
        core_.end_match({"Nobody was playing"});
    return !rotation_.is_finished();
}

void FleetMatch::shut_down(const std::string& failure) {
    Annotations last_words;
    if (!failure.empty()) last_words["error"] = failure;
    if (rotation_.is_finishing() && !core_.status().result.empty())
        last_words["result"] = core_.status().result;
    link_.shut_down(std::move(last_words), kShutdownPatience);
}

}  // namespace backstep::server
