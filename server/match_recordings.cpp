#include "match_recordings.hpp"

#include <fmt/core.h>

#include <ctime>

#include "runtime/program/build_identity.hpp"
#include "runtime/program/log.hpp"

namespace backstep::server {

namespace fs = std::filesystem;

MatchRecordings::MatchRecordings(const GameDefinition& game, const Options& options, const std::string& scene,
                                 const GameState& initial)
    : game_(game),
      options_(options),
      info_{game.make_game({})->identity(), options.tick_rate, options.name, "",
            runtime::build_identity(game)},
      begun_(!options.sidecar_port) {
    if (options.record_path.empty()) return;
    if (begun_) {
        current_ = create(1, scene, initial);
    } else if (!runtime::is_stream(options.record_path)) {
        // A bad path must show before the server takes a match.
        runtime::OutputFile({"--record", options.record_path, runtime::OutputFile::Mode::archive, ".replay"})
            .remove();
    }
    closer_.emplace([] {});
}

RecordingInfo MatchRecordings::info(const std::string& scene) const {
    RecordingInfo info = info_;
    info.scene = scene;
    info.start_time_s = std::time(nullptr);
    return info;
}

MatchRecordings::File MatchRecordings::create(std::uint32_t match, const std::string& scene,
                                              const GameState& initial) {
    File file = std::make_unique<runtime::RecordingFile>(
        path_for(match), info(scene), game_.make_viewer ? game_.make_viewer() : nullptr, initial);
    if (!std::exchange(has_first_, true)) in_folder_ = file->path() != options_.record_path;
    return file;
}

std::string MatchRecordings::path_for(std::uint32_t match) const {
    if (!has_first_) return options_.record_path;
    const fs::path first = options_.record_path;
    if (in_folder_) return (first / "").string();
    std::error_code absent;
    if (runtime::is_stream(first))
        throw std::runtime_error(options_.record_path + " takes only one recording; give --record a folder");
    for (std::uint64_t number = match;; ++number) {
        const fs::path path = first.parent_path() / fmt::format("{}-{}{}", first.stem().string(), number,
                                                                first.extension().string());
        if (!fs::exists(fs::symlink_status(path, absent))) return path.string();
    }
}

MatchRecordings::File MatchRecordings::open(std::uint32_t match, const std::string& scene,
                                            const GameState& initial) {
    try {
        return wanted() ? create(match, scene, initial) : nullptr;
    } catch (const std::exception& error) {
        const std::string reason = fmt::format("match {} is not recorded: {}", match, error.what());
        runtime::log_warning(reason);
        note_failure(reason);
        return nullptr;
    }
}

void MatchRecordings::go_on(const GameState& last, File next, const netcode::StepFailure* failure) {
    std::shared_ptr<runtime::RecordingFile> ended = std::exchange(current_, std::move(next));
    if (!ended || !closer_) return;
    ended->finish(last, failure);
    closer_->post([this, file = std::move(ended)] {
        try {
            file->close();
        } catch (const std::exception& error) {
            note_failure(error.what());
        }
    });
}

void MatchRecordings::close(const GameState& last, const netcode::StepFailure* failure) {
    go_on(last, nullptr, failure);
    if (closer_) closer_->finish();
    const std::scoped_lock lock(mutex_);
    if (!first_failure_.empty()) throw std::runtime_error(first_failure_);
}

void MatchRecordings::note_failure(const std::string& reason) {
    const std::scoped_lock lock(mutex_);
    if (first_failure_.empty()) first_failure_ = reason;
}

}  // namespace backstep::server
