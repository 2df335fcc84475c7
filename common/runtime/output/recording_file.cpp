#include "runtime/output/recording_file.hpp"

#include <filesystem>

#include "runtime/program/log.hpp"

namespace backstep::runtime {
namespace {

std::optional<RecordedEvent::Kind> recorded_kind(const netcode::ServerEvent& event) {
    using From = netcode::ServerEvent::Kind;
    using To = RecordedEvent::Kind;
    const From kind = event.kind;
    if (kind == From::phase && event.phase == MatchPhase::ended) return To::ended;
    if (kind == From::entered) return To::entered;
    if (kind == From::left) return To::left;
    if (kind == From::desynced) return To::desynced;
    if (kind == From::differed) return To::differed;
    if (kind == From::repaired) return To::repaired;
    return std::nullopt;
}

}  // namespace

RecordingFile::RecordingFile(std::string path, const RecordingInfo& info, std::unique_ptr<SceneViewer> viewer,
                             const GameState& state, Tick tick)
    : recorder_(std::make_unique<netcode::Recorder>(info, std::move(viewer), tick, state)),
      file_({"--record", std::move(path), OutputFile::Mode::archive, ".replay"}),
      worker_([this] { write_handed_over(); }) {
    parcel_.reserve(recorder_->drafts().capacity());
    hand_over();
}

RecordingFile::~RecordingFile() {
    worker_.finish();
    if (!begun_) file_.remove();
}

void RecordingFile::add_tick(const TickInputs& inputs, const GameState& state, std::uint64_t hash) {
    begun_ = true;
    if (failed_ || overflowed_) return;
    recorder_->add_tick(inputs, state, hash);
    hand_over();
}

void RecordingFile::add_event(const netcode::ServerEvent& event) {
    const std::optional<RecordedEvent::Kind> kind = recorded_kind(event);
    if (!kind) return;
    recorder_->add_event({event.tick, *kind, event.player.slot,
                          kind == RecordedEvent::Kind::ended ? event.reason : event.player.name, event.what});
}

void RecordingFile::hand_over() {
    netcode::Bytes& drafts = recorder_->drafts();
    if (drafts.size() > kMaxBacklogBytes) {
        overflowed_ = true;
    } else if (!drafts.empty() && !handed_over_) {
        drafts.swap(parcel_);
        handed_over_ = true;
    }
}

void RecordingFile::write_handed_over() {
    if (handed_over_) {
        write(parcel_);
        handed_over_ = false;
    }
    if (overflowed_) give_up("the match makes more data than can be written to " + path());
}

void RecordingFile::write(netcode::Bytes& drafts) {
    if (failed_) return;
    const netcode::Bytes sealed = sealer_.seal(drafts);
    drafts.clear();
    file_.write({reinterpret_cast<const char*>(sealed.data()), sealed.size()});
    file_.flush();
    if (!file_.failure().empty()) give_up(file_.failure());
}

void RecordingFile::give_up(const std::string& reason) {
    if (failed_.exchange(true)) return;
    failure_ = "the recording is cut off: " + reason;
    log_warning(failure_ + "; the match goes on");
}

void RecordingFile::finish(const GameState& state, const netcode::StepFailure* failure) {
    begun_ = true;
    recorder_->finish(state, failure);
    last_drafts_ = std::move(recorder_->drafts());
    recorder_.reset();
}

void RecordingFile::close() {
    worker_.finish();
    write_handed_over();
    write(last_drafts_);
    if (failed_) throw std::runtime_error(failure_);
    file_.close();
}

std::string deed_of(const RecordedEvent& event) {
    if (event.kind == RecordedEvent::Kind::differed)
        return "differed in " + event.what.object + ' ' + event.what.field;
    constexpr std::array kDeeds{"entered", "left", "desynced", "was repaired", "ended"};
    return kDeeds.at(static_cast<std::size_t>(event.kind));
}

netcode::ByteSource file_source(const std::string& path) {
    const auto decoding = [](const auto& action) {
        try {
            return action();
        } catch (const std::system_error& error) {
            throw DecodeError(error.code().message());
        }
    };
    const std::uintmax_t size = decoding([&] { return std::filesystem::file_size(path); });
    const auto file = decoding([&] { return std::make_shared<Descriptor>(open_to_read(path)); });
    return {size, [=](std::uint64_t offset, std::span<std::byte> out) {
                if (decoding([&] { return read_at(*file, offset, out); }) < out.size())
                    throw DecodeError("the file has shrunk");
            }};
}

netcode::Recording open_recording(const std::string& path) {
    try {
        return netcode::Recording(file_source(path));
    } catch (const DecodeError& error) {
        throw UsageError("cannot read " + path + ": " + error.what());
    }
}

}  // namespace backstep::runtime
