#include "runtime/output/output_file.hpp"

#include <backstep/error.hpp>

#include <fmt/core.h>

#include <chrono>

#include "runtime/program/log.hpp"

namespace backstep::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = std::size_t{64} << 10;
/// Leaves room for a date or ".partial" in the 255 bytes that a file's name may have.
constexpr std::size_t kMaxStemBytes = 200;

void discard(const fs::path& file) {
    std::error_code ignored;
    fs::remove(file, ignored);
}

std::string cannot_write(const std::string& path, const std::system_error& error) {
    return fmt::format("cannot write {}: {}", path, error.code().message());
}

/// Cut between two letters, since Windows takes only whole ones.
std::string beside(const fs::path& file, const fs::path& name) {
    std::string text = name.string();
    std::size_t size = std::min(text.size(), kMaxStemBytes);
    while (size > 0 && (text[size] & 0xC0) == 0x80) --size;
    text.resize(size);
    return (file.parent_path() / text).string();
}

}  // namespace

OutputFile::OutputFile(Target target) : target_(std::move(target)) {
    try {
        if (wanted()) check();
    } catch (const std::system_error& error) {
        throw UsageError(cannot_write(path(), error));
    }
}

OutputFile::~OutputFile() {
    if (!draft_path_.empty()) discard(draft_path_);
}

void OutputFile::check() {
    const bool stream = is_stream(path());
    if (!stream && (fs::is_directory(fs::status(path())) || names_a_folder(path()))) {
        if (target_.dated_suffix.empty())
            throw std::system_error(std::make_error_code(std::errc::is_a_directory));
        fs::create_directories(path());
        NewFile made =
            create_unused((fs::path(path()) / date_stamp(std::time(nullptr))).string(), target_.dated_suffix);
        destination_ = target_.path = made.path;
        file_ = std::move(made.descriptor);
        return;
    }
    if (stream) {
        if (target_.mode != Mode::check) file_ = open_stream(path());
        return;
    }

    destination_ = final_target(path());
    if (target_.mode == Mode::archive) return create_archive();
    if (target_.mode != Mode::settings) claim_.emplace(target_.option, path());
    require_replaceable();
    create_draft();  // to see that it can be done
    file_.reset();
    discard(std::exchange(draft_path_, {}));
}

void OutputFile::create_archive() {
    claim_.emplace(target_.option, path());
    file_ = create_new(destination_);
    if (!file_) {
        throw UsageError(
            fmt::format("{0} {1} exists, and is never replaced; {0} FOLDER/ makes a new file each time",
                        target_.option, path()));
    }
}

void OutputFile::require_replaceable() const {
    if (const std::string kind = claim_ ? irreplaceable_kind(path()) : ""; !kind.empty()) {
        throw UsageError(fmt::format("{} {} is {}, and would be overwritten", target_.option, path(), kind));
    }
    // A rename would not ask.
    require_writable(destination_);
}

/// Whoever could not read the previous file cannot read this one.
void OutputFile::create_draft() {
    std::error_code absent;
    const bool replaces = fs::exists(destination_, absent);
    NewFile draft = create_unused(beside(destination_, destination_.filename()), ".partial",
                                  replaces ? Readers::owner : Readers::anyone);
    if (replaces) copy_access(destination_, draft);
    draft_path_ = draft.path;
    file_ = std::move(draft.descriptor);
}

void OutputFile::set_previous_aside() const {
    if (std::error_code absent; fs::file_size(destination_, absent) == 0 || absent) return;
    const auto written = std::chrono::file_clock::to_sys(fs::last_write_time(destination_));
    const std::string aside = create_unused(beside(destination_, destination_.stem()) + '.' +
                                                date_stamp(std::chrono::system_clock::to_time_t(written)),
                                            destination_.extension().string())
                                  .path;
    std::error_code error;
    fs::rename(destination_, aside, error);
    if (error) {
        discard(aside);
        throw std::system_error(error);
    }
    log_info(fmt::format("the previous {} is kept as {}", path(), aside));
}

void OutputFile::publish_draft() {
    require_replaceable();  // again, since another program may have put a file there
    if (claim_ && (claim_->note_finished() || target_.mode == Mode::log)) set_previous_aside();
    fs::rename(draft_path_, destination_);
    draft_path_.clear();
}

template <class Action>
void OutputFile::attempt(const Action& action) {
    if (!wanted() || !failure_.empty()) return;
    try {
        action();
    } catch (const std::system_error& error) {
        failure_ = cannot_write(path(), error);
    } catch (const UsageError& error) {
        failure_ = error.what();
    }
}

void OutputFile::write(std::string_view bytes) {
    if (!wanted() || !failure_.empty()) return;
    buffer_ += bytes;
    if (buffer_.size() >= kBufferBytes) flush();
}

void OutputFile::flush() {
    attempt([&] {
        if (!file_) {
            create_draft();
            if (target_.mode == Mode::log) publish_draft();
        }
        if (const std::error_code error = write_all(file_->number(), buffer_)) throw std::system_error(error);
    });
    buffer_.clear();
}

void OutputFile::start_anew(std::string_view mark) {
    if (destination_.empty()) write(fmt::format("# {}\n", mark));
    flush();
    if (!destination_.empty()) file_.reset();
}

void OutputFile::close() {
    flush();
    // Some file systems report a full disk only now, and a power cut must not leave an empty replacement.
    if (file_ && !destination_.empty()) attempt([&file = *file_] { sync(file); });
    if (failure_.empty() && !draft_path_.empty()) {
        attempt([&] { publish_draft(); });
        if (!failure_.empty()) failure_ += "; the new one is " + std::exchange(draft_path_, {});
    }
    if (!failure_.empty()) throw std::runtime_error(failure_);
}

std::string OutputFile::keep_partial() {
    flush();
    if (!failure_.empty()) throw std::runtime_error(failure_);
    return draft_path_.empty() ? path() : std::exchange(draft_path_, {});
}

void OutputFile::remove() {
    if (!destination_.empty()) discard(destination_);
}

void finish_each(std::initializer_list<std::function<void()>> steps) {
    std::exception_ptr first;
    for (const std::function<void()>& step : steps) {
        try {
            step();
        } catch (const std::exception& error) {
            if (first) log_warning(error.what());
            if (!first) first = std::current_exception();
        }
    }
    if (first) std::rethrow_exception(first);
}

}  // namespace backstep::runtime
