#pragma once

#include <backstep/scene_file.hpp>

namespace backstep::scene {

/// For a model, the text is empty and the file is the level.
enum class Origin : std::uint8_t { text, built_in, model };

SceneFile read_scene(std::string_view text, const std::string& file, int tick_rate, const SceneFormat& format,
                     Origin origin);

}  // namespace backstep::scene
