#pragma once

#include "options.hpp"

namespace backstep::server {

struct LoadedScene {
    std::string name;
    std::optional<std::size_t> place;  ///< In the list, if it has one.
    std::unique_ptr<GameState> state;  ///< Of tick 0.
};

/// The scenes that a server plays in turn, and their loading. Any thread may use it, and the game loads one
/// scene at a time. `match` counts from 1, and decides the seed.
class SceneList {
public:
    /// Both must outlive it.
    SceneList(const GameDefinition& game, const Options& options);

    /// As players see them. A game without scenes has one, which is empty.
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    /// Loads every scene once, and gives the first. Throws what the game does.
    [[nodiscard]] LoadedScene check_all() const;
    /// The first that loads from `place` on, with a warning for each that does not. Without a state if none
    /// does.
    [[nodiscard]] LoadedScene load_next(std::size_t place, std::uint32_t match) const;
    /// One of the list, a built-in one or a file. Throws with the reason.
    [[nodiscard]] LoadedScene load_chosen(const std::string& scene, std::uint32_t match) const;

private:
    [[nodiscard]] bool is_built_in(const std::string& scene) const;
    [[nodiscard]] std::optional<std::size_t> place_of(const std::string& scene) const;
    [[nodiscard]] LoadedScene load(const std::string& scene, std::optional<std::size_t> place,
                                   std::uint32_t match) const;

    const GameDefinition& game_;
    const Options& options_;
    std::vector<std::string> scenes_;
    std::vector<std::string> names_;
};

}  // namespace backstep::server
