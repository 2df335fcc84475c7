// The operations on files and folders that std::filesystem lacks. Text in a std::string is UTF-8.
#pragma once

#include <array>
#include <ctime>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "runtime/platform/descriptor.hpp"

namespace backstep::runtime {

/// errno.
std::error_code last_error();

/// The absolute path that writing to `path` would reach, even through a link to a file that does not exist
/// yet. It stops at /proc/PID/fd/N, where /dev/stdout and its like lead.
std::filesystem::path final_target(const std::filesystem::path& path);
/// For two results of `final_target`, which need not exist.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);
/// Whether it ends with a separator, and so can only be a folder.
inline bool names_a_folder(const std::filesystem::path& path) {
    return !path.has_filename();
}
/// Whether it is a device, a pipe, or a name for a descriptor, such as /dev/stdout.
bool is_stream(const std::filesystem::path& path);

// Opening. Each throws std::system_error. A file that is open can still be renamed or removed.

Descriptor open_to_read(const std::filesystem::path& path);
/// To write to. A named pipe opens once it has a reader, or fails when a stop signal comes.
Descriptor open_stream(const std::filesystem::path& path);
/// To read and write, with a lock for as long as it is open. Empty if another has that. It follows no link,
/// and what it creates only the user may open.
std::optional<Descriptor> open_locked(const std::filesystem::path& path, bool create);

enum class Readers : std::uint8_t { anyone, owner };
/// Empty if there is such a file.
std::optional<Descriptor> create_new(const std::filesystem::path& path, Readers readers = Readers::anyone);

struct NewFile {
    std::string path;
    Descriptor descriptor;
};
/// Creates STEM + SUFFIX, or else STEM-2 + SUFFIX and so on, and never opens a file that exists.
NewFile create_unused(const std::string& stem, const std::string& suffix, Readers readers = Readers::anyone);

// Open files.

/// Gives less than `out` holds only at the end of the file. Throws std::system_error.
std::size_t read_at(const Descriptor& file, std::uint64_t offset, std::span<std::byte> out);
/// It gives up if a stop signal has come and nothing was taken for a second, as when nobody reads a pipe.
[[nodiscard]] std::error_code write_all(int descriptor, std::string_view bytes);
/// Waits until the disk has it all. Throws std::system_error.
void sync(const Descriptor& file);
/// Lets those use `file` who may use `model`, and nobody else.
void copy_access(const std::filesystem::path& model, const NewFile& file);

// Files by name.

/// Throws std::system_error if the file exists and we may not write to it.
void require_writable(const std::filesystem::path& path);
/// False where that cannot be told, as on Windows.
bool anyone_may_read(const std::filesystem::path& path);
/// Gives the file a second name, or a new one, unless that is taken. Throws std::system_error.
void publish_unless_present(const std::filesystem::path& draft, const std::filesystem::path& target);

/// It changes whenever the file is written or replaced, and is all zero if there is none.
using FileVersion = std::array<std::int64_t, 4>;
FileVersion version_of(const std::filesystem::path& path);

/// One that only the user may enter. Nothing happens if it exists. Throws std::system_error.
void make_private_folder(const std::filesystem::path& folder);
/// The same for each part of the path, as `mkdir -p`.
void make_private_folders(const std::filesystem::path& folder);

struct DatedFile {
    std::filesystem::file_time_type written;
    std::filesystem::path path;
    std::uintmax_t bytes = 0;
};
/// Those whose whole names match a regular expression, the newest first. Other processes may be removing
/// them, so one that has gone is no error.
std::vector<DatedFile> newest_files(const std::filesystem::path& folder, const char* pattern);

/// Local time for a file's name, such as "20270104-201500".
std::string date_stamp(std::time_t time);

/// For a command that the user is to copy: the path, quoted if a shell needs that.
std::string shell_word(const std::string& path);

}  // namespace backstep::runtime
