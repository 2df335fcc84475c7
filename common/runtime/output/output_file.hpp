#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/output/file_claims.hpp"
#include "runtime/platform/files.hpp"

namespace backstep::runtime {

/// Every file that Backstep writes for a user. The path is checked at once, so that a bad one is found before
/// a match and not after it, and nothing that exists is touched until there is something to put in its place.
/// A device, a pipe or a descriptor such as /dev/stdout is simply written to. One thread at a time may use
/// it.
class OutputFile {
public:
    /// What happens to a file that is already there.
    enum class Mode : std::uint8_t {
        /// Written as NAME.partial, and renamed by `close`. It replaces an earlier run's file; one that this
        /// process finished is set aside, as for a log.
        result,
        /// The same for a file that belongs to the program, whatever it holds.
        settings,
        /// Written in place, so that it survives a crash. Before the first byte, the previous file is set
        /// aside under a name with its date.
        log,
        /// Created at once, and only if it does not exist.
        archive,
        /// Only to check the path of a result or a log. It opens no pipe, whose reader would see it close.
        check,
    };

    struct Target {
        std::string option;  ///< What messages call it, such as "--summary".
        std::string path;    ///< Empty: discard everything.
        Mode mode = Mode::result;
        /// If set, an archive's `path` may be a folder, which gets a new file named by the date and this.
        std::string dated_suffix{};
    };

    /// Throws UsageError if the file cannot be written, or must not be (see file_claims.hpp).
    explicit OutputFile(Target target);
    /// A result that was not closed is removed.
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    [[nodiscard]] bool wanted() const { return !target_.path.empty(); }
    [[nodiscard]] const std::string& path() const { return target_.path; }

    /// These never throw: a full disk does not stop a match. After a failure they do nothing.
    void write(std::string_view bytes);
    void flush();
    /// Why the file is incomplete, in one line; or empty.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// For a log: what is written next starts a new file. A stream gets the line `# MARK` instead.
    void start_anew(std::string_view mark);
    /// Completes the file. Throws `failure`, if there is one.
    void close();
    /// In place of `close`, for a result that was interrupted. It stays under the returned name, and replaces
    /// nothing.
    std::string keep_partial();
    /// In place of `close`, for an archive that is of no use.
    void remove();

private:
    void check();
    void create_archive();
    void require_replaceable() const;
    void create_draft();
    void set_previous_aside() const;
    void publish_draft();
    template <class Action>
    void attempt(const Action& action);

    Target target_;
    std::filesystem::path destination_;  ///< With links followed. Empty for a stream.
    std::optional<FileClaim> claim_;
    std::optional<Descriptor> file_;
    std::string draft_path_;  ///< While a draft exists.
    std::string buffer_;
    std::string failure_;
};

/// Runs each step, even if an earlier one threw, and then throws what the first did.
void finish_each(std::initializer_list<std::function<void()>> steps);

}  // namespace backstep::runtime
