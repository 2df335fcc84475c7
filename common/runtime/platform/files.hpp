// The few operations on files and folders that std::filesystem lacks.
#pragma once

#include <ctime>
#include <filesystem>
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

/// Waits until the descriptor takes more. False if a stop signal has come and it has taken nothing for a
/// second, as when nobody reads a pipe.
[[nodiscard]] bool await_writable(int descriptor);
/// Gives up as `await_writable` does.
[[nodiscard]] std::error_code write_all(int descriptor, std::string_view bytes);

struct NewFile {
    std::string path;
    Descriptor descriptor;
};
/// Creates STEM + SUFFIX, or else STEM-2 + SUFFIX and so on, and never opens a file that exists. Throws
/// std::system_error.
NewFile create_unused(const std::string& stem, const std::string& suffix,
                      std::filesystem::perms permissions = std::filesystem::perms{0666});

/// Local time for a file's name, such as "20270104-201500".
std::string date_stamp(std::time_t time);

/// As `mkdir -p`, but only the user may enter the folders that it makes. Throws std::system_error.
void make_private_folders(const std::filesystem::path& folder);

struct DatedFile {
    std::filesystem::file_time_type written;
    std::filesystem::path path;
    std::uintmax_t bytes = 0;
};
/// Those whose names match an extended glob, the newest first. Other processes may be removing them, so one
/// that has gone is no error.
std::vector<DatedFile> newest_files(const std::filesystem::path& folder, const char* pattern);

/// For a command that the user is to copy: the path, quoted if a shell needs that.
std::string shell_word(const std::string& path);

}  // namespace backstep::runtime
