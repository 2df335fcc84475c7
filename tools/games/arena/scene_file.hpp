// What Arena adds to a scene file: balls, spawn points, goals and the length of a round.
#pragma once

#include "arena/scene.hpp"

namespace backstep::arena {

/// The files of scenes/, which the build embeds.
std::span<const BuiltInScene> built_in_scenes();
/// These load by name too, but no menu offers them.
std::span<const BuiltInScene> benchmark_scenes();
std::span<const BuiltInScene> built_in_files();

/// As backstep::parse_scene and backstep::load_scene.
std::shared_ptr<const Scene> parse_scene(std::string_view text, const std::string& file, int tick_rate);
std::shared_ptr<const Scene> load_scene(const std::string& name_or_path, int tick_rate,
                                        const std::function<void(const std::string&)>& warn = {});

}  // namespace backstep::arena
