#pragma once

#include <future>

#include "match_recordings.hpp"
#include "netcode/server/server_core.hpp"
#include "scene_list.hpp"

namespace backstep::server {

/// Takes the server from one match to the next. It belongs to the simulation's thread, and has another load
/// the next scene while the result shows, and then make its recording.
class MatchRotation {
public:
    /// `first` is what the core began with. The rest must outlive this.
    MatchRotation(const Game& game, const SceneList& scenes, MatchRecordings& recordings,
                  netcode::ServerCore& core, LoadedScene first);

    /// Between two ticks. True if a new match has begun.
    bool advance();
    /// Ends the match, if it has not ended, and has this scene follow whatever the list or the votes say.
    void change_to(LoadedScene scene);
    /// The same for a match that has ended. From this scene on, matches are recorded, and only `change_to`
    /// starts another.
    void finish_with(LoadedScene scene);
    /// Whether that scene has begun, and whether the last result has been shown.
    [[nodiscard]] bool is_finishing() const { return last_number_ && core_.status().number >= *last_number_; }
    [[nodiscard]] bool is_finished() const;

private:
    struct NextMatch {
        LoadedScene scene;
        /// The place that the core asked for, whose scene may have been skipped. Empty after `change_to`.
        std::optional<std::size_t> asked_for{};
        bool recording_is_settled = false;
        MatchRecordings::File recording{};
    };

    /// False while the other thread works.
    bool take_news();
    void load(std::size_t place);
    void open_recording(NextMatch next);
    void repeat_present(NextMatch& next);
    bool start(NextMatch& next);
    [[nodiscard]] std::uint32_t next_number() const { return core_.status().number + 1; }

    const Game& game_;
    const SceneList& scenes_;
    MatchRecordings& recordings_;
    netcode::ServerCore& core_;

    LoadedScene present_;
    std::optional<LoadedScene> chosen_;
    std::optional<NextMatch> next_;
    std::future<NextMatch> job_;
    std::optional<std::uint32_t> last_number_;
};

}  // namespace backstep::server
